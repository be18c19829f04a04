package io.catamount.server.internal.alerting;

import static io.catamount.server.internal.web.Access.EDITOR;
import static io.catamount.server.internal.web.Access.VIEWER;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.alerting.internal.engine.AlertEngine;
import io.catamount.alerting.internal.engine.AlertingService;
import io.catamount.alerting.internal.engine.PendingAlert;
import io.catamount.alerting.internal.engine.RuleFailure;
import io.catamount.alerting.internal.incident.Incident;
import io.catamount.alerting.internal.notification.Silence;
import io.catamount.alerting.internal.rule.AlertServices;
import io.catamount.analyzers.internal.services.ServiceScope;
import io.catamount.analyzers.internal.services.ServiceSelector;
import io.catamount.common.internal.input.CommaSeparated;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.time.Clock;
import io.catamount.server.alert.Alert;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiJson;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.server.internal.web.openapi.Param;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code /api/v1/alerts}, {@code /api/v1/alert-history} and {@code /api/v1/silences}. */
final class AlertApi implements Api {
    private static final Param LIMIT = Param.integer("limit", "").atLeast(0).byDefault(200);

    @Doc(name = "Alert", value = "A pending one has only the required fields.")
    private record AlertAnswer(
            @Doc(schema = "enum: [pending, firing, resolved, lapsed]")
            String state,

            String rule,
            String domain,
            @JsonUnwrapped ServiceScope.Labels service,
            Map<String, String> labels,
            Alert.Severity severity,
            @Doc(Doc.TIME) long since,
            @JsonUnwrapped @Nullable FiredAlert fired) {
        static AlertAnswer of(PendingAlert pending) {
            return new AlertAnswer(
                    "pending",
                    pending.rule(),
                    pending.domain(),
                    ServiceScope.Labels.of(ServiceKey.of(pending.domain(), pending.labels())),
                    pending.labels(),
                    pending.severity(),
                    pending.sinceMillis(),
                    null);
        }
    }

    private record FiredAlert(
            String id,
            @Doc(Doc.TIME) @Nullable Long ended,
            String summary,
            @Nullable Double value,
            @Nullable Double threshold,
            List<String> findings,
            String chartUrl,
            @Nullable String traceUrl,

            @Doc("Why its latest minute could not be evaluated.") @Nullable
            String doubt,

            @Doc("Nobody has heard of it, because no route matches it or there is no sender.")
            boolean unrouted,

            @Nullable String acknowledgedBy,
            boolean silenced) {}

    private record ActiveAlerts(
            @Doc("Every minute before this time, in epoch milliseconds, has been evaluated.")
            long judgedUntil,

            @Doc("How long the last minute took to evaluate.")
            long judgingMs,

            @Doc("The rules that fail in some domain. Their alerts stay as they are.")
            List<RuleFailure> unjudged,

            List<AlertAnswer> alerts) {}

    private record AlertHistory(List<AlertAnswer> alerts) {}

    private record AlertStory(@JsonUnwrapped AlertAnswer alert, List<Incident.Event> events) {}

    private record Acknowledgement() {}

    private record NewSilence(
            @CommaSeparated @Doc(schema = "default: '*'") Optional<String> rule,
            @CommaSeparated @Doc(schema = "default: '*'") Optional<String> domain,
            Optional<Map<String, String>> labels,
            @Doc(Doc.TIME) Optional<Long> from,
            @Doc(Doc.TIME) long to,
            Optional<String> comment) {}

    private record SavedSilence(Silence silence) {}

    private record SilenceList(List<Silence> silences) {}

    private final Supplier<AlertingService> alerting;
    private final Clock clock;

    AlertApi(Supplier<AlertingService> alerting, Clock clock) {
        this.alerting = alerting;
        this.clock = clock;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.get("/api/v1/alerts", VIEWER, "alerts", "What is firing, the gravest first, and then what is pending")
                .params(QueryParameters.SERVICES)
                .answer(ActiveAlerts.class, this::active);
        routes.get("/api/v1/alert-history", VIEWER, "alertHistory", "The alerts that have ended, the latest first")
                .params(QueryParameters.SERVICES)
                .params(LIMIT)
                .answer(AlertHistory.class, this::history);
        routes.get("/api/v1/alerts/:id", VIEWER, "alert", "One alert, with its history")
                .answer(AlertStory.class, request -> story(request.pathParam("id")));
        routes.post("/api/v1/alerts/:id/acknowledgement", EDITOR, "acknowledgeAlert", "Stops an alert's repeats")
                .answer(
                        Acknowledgement.class,
                        AlertStory.class,
                        (request, empty) -> update(request, "alert.acknowledge", alerting.get().engine::acknowledge));
        routes.delete("/api/v1/alerts/:id", EDITOR, "closeAlert", "Ends an alert without a recovery")
                .answer(AlertStory.class, request -> update(request, "alert.close", alerting.get().engine::close));
        routes.get("/api/v1/silences", VIEWER, "silences", "The silences that have not ended")
                .answer(
                        SilenceList.class,
                        request -> new SilenceList(alerting.get().silences.all()));
        routes.post("/api/v1/silences", EDITOR, "silence", "Adds a silence, unless the caller has the same one already")
                .returns(201, "The new silence, or the one that it repeats.")
                .answer(NewSilence.class, SavedSilence.class, this::silence);
        routes.delete("/api/v1/silences/:id", EDITOR, "unsilence", "Ends a silence")
                .run(this::unsilence);
    }

