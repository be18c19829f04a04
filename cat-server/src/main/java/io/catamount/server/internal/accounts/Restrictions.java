package io.catamount.server.internal.accounts;

import io.catamount.common.internal.input.FieldChecks;
import io.catamount.common.internal.input.PastedText;
import io.catamount.consumer.internal.access.Restriction;
import io.catamount.consumer.internal.access.Teams;
import io.catamount.server.internal.web.Role;
import io.catamount.store.internal.document.DocumentCollection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checks what a user, a token or a team is to be held to. */
final class Restrictions {
    /** A forwarded request carries them in a header. */
    private static final int MAX_OF_A_CALLER = 30;

    private static final int MAX_PATTERN_CHARS = 100;

    private Restrictions() {}

    /** An empty list is refused, as it may mean "all" to one person and "none" to another. */
    static Restriction checked(
            Optional<List<String>> teams,
            Optional<List<String>> domains,
            Optional<List<String>> environments,
            Teams known) {
        Restriction given = new Restriction(
                teams.map(PastedText::stripAll),
                domains.map(PastedText::stripAll),
                environments.map(PastedText::stripAll));
        Map.of("teams", given.teams(), "domains", given.domains(), "environments", given.environments())
                .forEach((field, items) -> items.ifPresent(list -> checkPatterns(field, list, MAX_OF_A_CALLER)));
        given.teamNames()
                .forEach(team -> FieldChecks.require(
                        known.named(team).isPresent(), "teams", "there is no team \"" + team + "\"."));
        FieldChecks.require(
                environments.isEmpty() || teams.isEmpty() || domains.isPresent(),
                "environments",
                "it narrows domains. A team has its own.");
        return given;
    }

    static void checkPatterns(String field, List<String> patterns, int most) {
        FieldChecks.notEmpty(field, patterns);
        FieldChecks.each(
                field,
                patterns,
                most,
                (path, pattern) -> FieldChecks.require(
                        pattern.length() <= MAX_PATTERN_CHARS
                                && pattern.matches("[^/\\\\\\p{Cc}]+(/[^\\\\\\p{Cc}]+)?")
                                && !PastedText.COMMA.matcher(pattern).find(),
                        path,
                        "one pattern such as shop, pay-* or payments/*, of up to " + MAX_PATTERN_CHARS
                                + " characters."));
    }

    static String describe(Role role, Restriction restriction) {
        return role.label()
                + (restriction.equals(Restriction.NONE) ? "" : " " + DocumentCollection.JSON.valueToTree(restriction));
    }
}
