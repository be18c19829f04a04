package io.catamount.server.internal.alerting;

import static io.catamount.server.internal.web.Access.EDITOR;
import static io.catamount.server.internal.web.Access.VIEWER;
import static io.catamount.server.internal.web.RevisionCheck.REVISION;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.alerting.internal.engine.AlertEngine;
import io.catamount.alerting.internal.engine.AlertingService;
import io.catamount.alerting.internal.engine.BackTest;
import io.catamount.alerting.internal.engine.ErrorBudget;
import io.catamount.alerting.internal.engine.RuleCoverage;
import io.catamount.alerting.internal.rule.AlertDefinitions;
import io.catamount.alerting.internal.rule.AlertRoute;
import io.catamount.alerting.internal.rule.AlertRule;
import io.catamount.alerting.internal.rule.OwnDefinitions;
import io.catamount.alerting.internal.rule.RuleChecker;
import io.catamount.alerting.internal.rule.RuleSource;
import io.catamount.alerting.internal.rule.ServicePattern;
import io.catamount.alerting.internal.rule.Slo;
import io.catamount.alerting.internal.sender.SenderConfig;
import io.catamount.alerting.internal.sender.SenderRegistry;
import io.catamount.analyzers.internal.caveats.Completeness;
import io.catamount.analyzers.internal.services.ServiceDirectory;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.analyzers.internal.services.ServiceScope;
import io.catamount.analyzers.internal.services.ServiceSelector;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.access.ForbiddenException;
import io.catamount.consumer.internal.access.Visibility;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiJson;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.RevisionCheck;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.server.internal.web.StrictJson;
import io.catamount.server.internal.web.openapi.Param;
import io.catamount.store.internal.document.DocumentCollection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rules, SLOs and routes, one at a time, and back-tests. */
final class RuleApi implements Api {
    static final Param NEW = Param.choice("new", "Refuses with 409 to replace one.", "true");

    private static final Param RULE =
            Param.text("rule", "A rule, as JSON.").required().example("""
        {"name":"a","source":"requests","domain":"shop","conditions":[{"measure":"failureRate","atLeast":0.1}]}""");
    private static final Param DAYS = Param.integer("days", "").range(1, 14).byDefault(7);

    /** The revisions stand beside the rules, so that a script can put back a rule as it got it. */
    private record RuleList(
            List<AlertRule> rules, @Doc("By name.") Map<String, String> revisions) {}

    private record SloList(List<SloStatus> slos) {}

    private record SloStatus(
            Slo slo,
            String revision,
            @JsonUnwrapped ServiceScope scope,
            @JsonUnwrapped ErrorBudget budget,
            Completeness completeness) {}

    private record RouteList(List<AlertRoute> routes, String revision) {}

    private record NewRoutes(List<AlertRoute> routes) {}

    private record CoverageAnswer(RuleCoverage coverage) {}

    private record BackTestAnswer(BackTest.Result backTest) {}

    private final Supplier<AlertingService> alerting;
    private final ServiceReports reports;
    private final RetentionWatermarks watermarks;
    private final Clock clock;
    private final long startedMillis;

    /** One at a time, so that back-tests leave threads for other queries. */
    private final Semaphore backTests = new Semaphore(1);

    RuleApi(Supplier<AlertingService> alerting, ServiceReports reports, RetentionWatermarks watermarks, Clock clock) {
        this.alerting = alerting;
        this.reports = reports;
        this.watermarks = watermarks;
        this.clock = clock;
        this.startedMillis = clock.millis();
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.get("/api/v1/rules", VIEWER, "rules", "The alert rules").answer(RuleList.class, request -> listRules());
        routes.put("/api/v1/rules/:name", EDITOR, "saveRule", "Adds, replaces or renames a rule")
                .params(REVISION, NEW)
                .run(AlertRule.class, (request, rule) -> editRules(request, own().claim(rule)));
        routes.delete("/api/v1/rules/:name", EDITOR, "removeRule", "Removes a rule")
                .params(REVISION)
                .run(request -> editRules(request, null));
        routes.get("/api/v1/slos", VIEWER, "slos", "The SLOs, each with its error budget")
                .describe("A budget is that of one service. Where an SLO is about several, the parameters choose.")
                .params(QueryParameters.LABELS)
                .answer(SloList.class, request -> listSlos(request.parameters().takeLabels("")));
        routes.put("/api/v1/slos/:name", EDITOR, "saveSlo", "Adds, replaces or renames an SLO")
                .params(REVISION, NEW)
                .run(Slo.class, (request, slo) -> editSlos(request, own().claim(slo)));
        routes.delete("/api/v1/slos/:name", EDITOR, "removeSlo", "Removes an SLO")
                .params(REVISION)
                .run(request -> editSlos(request, null));
        routes.get("/api/v1/routes", VIEWER, "routes", "Which senders hear of which alerts")
                .answer(RouteList.class, request -> listRoutes());
        routes.put("/api/v1/routes", EDITOR, "saveRoutes", "Replaces all routes")
                .params(REVISION)
                .run(NewRoutes.class, this::saveRoutes);
        routes.get(
                        "/api/v1/rule-coverage",
                        VIEWER,
                        "ruleCoverage",
                        "Whether a rule's patterns fit any row of the last day")
                .params(RULE)
                .answer(CoverageAnswer.class, this::coverage);
        routes.get("/api/v1/back-test", VIEWER, "backTest", "When a rule would have fired")
                .params(RULE, DAYS)
                .answer(BackTestAnswer.class, this::backTest);
    }

