package io.catamount.server.internal.alerting;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.catamount.alerting.internal.engine.AlertingService;
import io.catamount.alerting.internal.rule.AlertDefinitions;
import io.catamount.alerting.internal.rule.AlertRoute;
import io.catamount.alerting.internal.rule.AlertRule;
import io.catamount.alerting.internal.rule.RuleChecker;
import io.catamount.alerting.internal.rule.Slo;
import io.catamount.alerting.internal.sender.SenderConfig;
import io.catamount.alerting.internal.sender.SenderRegistry;
import io.catamount.common.internal.input.BadFieldException;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.internal.input.FieldChecks;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.store.StoreException;
import io.catamount.server.internal.dashboards.Dashboard;
import io.catamount.server.internal.dashboards.DashboardApi;
import io.catamount.server.internal.dashboards.DashboardRepository;
import io.catamount.server.internal.flowcontrol.LimitChanges;
import io.catamount.server.internal.flowcontrol.LimitDefinition;
import io.catamount.server.internal.flowcontrol.LimitRepository;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.RevisionCheck;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.server.internal.web.StrictJson;
import io.catamount.server.internal.web.openapi.Param;
import io.catamount.store.internal.document.DocumentCollection;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** {@code /api/v1/alerting}: rules, SLOs, routes, senders, limits and dashboards as one YAML file. */
final class DefinitionFileApi implements Api {
    private static final Param TEAM = Param.text("team", "Only that team's, in a file that says so.");

    private record NewDefinitionFile(String yaml, Optional<Boolean> dryRun) {}

    private record DefinitionFile(String yaml, String revision) {}

    private record Applied(@Doc("False for a dry run.") boolean applied, List<String> changes) {}

    /** A section that is there replaces its kind within the {@link FileScope}. One that is not is left alone. */
    private record Sections(
            Optional<String> team,
            Optional<List<AlertRule>> rules,
            Optional<List<Slo>> slos,
            Optional<List<AlertRoute>> routes,
            Optional<List<SenderConfig>> senders,
            Optional<Map<String, List<LimitDefinition>>> limits,
            Optional<List<Dashboard>> dashboards) {}

    private final Supplier<AlertingService> alerting;
    private final Supplier<DefinitionFileApplier> applier;
    private final LimitRepository limits;
    private final DashboardApi dashboards;

    DefinitionFileApi(
            Supplier<AlertingService> alerting,
            Supplier<DefinitionFileApplier> applier,
            LimitRepository limits,
            DashboardApi dashboards) {
        this.alerting = alerting;
        this.applier = applier;
        this.limits = limits;
        this.dashboards = dashboards;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.get(
                        "/api/v1/alerting",
                        Access.VIEWER,
                        "exportAlerting",
                        "Rules, SLOs, routes, limits and dashboards as YAML")
                .describe("An admin gets the senders too, without their secrets.")
                .params(TEAM)
                .answer(
                        DefinitionFile.class,
                        request -> export(
                                FileScope.of(request, request.parameters().take(TEAM))));
        routes.post("/api/v1/alerting", Access.EDITOR, "applyAlerting", "Applies such a file")
                .describe("A file with senders needs an admin.")
                .params(RevisionCheck.REVISION)
                .largeBody()
                .answer(NewDefinitionFile.class, Applied.class, this::apply);
    }

    private Sections current(FileScope scope) {
        AlertDefinitions own = scope.in(alerting.get().rules.current());
        Map<String, List<LimitDefinition>> ownLimits = new TreeMap<>(limits.all());
        ownLimits.replaceAll(scope::among);
        ownLimits.values().removeIf(List::isEmpty);
        return new Sections(
                scope.team(),
                Optional.of(own.rules()),
                Optional.of(own.slos()),
                Optional.of(own.routes()),
                Optional.of(alerting.get().senders.configs().stream()
                                .filter(sender -> sender.team().equals(scope.team()))
                                .toList())
                        .filter(senders -> scope.withSenders()),
                Optional.of(ownLimits),
                // Left out while there are none, so that such a file also suits a server of release 0.1.
                Optional.of(dashboards.repository.all().stream()
                                .filter(scope::has)
                                .toList())
                        .filter(some -> !some.isEmpty()));
    }

