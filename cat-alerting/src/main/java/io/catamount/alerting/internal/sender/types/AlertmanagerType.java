package io.catamount.alerting.internal.sender.types;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.alerting.internal.AlertIds;
import io.catamount.common.time.Clock;
import io.catamount.server.alert.Alert;
import io.catamount.server.alert.Notification;
import io.catamount.server.alert.SenderType;
import io.catamount.server.dispatch.Sender;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Prometheus's Alertmanager, which knows an alert by its labels and calls every end a recovery. So an alert is given an
 * end that no outage of ours reaches; a warning that turns critical fires on beside the critical one until both end;
 * and an alert that lapses is silenced before it is ended.
 *
 * <p>Times go by Alertmanager's clock. It takes an end that lies in its future for an alert that still fires, and keeps
 * the later of the two ends that it was given.
 */
record AlertmanagerType(JsonHttpClient http, Clock clock) implements SenderType {
    private static final Duration LIFETIME = Duration.ofDays(30);
    private static final Duration TEST_LIFETIME = Duration.ofMinutes(5);

    /** How far the clock of a proxy, which may write the Date header, can be ahead of Alertmanager's. */
    private static final Duration PROXY_SKEW = Duration.ofSeconds(10);

    /** How far a silence reaches before and after now, so that it outlasts the group's next flush. */
    private static final Duration SILENCE = Duration.ofDays(1);

    private static final String ID_LABEL = "catamount_alert";

    @Override
    public String name() {
        return "alertmanager";
    }

    @Override
    public List<Setting> settings() {
        return List.of(
                Setting.required("url", "Such as http://alertmanager:9093").asAddress(),
                Setting.optional("username", "For basic authentication"),
                Setting.optional("password", "For basic authentication").asSecret());
    }

    @Override
    public Sender<Notification> create(String name, Map<String, String> settings) {
        URI url = JsonHttpClient.url(settings);
        if (url.getRawQuery() != null) {
            throw new BadSettingException("url", "The setting url must have no query.");
        }
        String api = url.toString().replaceFirst("/*(api/v2/alerts/?)?$", "") + "/api/v2/";
        Map<String, String> headers = SenderCredentials.of(settings)
                .map(credentials -> Map.of("Authorization", credentials.basicAuthorization()))
                .orElse(Map.of());
        return new NamedSender(name, notification -> {
            // An empty list changes nothing, and needs no route that a proxy may have closed.
            long nowMillis = JsonHttpClient.time(http.post(URI.create(api + "alerts"), headers, "[]"), "Date")
                            .map(Instant::toEpochMilli)
                            .orElseGet(clock::millis)
                    - PROXY_SKEW.toMillis();
            List<Alert> lapsed = notification.alerts().stream()
                    .filter(alert -> alert.status() == Alert.Status.LAPSED)
                    .toList();
            if (!lapsed.isEmpty()) {
                http.post(
                        URI.create(api + "silences"),
                        headers,
                        silence(lapsed, nowMillis).toString());
            }
            http.post(
                    URI.create(api + "alerts"),
                    headers,
                    alerts(notification.alerts(), nowMillis).toString());
        });
    }

    private static JsonNode silence(List<Alert> lapsed, long nowMillis) {
        ObjectNode silence = JsonHttpClient.object()
                .put("startsAt", time(nowMillis - SILENCE.toMillis()))
                .put("endsAt", time(nowMillis + SILENCE.toMillis()))
                .put("createdBy", "Catamount")
                .put(
                        "comment",
                        "These alerts lapsed. They are not known to be healthy, so their end is not announced.");
        silence.putArray("matchers")
                .addObject()
                .put("name", ID_LABEL)
                .put("isRegex", true)
                .put(
                        "value",
                        lapsed.stream().map(alert -> Pattern.quote(alert.id())).collect(Collectors.joining("|")));
        return silence;
    }

    private static JsonNode alerts(List<Alert> alerts, long nowMillis) {
        ArrayNode all = JsonNodeFactory.instance.arrayNode();
        for (Alert alert : alerts) {
            for (Alert.Severity severity : Alert.Severity.values()) {
                if (severity == alert.severity() || alert.status() != Alert.Status.FIRING) {
                    all.add(describe(alert, severity, nowMillis));
                }
            }
        }
        return all;
    }

    private static JsonNode describe(Alert alert, Alert.Severity severity, long nowMillis) {
        long endMillis = alert.status() == Alert.Status.FIRING
                ? nowMillis + (AlertIds.isTestMessage(alert.id()) ? TEST_LIFETIME : LIFETIME).toMillis()
                : Math.min(nowMillis, Objects.requireNonNullElse(alert.endedMillis(), nowMillis));
        ObjectNode described = JsonHttpClient.object()
                .put("startsAt", time(Math.min(alert.firedMillis(), Math.min(nowMillis, endMillis))))
                .put("endsAt", time(endMillis));
        if (isAbsolute(alert.chartUrl())) {
            described.put("generatorURL", alert.chartUrl());
        }
        ObjectNode labels = described.putObject("labels");
        new TreeMap<>(alert.labels()).forEach((name, value) -> putText(labels, labelName(name), value));
        putText(labels, "domain", alert.domain());
        putText(labels, "team", alert.owner());
        labels.put("alertname", alert.rule()).put("severity", severity.label()).put(ID_LABEL, alert.id());

        ObjectNode annotations =
                described.putObject("annotations").put("status", alert.status().label());
        putText(annotations, "summary", alert.summary());
        putText(annotations, "description", String.join("\n", alert.findings()));
        putText(annotations, "value", alert.value() == null ? null : PlainTextFormatter.number(alert.value()));
        putText(
                annotations,
                "threshold",
                alert.threshold() == null ? null : PlainTextFormatter.number(alert.threshold()));
        putText(annotations, "alert_url", alert.alertUrl());
        putText(annotations, "chart_url", alert.chartUrl());
        putText(annotations, "trace_url", alert.traceUrl());
        putText(annotations, "runbook_url", alert.runbookUrl());
        return described;
    }

    /** Alertmanager refuses the whole request for one bad link. */
    private static boolean isAbsolute(String url) {
        try {
            return new URI(url).isAbsolute();
        } catch (URISyntaxException e) {
            return false;
        }
    }

    private static String labelName(String name) {
        String plain = name.replaceAll("\\W", "_");
        return plain.matches("[A-Za-z_].*") ? plain : "_" + plain;
    }

    /** Alertmanager's templates put text into chat messages as it is, so mentions are escaped here. Links and labels stay exact. */
    private static void putText(ObjectNode into, String name, @Nullable String text) {
        if (text != null && !text.isEmpty()) {
            into.put(
                    name,
                    name.equals("summary") || name.equals("description")
                            ? PlainTextFormatter.escapeMentions(text)
                            : text);
        }
    }

    private static String time(long millis) {
        return Instant.ofEpochMilli(millis).toString();
    }
}