    private AlertDefinitions current() {
        return alerting.get().rules.current();
    }

    private static OwnDefinitions own() {
        return new OwnDefinitions(Visibility.current());
    }

    /** A hash of the stored form. */
    static String revisionOf(Object definition) {
        return RevisionCheck.of(DocumentCollection.JSON.valueToTree(definition));
    }

    private RuleList listRules() {
        ServiceDirectory services = reports.services();
        List<AlertRule> rules = current().rules().stream()
                .filter(rule -> own().sees(rule, services))
                .toList();
        Map<String, String> revisions = new LinkedHashMap<>();
        rules.forEach(rule -> revisions.put(rule.name(), revisionOf(rule)));
        return new RuleList(rules, revisions);
    }

    private SloList listSlos(ServiceSelector wanted) {
        ServiceDirectory services = reports.services();
        return new SloList(current().slos().stream()
                .filter(slo -> own().sees(slo.asRule(), services))
                .map(slo -> describe(slo, services, wanted))
                .toList());
    }

    private SloStatus describe(Slo slo, ServiceDirectory services, ServiceSelector wanted) {
        ServicePattern pattern = slo.asRule().services();
        ServiceKey service = pattern.among(services)
                .filter(wanted::matches)
                .findFirst()
                .or(() -> pattern.among(services)
                        .filter(Visibility.current()::allows)
                        .findFirst())
                .orElseGet(() -> pattern.named(services).get(0));
        ErrorBudget budget = ErrorBudget.of(slo, service, reports, clock.millis());
        ServiceScope scope = new ServiceScope(
                service,
                services.nameIn(service.environment(), service),
                ServiceScope.Labels.of(service),
                pattern.among(services)
                        .filter(other -> !other.equals(service))
                        .map(ServiceScope.Labels::of)
                        .toList());
        return new SloStatus(slo, revisionOf(slo), scope, budget, Completeness.of(budget.caveats()));
    }

    private RouteList listRoutes() {
        List<AlertRoute> routes = own().in(current()).routes();
        return new RouteList(routes, revisionOf(routes));
    }

    private void editRules(ApiRequest request, @Nullable AlertRule rule) {
        AlertDefinitions all = current();
        Map<String, String> renamed = Map.of();
        if (rule != null) {
            RuleChecker.check("", rule);
            renamed = renaming(all.rules().stream(), request.pathParam("name"), rule);
        }
        List<AlertRule> rules = edited(all.rules(), AlertRule::name, own()::owns, request, rule);
        save(request, "rule", rule, new AlertDefinitions(rules, all.slos(), all.routes()), renamed);
    }

    private void editSlos(ApiRequest request, @Nullable Slo slo) {
        AlertDefinitions all = current();
        Map<String, String> renamed = Map.of();
        if (slo != null) {
            RuleChecker.check("", slo);
            renamed = renaming(
                    all.slos().stream().map(Slo::asRule), Slo.RULE_PREFIX + request.pathParam("name"), slo.asRule());
        }
        List<Slo> slos = edited(all.slos(), Slo::name, one -> own().owns(one.asRule()), request, slo);
        save(request, "slo", slo, new AlertDefinitions(all.rules(), slos, all.routes()), renamed);
    }