    /** The revision covers only what the caller can see and change, so a change of senders is no conflict for an editor. */
    private DefinitionFile export(FileScope scope) {
        Sections sections = current(scope);
        try {
            YAMLMapper yaml = YAMLMapper.builder()
                    .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER, YAMLGenerator.Feature.SPLIT_LINES)
                    .build();
            return new DefinitionFile(
                    yaml.writeValueAsString(DocumentCollection.JSON.valueToTree(sections)),
                    RuleApi.revisionOf(sections));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Applied apply(ApiRequest request, NewDefinitionFile upload) {
        StoreException earlier = applier.get().finish();
        if (earlier != null) {
            throw earlier;
        }
        YamlWithLines file = new YamlWithLines(upload.yaml());
        file.refuseEmptyValuesUnder("limits");
        Sections sections = bind(file);
        FileScope scope = FileScope.of(request, sections.team());
        RevisionCheck.check(request, RuleApi.revisionOf(current(scope)));
        if (sections.senders().isPresent() && !scope.withSenders()) {
            throw new ProblemException(
                    403,
                    "role",
                    "Only an administrator, of everything or of the file's team, can apply a file that has senders.");
        }
        try {
            return apply(request, sections, scope, upload.dryRun().orElse(false));
        } catch (BadFieldException e) {
            throw file.blame(e.field(), String.valueOf(e.getMessage()));
        }
    }

    private Applied apply(ApiRequest request, Sections sections, FileScope scope, boolean dryRun) {
        AlertDefinitions old = alerting.get().rules.current();
        AlertDefinitions given = scope.merge(
                old,
                sections.rules(),
                sections.slos(),
                sections.routes(),
                alerting.get().senders.sharedNames());
        Map<String, String> renamed = old.renamedIn(given);
        AlertDefinitions wanted =
                sections.routes().isPresent() && scope.visibility().isAll() ? given : given.withRenames(renamed);
        List<SenderConfig> oldSenders = alerting.get().senders.configs();
        Optional<List<SenderConfig>> givenSenders = sections.senders().map(senders -> scope.claim(senders, oldSenders));
        List<SenderConfig> wantedSenders =
                givenSenders.map(senders -> scope.merge(oldSenders, senders)).orElse(oldSenders);
        Map<String, List<LimitDefinition>> wantedLimits = sections.limits()
                .map(byDomain -> scope.merge(limits.all(), byDomain))
                .orElse(Map.of());

        List<Dashboard> oldDashboards = dashboards.repository.all();
        List<Dashboard> wantedDashboards = sections.dashboards()
                .map(named -> scope.mergeDashboards(oldDashboards, named))
                .orElse(oldDashboards);
        RuleChecker.check(wanted, old);
        dashboards.checker.check(wantedDashboards, oldDashboards, request.teams());
        RuleChecker.checkRenames(wanted.routes(), renamed);
        wantedLimits.forEach((domain, rules) -> limits.check("limits." + domain, domain, rules));
        givenSenders.ifPresent(this::checkSenders);
        sections.routes()
                .ifPresent(routes -> RuleChecker.checkSenders(
                        routes,
                        wantedSenders.stream()
                                .filter(scope::mayRouteTo)
                                .map(SenderConfig::name)
                                .toList()));
        RuleChecker.checkSenders(
                wanted.routes(), wantedSenders.stream().map(SenderConfig::name).toList());

        List<String> changes = new ArrayList<>();
        compare("rule", old.rules(), wanted.rules(), AlertRule::name, changes);
        compare("slo", old.slos(), wanted.slos(), Slo::name, changes);
        compare("sender", oldSenders, wantedSenders, SenderConfig::name, changes);
        wantedLimits.forEach((domain, rules) ->
                compare("limit of " + domain, limits.of(domain).rules(), rules, LimitDefinition::name, changes));
        compare("dashboard", oldDashboards, wantedDashboards, Dashboard::name, changes);
        if (!Set.copyOf(old.routes()).equals(Set.copyOf(wanted.routes()))) {
            changes.add("change routes");
        }

        if (!dryRun) {
            // First, so that a store that fails part-way leaves no change without a record.
            request.audit("alerting.apply", changes.size() + " changes", String.join(", ", changes));
            wantedLimits.forEach((domain, rules) -> LimitChanges.audit(request, limits.of(domain), rules));
            StoreException failure = applier.get()
                    .apply(new DefinitionFileApplier.Plan(
                            wanted,
                            renamed,
                            wantedSenders.stream()
                                    .filter(sender -> !oldSenders.contains(sender))
                                    .map(sender -> sender.sealed(alerting.get().senders.keys))
                                    .toList(),
                            oldSenders.stream()
                                    .map(SenderConfig::name)
                                    .filter(name -> wantedSenders.stream()
                                            .noneMatch(kept -> kept.name().equals(name)))
                                    .toList(),
                            wantedLimits,
                            DashboardRepository.Changes.between(oldDashboards, wantedDashboards),
                            request.caller().name()));
            if (failure != null) {
                throw new ProblemException(
                        503,
                        Caveat.Reason.STORE_DOWN.label(),
                        "The file is stored, and will be applied whole once the store works again: "
                                + failure.getMessage());
            }
        }
        return new Applied(!dryRun, changes);
    }

    private static Sections bind(YamlWithLines file) {
        try {
            return StrictJson.read(file.tree.toString().getBytes(UTF_8), Sections.class);
        } catch (BadFieldException e) {
            throw file.blame(e.field(), String.valueOf(e.getMessage()));
        }
    }

    private void checkSenders(List<SenderConfig> configs) {
        SenderRegistry senders = alerting.get().senders;
        FieldChecks.distinctNames(
                "senders", configs.stream().map(SenderConfig::name).toList());
        // New ones are added before old ones go, so that no alert finds none.
        if (Stream.concat(configs.stream(), senders.configs().stream())
                        .map(SenderConfig::name)
                        .distinct()
                        .count()
                > SenderRegistry.MAX_SENDERS) {
            throw new BadFieldException(
                    "senders", "at most " + SenderRegistry.MAX_SENDERS + ", with those that they replace.");
        }
        for (int i = 0; i < configs.size(); i++) {
            try {
                senders.check(configs.get(i));
            } catch (IllegalArgumentException e) {
                throw new BadFieldException("senders[" + i + "]", String.valueOf(e.getMessage()));
            }
        }
    }

    /** Adds a line such as "add rule X" for each difference. */
    private static <T> void compare(
            String kind, List<T> before, List<T> after, Function<T, String> nameOf, List<String> changes) {
        Map<String, T> gone = new LinkedHashMap<>();
        before.forEach(item -> gone.put(nameOf.apply(item), item));
        for (T item : after) {
            T old = gone.remove(nameOf.apply(item));
            if (!item.equals(old)) {
                changes.add((old == null ? "add " : "change ") + kind + " " + nameOf.apply(item));
            }
        }
        gone.keySet().forEach(name -> changes.add("remove " + kind + " " + name));
    }
}
