package io.catamount.server.internal.alerting;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.alerting.internal.engine.AlertEngine;
import io.catamount.alerting.internal.engine.BackTest;
import io.catamount.alerting.internal.engine.ErrorBudget;
import io.catamount.alerting.internal.notification.NotificationQueue;
import io.catamount.alerting.internal.rule.AlertDefinitions;
import io.catamount.alerting.internal.rule.AlertRoute;
import io.catamount.alerting.internal.rule.AlertRule;
import io.catamount.alerting.internal.rule.RuleChecker;
import io.catamount.alerting.internal.rule.RuleRepository;
import io.catamount.alerting.internal.rule.RuleSource;
import io.catamount.alerting.internal.rule.Slo;
import io.catamount.analyzers.internal.caveats.Completeness;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.consumer.report.Reports;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.Json;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.Response;
import io.catamount.server.internal.web.RevisionCheck;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.server.internal.web.StrictJson;
import io.catamount.store.internal.document.DocumentCollection;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rules, SLOs and routes, one at a time, and back-tests. */
public final class RuleApi implements Api {
    private static final int MAX_DAYS = 14;

    private record RouteList(List<AlertRoute> routes) {}

    private final RuleRepository rulebook;
    private final AlertEngine alerting;
    private final NotificationQueue outbox;
    private final Reports reports;
    private final RetentionWatermarks horizons;
    private final Clock clock;
    private final long startedMillis;

    /** One at a time, so that back-tests leave threads for other queries. */
    private final Semaphore backTests = new Semaphore(1);

    public RuleApi(
            RuleRepository rulebook,
            AlertEngine alerting,
            NotificationQueue outbox,
            Reports reports,
            RetentionWatermarks horizons,
            Clock clock) {
        this.alerting = alerting;
        this.horizons = horizons;
        this.startedMillis = clock.millis();
        this.outbox = outbox;
        this.rulebook = rulebook;
        this.reports = reports;
        this.clock = clock;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.query("/api/v1/rules", Access.VIEWER, call -> listRules());
        routes.put("/api/v1/rules/:name", Access.EDITOR, AlertRule.class, (change, rule) -> {
            RuleChecker.check("", rule);
            return editRules(change, rule);
        });
        routes.delete("/api/v1/rules/:name", Access.EDITOR, change -> editRules(change, null));
        routes.query(
                "/api/v1/slos",
                Access.VIEWER,
                call -> new Json()
                        .with(
                                "slos",
                                rulebook.current().slos().stream()
                                        .map(this::describe)
                                        .toList()));
        routes.put("/api/v1/slos/:name", Access.EDITOR, Slo.class, (change, slo) -> {
            RuleChecker.check("", slo);
            return editSlos(change, slo);
        });
        routes.delete("/api/v1/slos/:name", Access.EDITOR, change -> editSlos(change, null));
        routes.query("/api/v1/routes", Access.VIEWER, call -> listRoutes());
        routes.put("/api/v1/routes", Access.EDITOR, RouteList.class, this::saveRoutes);
        routes.query("/api/v1/back-test", Access.VIEWER, this::backTest);
    }

    private static JsonNode plain(Object definition) {
        return DocumentCollection.JSON.valueToTree(definition);
    }

    private static String revisionOf(Object definition) {
        return RevisionCheck.of(plain(definition));
    }

    /** The revisions stand beside the rules, so that a script can put back a rule as it got it. */
    private Json listRules() {
        List<AlertRule> rules = rulebook.current().rules();
        Json revisions = new Json();
        rules.forEach(rule -> revisions.with(rule.name(), revisionOf(rule)));
        return new Json().with("rules", plain(rules)).with("revisions", revisions);
    }

    private Json listRoutes() {
        List<AlertRoute> routes = rulebook.current().routes();
        return new Json().with("routes", plain(routes)).with("revision", revisionOf(routes));
    }

    private Response editRules(ApiRequest change, @Nullable AlertRule rule) {
        AlertDefinitions all = rulebook.current();
        return save(
                change,
                "rule",
                rule,
                new AlertDefinitions(edited(all.rules(), AlertRule::name, change, rule), all.slos(), all.routes()),
                rule == null
                        ? Map.of()
                        : renaming(all.rules().stream().map(AlertRule::name), change.pathParam("name"), rule.name()));
    }