    private static Map<String, String> renaming(Stream<AlertRule> known, String old, AlertRule saved) {
        return old.equals(saved.name()) || known.map(AlertRule::name).noneMatch(old::equals)
                ? Map.of()
                : Map.of(old, saved.name());
    }

    /** The item replaces the one that the path names, which renames it if its own name differs. Null removes it. */
    private static <T> List<T> edited(
            List<T> items, Function<T, String> nameOf, Predicate<T> isOwn, ApiRequest request, @Nullable T item) {
        String name = request.pathParam("name");
        QueryParameters parameters = request.parameters();
        boolean mustBeNew = parameters.takeChoice(NEW).isPresent();
        parameters.take(REVISION);
        parameters.refuseOthers();
        List<T> changed = new ArrayList<>(items);
        List<String> names = items.stream().map(nameOf).toList();
        int index = names.indexOf(name);
        if (index >= 0 && !mustBeNew && !isOwn.test(items.get(index))) {
            throw new ForbiddenException(
                    "\"" + name + "\" goes beyond your services. Make one of your own, under another name.");
        }
        RevisionCheck.check(request, index < 0 ? null : revisionOf(items.get(index)));
        String wanted = item == null || (mustBeNew && index >= 0) ? name : nameOf.apply(item);
        if (names.contains(wanted) && (mustBeNew || !wanted.equals(name))) {
            throw ProblemException.taken("There is one named \"" + wanted + "\" already.");
        } else if (index >= 0) {
            changed.remove(index);
        } else if (item == null) {
            throw new ProblemException(404, "There is none named \"" + name + "\".");
        }
        if (item != null) {
            changed.add(index >= 0 ? index : changed.size(), item);
        }
        return changed;
    }

    private void save(
            ApiRequest request, String kind, @Nullable Record item, AlertDefinitions all, Map<String, String> renamed) {
        redefine(all.withRenames(renamed), renamed);
        request.audit(
                kind + (item == null ? ".remove" : ".save"),
                request.pathParam("name"),
                item == null ? "" : ApiJson.text(item));
    }

    private void saveRoutes(ApiRequest request, NewRoutes body) {
        AlertDefinitions all = current();
        RevisionCheck.check(request, revisionOf(own().in(all).routes()));
        SenderRegistry senders = alerting.get().senders;
        RuleChecker.checkSenders(
                body.routes(),
                senders.configs().stream()
                        .filter(sender -> SenderApi.isVisible(request, sender))
                        .map(SenderConfig::name)
                        .toList());
        redefine(
                new AlertDefinitions(
                        all.rules(),
                        all.slos(),
                        own().replaceRoutes(all.routes(), body.routes(), senders.sharedNames())),
                Map.of());
        request.audit("routes.save", "", ApiJson.text(body.routes()));
    }

    /** The engine goes on to evaluate everybody's rules. */
    private void redefine(AlertDefinitions definitions, Map<String, String> renamed) {
        Visibility.ALL.run(() -> alerting.get().engine.redefine(definitions, renamed));
    }

    private static AlertRule takeRule(QueryParameters parameters) {
        String json = parameters.take(RULE).orElseThrow(() -> new ProblemException(400, "Give the rule, as JSON."));
        return own().claim(StrictJson.read(json.getBytes(UTF_8), AlertRule.class));
    }

    private CoverageAnswer coverage(ApiRequest request) {
        QueryParameters parameters = request.parameters();
        AlertRule rule = takeRule(parameters);
        parameters.refuseOthers();
        RuleChecker.dimensions("", rule);
        return new CoverageAnswer(RuleCoverage.of(rule, reports, clock.millis()));
    }

    private BackTestAnswer backTest(ApiRequest request) {
        QueryParameters parameters = request.parameters();
        AlertRule rule = takeRule(parameters);
        int days = parameters.takeCount(DAYS);
        parameters.refuseOthers();
        RuleChecker.check("", rule);
        if (rule.source() == RuleSource.SERVER) {
            throw new ProblemException(400, "The server's own figures are not stored, so they cannot be back-tested.");
        }
        if (!backTests.tryAcquire()) {
            throw new ProblemException(503, "busy", "Another back-test is running. Try again shortly.");
        }
        try {
            long to = clock.millis() - AlertEngine.DELAY_MILLIS;
            BackTest backTest = new BackTest(rule, to - Duration.ofDays(days).toMillis(), to);
            return new BackTestAnswer(backTest.run(reports, watermarks.recordsBegin(startedMillis), clock));
        } finally {
            backTests.release();
        }
    }
}
