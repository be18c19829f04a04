package io.catamount.server.internal.accounts;

import io.catamount.common.internal.input.FieldChecks;
import io.catamount.consumer.internal.access.Team;
import io.catamount.consumer.internal.access.Teams;
import io.catamount.consumer.store.Store;
import io.catamount.store.internal.document.DocumentCollection;

/** The teams. Reads come from memory and never block. */
public final class TeamRepository {
    public static final String COLLECTION = "teams";

    private static final int MAX_TEAMS = 500;
    private static final int MAX_PATTERNS = 500;

    private final DocumentCollection<Team> documents;
    private volatile Teams current;

    TeamRepository(Store store) {
        documents = new DocumentCollection<>(store, COLLECTION, Team.class);
        current = new Teams(documents.all());
    }

    /** Loads what other servers of a cluster have changed. */
    public synchronized void reload() {
        current = new Teams(documents.all());
    }

    public Teams current() {
        return current;
    }

    synchronized void save(Team team) {
        FieldChecks.require(
                team.name().matches("[\\p{L}\\p{N}][\\p{L}\\p{N}._-]{0,63}"),
                "name",
                "up to 64 letters, digits, dots, dashes and underscores.");
        FieldChecks.require(
                current.all().size() < MAX_TEAMS || current.named(team.name()).isPresent(),
                "name",
                "there are " + MAX_TEAMS + " teams already.");
        Restrictions.checkPatterns("domains", team.domains(), MAX_PATTERNS);
        team.environments().ifPresent(patterns -> Restrictions.checkPatterns("environments", patterns, MAX_PATTERNS));
        team.groups().ifPresent(groups -> FieldChecks.each("groups", groups, MAX_PATTERNS, FieldChecks::requiredText));
        team.runbook().ifPresent(link -> checkLink("runbook", link));
        team.runbooks().ifPresent(links -> links.forEach((service, link) -> checkLink("runbooks." + service, link)));
        documents.put(team.name(), team);
        reload();
    }

    private static void checkLink(String field, String link) {
        FieldChecks.require(
                link.matches("https?://[^\\s\\p{Cc}\\p{Z}]{1,1000}"),
                field,
                "a link that begins with http:// or https://, and has no spaces.");
    }

    synchronized void remove(String name) {
        documents.delete(name);
        reload();
    }
}
