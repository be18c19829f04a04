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
import io.catamount.consumer.internal.access.ForbiddenException;
import io.catamount.consumer.internal.access.ServiceSelection;
import io.catamount.consumer.internal.access.Visibility;
import io.catamount.server.alert.Alert;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiJson;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.server.internal.web.openapi.Param;
import java.util.Comparator;
import java.util.LinkedHashMap;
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

            @Doc("The team that had the service when it fired.")
            Optional<String> owner,

            Optional<String> runbookUrl,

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
                .answer(AlertStory.class, request -> story(request, request.pathParam("id")));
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
                        request -> new SilenceList(alerting.get().silences.all().stream()
                                .filter(silence -> isOwn(silence)
                                        || (silence.domain().equals("*")
                                                && silence.labels().isEmpty()))
                                .toList()));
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
                .map(incident -> describe(request, incident))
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
                .map(incident -> describe(request, incident))
                .toList());
    }

    private Incident find(String id) {
        return alerting.get()
                .find(id)
                .filter(found -> Visibility.current().allows(AlertServices.of(found.alert())))
                .orElseThrow(() -> new ProblemException(404, "There is no such alert, or it is no longer kept."));
    }

    private AlertStory story(ApiRequest request, String id) {
        Incident incident = find(id);
        return new AlertStory(
                describe(request, incident),
                incident.events().stream()
                        .map(event -> (event.kind().equals("joined")
                                                && !Visibility.current().isAll())
                                        || (event.kind().equals("explained")
                                                && !seesFindings(request, incident.alert()))
                                ? Incident.Event.of(event.time(), event.kind(), "")
                                : event)
                        .toList());
    }

    /** Findings are written for the owner, and may quote any of its services. With no owner they may quote any service at all. */
    private static boolean seesFindings(ApiRequest request, Alert alert) {
        return Visibility.current().isAll()
                || (alert.owner() != null
                        && request.caller().restriction().teamNames().contains(alert.owner()));
    }

    /** The change is given the alert's id and the caller's name. */
    private AlertStory update(
            ApiRequest request, String action, BiFunction<String, String, Optional<Incident>> change) {
        String id = find(request.pathParam("id")).alert().id();
        Alert alert = Visibility.ALL
                .call(() -> change.apply(id, request.caller().name()))
                .orElseThrow(() -> new ProblemException(404, "No such alert is firing."))
                .alert();
        request.audit(action, alert.rule(), alert.domain());
        return story(request, alert.id());
    }

    private AlertAnswer describe(ApiRequest request, Incident incident) {
        AlertingService service = alerting.get();
        Alert alert = incident.alert();
        FiredAlert fired = new FiredAlert(
                alert.id(),
                alert.endedMillis(),
                alert.summary(),
                alert.value(),
                alert.threshold(),
                seesFindings(request, alert) ? alert.findings() : List.of(),
                alert.chartUrl(),
                seesFindings(request, alert) ? alert.traceUrl() : null,
                Optional.ofNullable(alert.owner()),
                Optional.ofNullable(alert.runbookUrl()),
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

    private static ServiceSelection selectionOf(String domain, Map<String, String> labels) {
        return ServiceSelection.of(
                Optional.of(domain),
                Optional.ofNullable(labels.get("environment")),
                Optional.ofNullable(labels.get("namespace")));
    }

    private static boolean isOwn(Silence silence) {
        return Visibility.current().covers(selectionOf(silence.domain(), silence.labels()));
    }

    private SavedSilence silence(ApiRequest request, NewSilence body) {
        Map<String, String> labels = new LinkedHashMap<>(body.labels().orElse(Map.of()));
        ServiceSelection wanted = selectionOf(body.domain().orElse("*"), labels);
        ServiceSelection held = Visibility.current().narrow(wanted);
        if (!held.environments().equals(wanted.environments())
                && held.environments().contains(",")) {
            throw new ForbiddenException("Give the label environment, as one of " + held.environments() + ".");
        }
        held.environment().ifPresent(environment -> labels.put("environment", environment));
        held.namespace().ifPresent(namespace -> labels.put("namespace", namespace));
        Silence silence = new Silence(
                UUID.randomUUID().toString(),
                body.rule().orElse("*"),
                held.names(),
                labels,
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
        String id = request.pathParam("id");
        if (alerting.get().silences.all().stream().anyMatch(one -> one.id().equals(id) && !isOwn(one))) {
            throw new ForbiddenException("That silence goes beyond your services.");
        }
        Silence silence = alerting.get()
                .silences
                .remove(id)
                .orElseThrow(() -> new ProblemException(404, "There is no such silence."));
        request.audit("silence.remove", silence.rule(), ApiJson.text(silence));
    }
}
