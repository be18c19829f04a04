package io.catamount.alerting.internal.sender.types;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.alerting.internal.AlertIds;
import io.catamount.alerting.internal.rule.AlertServices;
import io.catamount.common.internal.KeyLength;
import io.catamount.server.alert.Alert;
import io.catamount.server.alert.Notification;
import io.catamount.server.alert.SenderType;
import io.catamount.server.dispatch.Sender;
import io.catamount.server.dispatch.SenderException;
import java.net.URI;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * PagerDuty's Events API, version 2, with an event for each alert. A further trigger under one key pages nobody, so a warning that
 * turns critical gets a second key, and the alert's end resolves both.
 */
record PagerDutyType(JsonHttpClient http) implements SenderType {
    private static final String USUAL_URL = "https://events.pagerduty.com/v2/enqueue";
    private static final int MAX_SUMMARY_CHARS = 1_024;

    @Override
    public String name() {
        return "pagerduty";
    }

    @Override
    public List<Setting> settings() {
        return List.of(
                Setting.required("key", "The integration key of an Events API v2 integration")
                        .asSecret(),
                Setting.optional("url", "For an account in the EU, https://events.eu.pagerduty.com/v2/enqueue")
                        .asAddress());
    }

    @Override
    public Sender<Notification> create(String name, Map<String, String> settings) {
        URI url = JsonHttpClient.url(Map.of("url", settings.getOrDefault("url", USUAL_URL)));
        String key = settings.getOrDefault("key", "").strip();
        if (key.length() != 32) {
            throw new BadSettingException(
                    "key", "The setting key must be an integration key, which has 32 characters.");
        }
        // A retry goes on where the last attempt stopped, or a large notification would meet the time-out or the rate
        // limit for ever.
        Set<String> accepted = new HashSet<>();
        return new NamedSender(name, notification -> {
            accepted.removeIf(done -> !done.startsWith(notification.id() + " "));
            for (Alert alert : notification.alerts()) {
                for (ObjectNode event : eventsOf(alert)) {
                    String done = notification.id() + " " + event.path("event_action") + event.path("dedup_key");
                    if (!accepted.contains(done)) {
                        post(url, event.put("routing_key", key));
                        accepted.add(done);
                    }
                }
            }
        });
    }

    /** A wrong key is a 400 too, and can be cured in the settings. */
    private void post(URI url, ObjectNode event) throws SenderException {
        try {
            http.post(url, Map.of(), event.toString());
        } catch (SenderException e) {
            String answer = String.valueOf(e.getMessage());
            throw answer.matches("(?is).*routing.key.*") ? SenderException.temporary(answer) : e;
        }
    }

    private static List<ObjectNode> eventsOf(Alert alert) {
        if (alert.status() != Alert.Status.FIRING) {
            return Stream.of(Alert.Severity.values())
                    .map(severity -> event("resolve", alert, severity))
                    .toList();
        }
        return AlertIds.isTestMessage(alert.id())
                ? List.of(trigger(alert), event("resolve", alert, alert.severity()))
                : List.of(trigger(alert));
    }

    private static ObjectNode event(String action, Alert alert, Alert.Severity severity) {
        return JsonHttpClient.object()
                .put("event_action", action)
                .put("dedup_key", alert.id() + "-" + severity.label());
    }

    private static ObjectNode trigger(Alert alert) {
        ObjectNode event = event("trigger", alert, alert.severity()).put("client", "Catamount");
        String service =
                alert.domain().isEmpty() ? "Catamount" : AlertServices.of(alert).describe();
        // PagerDuty passes the summary on to chat services.
        String summary = PlainTextFormatter.escapeMentions(
                PlainTextFormatter.oneLine(alert.rule() + " in " + service + ": " + alert.summary()));
        ObjectNode payload = event.putObject("payload")
                .put("summary", KeyLength.shorten(summary, MAX_SUMMARY_CHARS))
                .put("source", service)
                .put("severity", alert.severity().label())
                .put("timestamp", Instant.ofEpochMilli(alert.firedMillis()).toString())
                .put("class", alert.rule());
        Optional.ofNullable(alert.owner()).ifPresent(team -> payload.put("group", team));
        ObjectNode details = payload.putObject("custom_details");
        new TreeMap<>(alert.labels()).forEach(details::put);
        alert.findings().forEach(details.putArray("findings")::add);
        ArrayNode links = event.putArray("links");
        addLink(links, "Alert", alert.alertUrl());
        addLink(links, "Chart", alert.chartUrl());
        addLink(links, "Trace", alert.traceUrl());
        addLink(links, "Runbook", alert.runbookUrl());
        return event;
    }

    private static void addLink(ArrayNode links, String text, @Nullable String url) {
        if (url != null && url.startsWith("http")) {
            links.addObject().put("href", url).put("text", text);
        }
    }
}
