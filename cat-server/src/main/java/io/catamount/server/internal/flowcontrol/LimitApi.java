package io.catamount.server.internal.flowcontrol;

import io.catamount.analyzers.internal.caveats.Completeness;
import io.catamount.common.time.Clock;
import io.catamount.consumer.report.Reports;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.Json;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.RevisionCheck;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.store.internal.document.DocumentCollection;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** {@code /api/v1/limits}: a domain's rules of flow control, their versions, and where new ones come from. */
public final class LimitApi implements Api {
    private static final int MAX_NOTE_CHARS = 200;
    /** One import must not push everything else out of the audit log. The versions have the rest. */
    private static final int MAX_AUDIT_ENTRIES = 20;

    /** A version does what {@code ?revision=} does. */
    private record Edit(String domain, List<LimitDefinition> rules, Optional<Long> version, Optional<String> note) {}

    private record Rollback(String domain, long to, Optional<Long> version) {}

    private record SentinelFile(String json, Optional<String> domain) {}

    private final LimitRepository book;
    private final LimitPusher pusher;
    private final Reports reports;
    private final Clock clock;

    public LimitApi(LimitRepository book, LimitPusher pusher, Reports reports, Clock clock) {
        this.book = book;
        this.pusher = pusher;
        this.reports = reports;
        this.clock = clock;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.query("/api/v1/limits", Access.VIEWER, call -> describe(onlyDomain(call)));
        routes.query(
                "/api/v1/limits/versions",
                Access.VIEWER,
                call -> new Json()
                        .with("versions", DocumentCollection.JSON.valueToTree(book.history(onlyDomain(call)))));
        routes.query("/api/v1/limits/proposal", Access.VIEWER, this::propose);
        routes.put("/api/v1/limits", Access.EDITOR, Edit.class, (change, edit) -> {
            if (edit.note.orElse("").length() > MAX_NOTE_CHARS) {
                throw new ProblemException(400, "A note has at most " + MAX_NOTE_CHARS + " characters.");
            }
            return save(change, edit);
        });
        routes.post("/api/v1/limits/rollback", Access.EDITOR, Rollback.class, this::rollBack);
        routes.postLarge("/api/v1/limits/sentinel", Access.EDITOR, SentinelFile.class, (change, file) -> {
            Set<String> taken = book.of(file.domain.orElse("")).rules().stream()
                    .map(LimitDefinition::name)
                    .collect(Collectors.toSet());
            SentinelImport.Result result = SentinelImport.read(file.json, taken);
            return new Json()
                    .with("rules", DocumentCollection.JSON.valueToTree(result.rules()))
                    .with("notes", result.notes());
        });
    }

    private static String onlyDomain(RoutingContext call) {
        QueryParameters parameters = new QueryParameters(call);
        String domain = parameters.takeDomain();
        parameters.refuseOthers();
        return domain;
    }

    private Json describe(String domain) {
        LimitRepository.Version current = book.of(domain);
        return new Json()
                .with("version", current.version())
                .with("revision", current.version())
                .with("rules", DocumentCollection.JSON.valueToTree(current.rules()))
                .with("instances", pusher.instances(domain));
    }

    private Json rollBack(ApiRequest change, Rollback rollback) {
        List<LimitDefinition> rules = rollback.to == 0
                ? List.of()
                : book.history(rollback.domain).stream()
                        .filter(version -> version.version() == rollback.to)
                        .findFirst()
                        .orElseThrow(
                                () -> new ProblemException(404, "Version " + rollback.to + " is not among those kept."))
                        .rules();
        return save(
                change,
                new Edit(
                        rollback.domain,
                        rules,
                        rollback.version,
                        Optional.of("Rolled back to version " + rollback.to)));
    }

    private Json save(ApiRequest change, Edit edit) {
        LimitRepository.Version old = book.of(edit.domain);
        RevisionCheck.check(change, old.version());
        if (edit.version.orElse(old.version()) != old.version()) {
            throw ProblemException.conflict(
                    "The limits have been changed meanwhile, and are now at version " + old.version() + ".");
        }
        book.check("rules", edit.domain, edit.rules);
        LimitRepository.Version saved =
                book.save(edit.domain, edit.rules, change.caller().name(), edit.note.orElse(""));
        audit(change, edit.domain, saved.version(), LimitChanges.between(old.rules(), saved.rules()));
        return describe(edit.domain);
    }

    /** Each of the {@link LimitChanges} gets an entry of its own, since entries are short. */
    public static void audit(ApiRequest change, String domain, long version, List<String> changes) {
        String start = "version " + version + ", ";
        changes.stream().limit(MAX_AUDIT_ENTRIES).forEach(line -> change.audit("limits.save", domain, start + line));
        if (changes.size() > MAX_AUDIT_ENTRIES) {
            change.audit("limits.save", domain, start + (changes.size() - MAX_AUDIT_ENTRIES) + " more limits");
        }
    }

    private Json propose(RoutingContext call) {
        QueryParameters parameters = new QueryParameters(call);
        String domain = parameters.takeDomain();
        Optional<String> type = parameters.take("type");
        Optional<String> name = parameters.take("name");
        parameters.refuseOthers();
        if (type.isEmpty() || name.isEmpty()) {
            throw new ProblemException(400, "Give the type and the name of a transaction.");
        }
        LimitProposal proposal = LimitProposal.of(reports, domain, type.get(), name.get(), clock.millis())
                .orElseThrow(() -> new ProblemException(
                        404, "That transaction has had no calls in the past week, so there is nothing to go by."));
        return new Json()
                .with("perSecond", proposal.perSecond())
                .with("minutes", proposal.minutes())
                .with("healthyPeak", proposal.healthyPeak())
                .with("healthyPeakTime", proposal.healthyPeakTime())
                .with("strainedFrom", proposal.strainedFrom())
                .with("minutesOver", proposal.minutesOver())
                .with("reasons", proposal.reasons())
                .with("completeness", Completeness.of(proposal.caveats()));
    }
}