    private ActiveAlerts active(ApiRequest request) {
        QueryParameters parameters = request.parameters();
        ServiceSelector wanted = parameters.takeServices();
        parameters.refuseOthers();
        AlertEngine.Snapshot now = alerting.get().engine.snapshot();
        Stream<AlertAnswer> firing = now.firing().stream()
                .filter(incident -> wanted.matches(AlertServices.of(incident.alert())))
                .map(this::describe)
                .sorted(Comparator.comparing(AlertAnswer::severity)
                        .thenComparingLong(AlertAnswer::since)
                        .reversed());
        Stream<AlertAnswer> pending = now.pending().stream()
                .filter(one -> wanted.matches(ServiceKey.of(one.domain(), one.labels())))
                .map(AlertAnswer::of);
        return new ActiveAlerts(
                now.evaluatedUntilMillis(),
                now.evaluationMillis(),
                now.failures().stream()
                        .filter(one -> wanted.matches(ServiceKey.parse(one.domain())))
                        .toList(),
                Stream.concat(firing, pending).toList());
    }

    private AlertHistory history(ApiRequest request) {
        QueryParameters parameters = request.parameters();
        ServiceSelector wanted = parameters.takeServices();
        int limit = parameters.takeCount(LIMIT);
        parameters.refuseOthers();
        return new AlertHistory(alerting.get().archive.latestFirst().stream()
                .filter(incident -> wanted.matches(AlertServices.of(incident.alert())))
                .limit(limit)
                .map(this::describe)
                .toList());
    }

    private AlertStory story(String id) {
        Incident incident = alerting.get()
                .find(id)
                .orElseThrow(() -> new ProblemException(404, "There is no such alert, or it is no longer kept."));
        return new AlertStory(describe(incident), incident.events());
    }

    /** The change is given the alert's id and the caller's name. */
    private AlertStory update(
            ApiRequest request, String action, BiFunction<String, String, Optional<Incident>> change) {
        Alert alert = change.apply(request.pathParam("id"), request.caller().name())
                .orElseThrow(() -> new ProblemException(404, "No such alert is firing."))
                .alert();
        request.audit(action, alert.rule(), alert.domain());
        return story(alert.id());
    }

    private AlertAnswer describe(Incident incident) {
        AlertingService service = alerting.get();
        Alert alert = incident.alert();
        FiredAlert fired = new FiredAlert(
                alert.id(),
                alert.endedMillis(),
                alert.summary(),
                alert.value(),
                alert.threshold(),
                alert.findings(),
                alert.chartUrl(),
                alert.traceUrl(),
                incident.doubt(),
                service.notifier.isUnrouted(incident),
                incident.acknowledgedBy(),
                alert.status() == Alert.Status.FIRING && service.silences.isSilenced(alert));
        return new AlertAnswer(
                alert.status().label(),
                alert.rule(),
                alert.domain(),
                ServiceScope.Labels.of(AlertServices.of(alert)),
                new TreeMap<>(alert.labels()),
                alert.severity(),
                alert.firedMillis(),
                fired);
    }

    private SavedSilence silence(ApiRequest request, NewSilence body) {
        Silence silence = new Silence(
                UUID.randomUUID().toString(),
                body.rule().orElse("*"),
                body.domain().orElse("*"),
                body.labels().orElse(Map.of()),
                body.from().orElse(clock.millis()),
                body.to(),
                body.comment().orElse(""),
                request.caller().name());
        Silence saved = alerting.get().silences.add(silence);
        if (saved.id().equals(silence.id())) {
            request.audit("silence.create", silence.rule(), ApiJson.text(silence));
        }
        return new SavedSilence(saved);
    }

    private void unsilence(ApiRequest request) {
        Silence silence = alerting.get()
                .silences
                .remove(request.pathParam("id"))
                .orElseThrow(() -> new ProblemException(404, "There is no such silence."));
        request.audit("silence.remove", silence.rule(), ApiJson.text(silence));
    }
}
