package io.catamount.server.internal.alerting;

import io.catamount.alerting.internal.engine.AlertEngine;
import io.catamount.alerting.internal.incident.Incident;
import io.catamount.alerting.internal.incident.IncidentArchive;
import io.catamount.alerting.internal.notification.Silence;
import io.catamount.alerting.internal.notification.SilenceRepository;
import io.catamount.common.internal.input.CommaSeparated;
import io.catamount.common.time.Clock;
import io.catamount.server.alert.Alert;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.Json;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.Response;
import io.catamount.server.internal.web.RouteRegistry;
import io.vertx.ext.web.RoutingContext;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** {@code /api/v1/alerts} and {@code /api/v1/silences}. */
public final class AlertApi implements Api {
    private static final long MINUTE = 60_000;
    private static final int DEFAULT_HISTORY = 200;

    private record Nothing() {}

    private record NewSilence(
            @CommaSeparated Optional<String> rule,
            @CommaSeparated Optional<String> domain,
            Optional<Map<String, String>> labels,
            Optional<Long> from,
            long to,
            Optional<String> comment) {}

    private final AlertEngine alerting;
    private final IncidentArchive archive;
    private final SilenceRepository silences;
    private final Clock clock;

    public AlertApi(AlertEngine alerting, IncidentArchive archive, SilenceRepository silences, Clock clock) {
        this.alerting = alerting;
        this.archive = archive;
        this.silences = silences;
        this.clock = clock;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.query("/api/v1/alerts", Access.VIEWER, this::active);
        routes.query("/api/v1/alert-history", Access.VIEWER, this::history);
        routes.query("/api/v1/alerts/:id", Access.VIEWER, call -> one(call.pathParam("id")));
        routes.post(
                "/api/v1/alerts/:id/acknowledgement",
                Access.EDITOR,
                Nothing.class,
                (change, nothing) -> act(change, "alert.acknowledge", alerting::acknowledge));
        routes.delete("/api/v1/alerts/:id", Access.EDITOR, change -> act(change, "alert.close", alerting::close));
        routes.query("/api/v1/silences", Access.VIEWER, call -> new Json().with("silences", silences.all()));
        routes.post("/api/v1/silences", Access.EDITOR, NewSilence.class, this::silence);
        routes.delete("/api/v1/silences/:id", Access.EDITOR, this::unsilence);
    }

    private Json active(RoutingContext call) {
        QueryParameters parameters = new QueryParameters(call);
        Optional<String> domain = parameters.take("domain");
        parameters.refuseOthers();
        AlertEngine.View view = alerting.view();
        Stream<Json> firing = view.firing().stream()
                .filter(incident ->
                        domain.map(incident.alert().domain()::equals).orElse(true))
                .sorted(Comparator.comparing(
                                Incident::alert,
                                Comparator.comparing(Alert::severity).thenComparingLong(Alert::firedMillis))
                        .reversed())
                .map(this::describe);
        Stream<Json> pending = view.pending().stream()
                .filter(one -> domain.map(one.track().domain()::equals).orElse(true))
                .map(one -> new Json()
                        .with("state", "pending")
                        .with("rule", one.rule())
                        .with("domain", one.track().domain())
                        .with("labels", one.labels())
                        .with("severity", one.track().severity().label())
                        .with("since", (one.track().sinceMinute() + 1) * MINUTE));
        return new Json()
                .with("judgedUntil", view.judgedUntilMillis())
                .with("judgingMs", view.judgingMillis())
                .with(
                        "unjudged",
                        view.unjudged().stream()
                                .filter(one -> domain.map(one.domain()::equals).orElse(true))
                                .map(one -> new Json()
                                        .with("rule", one.rule())
                                        .with("domain", one.domain())
                                        .with("since", one.sinceMinute() * MINUTE)
                                        .with("why", one.why()))
                                .toList())
                .with("alerts", Stream.concat(firing, pending).toList());
    }

    private Json history(RoutingContext call) {
        QueryParameters parameters = new QueryParameters(call);
        Optional<String> domain = parameters.take("domain");
        int limit = parameters.takeCount("limit").orElse(DEFAULT_HISTORY);
        parameters.refuseOthers();
        return new Json()
                .with(
                        "alerts",
                        archive.latestFirst().stream()
                                .filter(incident -> domain.map(incident.alert().domain()::equals)
                                        .orElse(true))
                                .limit(limit)
                                .map(this::describe)
                                .toList());
    }

    private Json one(String id) {
        Incident incident = alerting.view().firing().stream()
                .filter(one -> one.alert().id().equals(id))
                .findFirst()
                .or(() -> archive.find(id))
                .orElseThrow(() -> new ProblemException(404, "There is no such alert, or it is no longer kept."));
        return describe(incident).with("events", incident.events());
    }

    private Json act(ApiRequest change, String action, BiFunction<String, String, Optional<Incident>> how) {
        Alert alert = how.apply(change.pathParam("id"), change.caller().name())
                .orElseThrow(() -> new ProblemException(404, "No such alert is firing."))
                .alert();
        change.audit(action, alert.rule(), alert.domain());
        return one(alert.id());
    }

    private Json describe(Incident incident) {
        Alert alert = incident.alert();
        return new Json()
                .with("state", alert.status().label())
                .with("rule", alert.rule())
                .with("domain", alert.domain())
                .with("labels", new TreeMap<>(alert.labels()))
                .with("severity", alert.severity().label())
                .with("since", alert.firedMillis())
                .with("id", alert.id())
                .with("ended", alert.endedMillis())
                .with("summary", alert.summary())
                .with("value", alert.value())
                .with("threshold", alert.threshold())
                .with("findings", alert.findings())
                .with("chartUrl", alert.chartUrl())
                .with("traceUrl", alert.traceUrl())
                .with("doubt", incident.doubt())
                .with("unrouted", alerting.isUnrouted(incident))
                .with("acknowledgedBy", incident.acknowledgedBy())
                .with("silenced", alert.status() == Alert.Status.FIRING && silences.cover(alert));
    }

    private Response silence(ApiRequest change, NewSilence body) {
        Silence silence = new Silence(
                UUID.randomUUID().toString(),
                body.rule().orElse("*"),
                body.domain().orElse("*"),
                body.labels().orElse(Map.of()),
                body.from().orElse(clock.millis()),
                body.to(),
                body.comment().orElse(""),
                change.caller().name());
        Silence kept = silences.add(silence);
        if (kept.id().equals(silence.id())) {
            change.audit("silence.create", silence.rule(), Json.text(silence));
        }
        return new Json().with("silence", kept).withStatus(201);
    }

    private Response unsilence(ApiRequest change) {
        Silence silence = silences.remove(change.pathParam("id"))
                .orElseThrow(() -> new ProblemException(404, "There is no such silence."));
        change.audit("silence.remove", silence.rule(), Json.text(silence));
        return Response.noContent();
    }
}
