package io.catamount.server.internal.flowcontrol;

import static io.catamount.server.internal.web.Access.EDITOR;
import static io.catamount.server.internal.web.Access.VIEWER;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.analyzers.internal.services.ServiceScope;
import io.catamount.analyzers.internal.services.ServiceSelector;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.access.Visibility;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.RevisionCheck;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.server.internal.web.openapi.Param;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** {@code /api/v1/limits}: a domain's limits, their versions, proposals, and the import of Sentinel's rules. */
final class LimitApi implements Api {
    private static final int MAX_NOTE_CHARS = 200;
    static final String SAME_AS_REVISION = "The same as the revision in the query.";
    private static final Param REVISION = RevisionCheck.REVISION.with("type", "integer");
    private static final Param TYPE =
            Param.text("type", "The transaction's type.").required().example("URL");
    private static final Param NAME =
            Param.text("name", "The transaction's name.").required().example("/pay");

    @Doc("The event report counts the calls of each rule, under the types Limit.seen, Limit.shadow and Limit.blocked.")
    private record Limits(
            @JsonUnwrapped ServiceScope scope,
            long version,
            @Doc("The same as the version.") long revision,
            List<LimitDefinition> rules,

            @Doc("The connected clients of this environment and namespace that enforce rules.")
            List<LimitPusher.Instance> instances) {}

    private record LimitVersions(List<LimitRepository.Version> versions) {}

    private record NewLimits(
            String domain,
            List<LimitDefinition> rules,
            @Doc(SAME_AS_REVISION) Optional<Long> version,
            @Doc(schema = "maxLength: " + MAX_NOTE_CHARS) Optional<String> note) {}

    private record LimitRollback(
            String domain,
            @Doc("Version 0 has no rules.") long to,
            @Doc(SAME_AS_REVISION) Optional<Long> version) {}

    private record SentinelFile(
            @Doc("The text of a file of rules.") String json,

            @Doc("The new rules get names that this domain's do not have.")
            Optional<String> domain) {}

    private final LimitRepository repository;
    private final LimitPusher pusher;
    private final ServiceReports reports;
    private final Clock clock;

    LimitApi(LimitRepository repository, LimitPusher pusher, ServiceReports reports, Clock clock) {
        this.repository = repository;
        this.pusher = pusher;
        this.reports = reports;
        this.clock = clock;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.get(
                        "/api/v1/limits",
                        VIEWER,
                        "limits",
                        "A domain's rules of flow control, and the instances that run them")
                .params(QueryParameters.SERVICE)
                .answer(Limits.class, request -> describe(onlyService(request)));
        routes.put("/api/v1/limits", EDITOR, "saveLimits", "Replaces a domain's rules, as a new version")
                .params(REVISION)
                .answer(NewLimits.class, Limits.class, this::save);
        routes.get("/api/v1/limits/versions", VIEWER, "limitVersions", "The last 50 versions, newest first")
                .params(QueryParameters.SERVICE)
                .answer(
                        LimitVersions.class,
                        request -> new LimitVersions(
                                visibleHistory(onlyService(request).key().name())));
        routes.post(
                        "/api/v1/limits/rollback",
                        EDITOR,
                        "rollBackLimits",
                        "Puts an earlier version's rules in force, as a new version")
                .params(REVISION)
                .answer(LimitRollback.class, Limits.class, this::rollBack);
        routes.get(
                        "/api/v1/limits/proposal",
                        VIEWER,
                        "proposeLimit",
                        "A rate for the whole service, from the past week")
                .params(QueryParameters.SERVICE)
                .params(TYPE, NAME)
                .answer(LimitProposal.class, request -> propose(request.parameters()));
        routes.post(
                        "/api/v1/limits/sentinel",
                        EDITOR,
                        "convertSentinelRules",
                        "Converts Sentinel's rules, and saves nothing")
                .largeBody()
                .answer(SentinelFile.class, SentinelImport.Result.class, (request, file) -> convert(file));
    }

    private List<LimitRepository.Version> visibleHistory(String domain) {
        return repository.history(domain).stream()
                .map(version -> version.withRules(ownOf(domain).among(version.rules())))
                .toList();
    }

    private static OwnLimits ownOf(String domain) {
        return new OwnLimits(Visibility.current(), domain);
    }

    private ServiceScope onlyService(ApiRequest request) {
        QueryParameters parameters = request.parameters();
        ServiceSelector wanted = parameters.takeService();
        parameters.refuseOthers();
        return reports.scopeOf(wanted);
    }

    /** Rules are kept under the plain name, whichever of its services the caller named. */
    private ServiceScope scopeOf(String domain) {
        return reports.scopeOf(new ServiceSelector(domain, Optional.empty(), Optional.empty()));
    }

    private Limits describe(ServiceScope scope) {
        LimitRepository.Version current = repository.of(scope.key().name());
        return new Limits(
                scope,
                current.version(),
                current.version(),
                ownOf(scope.key().name()).among(current.rules()),
                pusher.instances(scope.reportDomain()));
    }

    private Limits save(ApiRequest request, NewLimits edit) {
        if (edit.note.orElse("").length() > MAX_NOTE_CHARS) {
            throw new ProblemException(400, "A note has at most " + MAX_NOTE_CHARS + " characters.");
        }
        ServiceScope scope = scopeOf(edit.domain);
        LimitRepository.Version old = repository.of(scope.key().name());
        RevisionCheck.check(request, old.version());
        if (edit.version.orElse(old.version()) != old.version()) {
            throw ProblemException.conflict(
                    "The limits have been changed meanwhile, and are now at version " + old.version() + ".");
        }
        List<LimitDefinition> rules = ownOf(scope.key().name()).replaceIn(old.rules(), edit.rules);
        repository.check("rules", scope.key().name(), rules);
        repository.save(scope.key().name(), rules, request.caller().name(), edit.note.orElse(""));
        LimitChanges.audit(request, old, rules);
        return describe(scope);
    }

    private Limits rollBack(ApiRequest request, LimitRollback rollback) {
        List<LimitDefinition> rules = rollback.to == 0
                ? List.of()
                : visibleHistory(scopeOf(rollback.domain).key().name()).stream()
                        .filter(version -> version.version() == rollback.to)
                        .findFirst()
                        .orElseThrow(
                                () -> new ProblemException(404, "Version " + rollback.to + " is not among those kept."))
                        .rules();
        Optional<String> note = Optional.of("Rolled back to version " + rollback.to);
        return save(request, new NewLimits(rollback.domain, rules, rollback.version, note));
    }

    private LimitProposal propose(QueryParameters parameters) {
        ServiceScope scope = reports.scopeOf(parameters.takeService());
        Optional<String> type = parameters.take(TYPE);
        Optional<String> name = parameters.take(NAME);
        parameters.refuseOthers();
        if (type.isEmpty() || name.isEmpty()) {
            throw new ProblemException(400, "Give the type and the name of a transaction.");
        }
        return LimitProposal.of(reports, scope, type.get(), name.get(), clock.millis())
                .orElseThrow(() -> new ProblemException(
                        404, "That transaction has had no calls in the past week, so there is nothing to go by."));
    }

    private SentinelImport.Result convert(SentinelFile file) {
        Set<String> takenNames = repository
                .of(scopeOf(file.domain.orElse("")).key().name())
                .rules()
                .stream()
                .map(LimitDefinition::name)
                .collect(Collectors.toSet());
        return SentinelImport.read(file.json, takenNames);
    }
}