    private Response editSlos(ApiRequest change, @Nullable Slo slo) {
        AlertDefinitions all = rulebook.current();
        return save(
                change,
                "slo",
                slo,
                new AlertDefinitions(all.rules(), edited(all.slos(), Slo::name, change, slo), all.routes()),
                slo == null
                        ? Map.of()
                        : renaming(
                                all.slos().stream().map(old -> old.asRule().name()),
                                Slo.RULE_PREFIX + change.pathParam("name"),
                                slo.asRule().name()));
    }

    private static Map<String, String> renaming(Stream<String> known, String old, String name) {
        return old.equals(name) || known.noneMatch(old::equals) ? Map.of() : Map.of(old, name);
    }

    /** The item takes the place of the one of that name, which renames it if its own differs. Null removes it. */
    private static <T> List<T> edited(List<T> items, Function<T, String> nameOf, ApiRequest change, @Nullable T item) {
        String name = change.pathParam("name");
        QueryParameters parameters = new QueryParameters(change.request().uri());
        boolean mustBeNew = parameters.takeChoice("new", "true").isPresent();
        parameters.take("revision");
        parameters.refuseOthers();
        List<T> changed = new ArrayList<>(items);
        List<String> names = items.stream().map(nameOf).toList();
        int place = names.indexOf(name);
        RevisionCheck.check(change, place < 0 ? null : revisionOf(items.get(place)));
        String wanted = item == null || (mustBeNew && place >= 0) ? name : nameOf.apply(item);
        if (names.contains(wanted) && (mustBeNew || !wanted.equals(name))) {
            throw ProblemException.taken("There is one named \"" + wanted + "\" already.");
        } else if (place >= 0) {
            changed.remove(place);
        } else if (item == null) {
            throw new ProblemException(404, "There is none named \"" + name + "\".");
        }
        if (item != null) {
            changed.add(place >= 0 ? place : changed.size(), item);
        }
        return changed;
    }

    private Response save(
            ApiRequest change, String kind, @Nullable Object item, AlertDefinitions all, Map<String, String> renamed) {
        alerting.redefine(all.following(renamed), renamed);
        change.audit(
                kind + (item == null ? ".remove" : ".save"),
                change.pathParam("name"),
                item == null ? "" : plain(item).toString());
        return Response.noContent();
    }

    private Response saveRoutes(ApiRequest change, RouteList body) {
        AlertDefinitions all = rulebook.current();
        RevisionCheck.check(change, revisionOf(all.routes()));
        RuleChecker.checkSenders(body.routes(), outbox.senders());
        alerting.redefine(new AlertDefinitions(all.rules(), all.slos(), body.routes()), Map.of());
        change.audit("routes.save", "", plain(body.routes()).toString());
        return Response.noContent();
    }

    private Json describe(Slo slo) {
        ErrorBudget budget = ErrorBudget.of(slo, reports, clock.millis());
        return new Json()
                .with("slo", plain(slo))
                .with("revision", revisionOf(slo))
                .with("from", budget.fromMillis())
                .with("count", budget.count())
                .with("bad", budget.bad())
                .with("budgetLeft", budget.left())
                .with("burnRate", budget.burnRate())
                .with("completeness", Completeness.of(budget.caveats()));
    }

    private Response backTest(RoutingContext call) {
        QueryParameters parameters = new QueryParameters(call);
        AlertRule rule = StrictJson.read(
                parameters
                        .take("rule")
                        .orElseThrow(() -> new ProblemException(400, "Give the rule, as JSON."))
                        .getBytes(UTF_8),
                AlertRule.class);
        int days = parameters.takeCount("days").orElse(7);
        parameters.refuseOthers();
        RuleChecker.check("", rule);
        if (days < 1 || days > MAX_DAYS || rule.source() == RuleSource.SERVER) {
            throw new ProblemException(
                    400,
                    rule.source() == RuleSource.SERVER
                            ? "The server's own figures are not stored, so they cannot be back-tested."
                            : "days must be from 1 to " + MAX_DAYS + ".");
        }
        if (!backTests.tryAcquire()) {
            throw new ProblemException(503, "busy", "Another back-test is running. Try again shortly.");
        }
        try {
            long to = clock.millis() - AlertEngine.DELAY_MILLIS;
            return new Json()
                    .with(
                            "backTest",
                            new BackTest(rule, to - Duration.ofDays(days).toMillis(), to)
                                    .run(reports, horizons.recordsBegin(startedMillis), clock));
        } finally {
            backTests.release();
        }
    }
}
