package io.catamount.alerting.internal.sender.types;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.common.time.Clock;
import io.catamount.server.alert.Alert;
import io.catamount.server.alert.Notification;
import io.catamount.server.alert.SenderType;
import io.catamount.server.dispatch.Sender;
import java.net.URI;
import java.net.URLEncoder;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Posts the whole notification as JSON, signed together with the time of the attempt. */
record WebhookType(JsonHttpClient http, Clock clock) implements SenderType {
    @Override
    public String name() {
        return "webhook";
    }

    @Override
    public List<Setting> settings() {
        return List.of(
                Setting.required("url", "Where notifications are posted")
                        .asSecret()
                        .asAddress(),
                Setting.required("secret", "The key that signs each request").asSecret());
    }

    @Override
    public Sender<Notification> create(String name, Map<String, String> settings) {
        URI url = JsonHttpClient.url(settings);
        String secret = requireNonNull(settings.get("secret"));
        return new NamedSender(name, notification -> {
            String body = body(notification).toString();
            String seconds = Long.toString(clock.millis() / 1_000);
            http.post(
                    url,
                    Map.of(
                            "Catamount-Id",
                            URLEncoder.encode(notification.id(), UTF_8),
                            "Catamount-Timestamp",
                            seconds,
                            "Catamount-Signature",
                            "sha256=" + HexFormat.of().formatHex(Hmac.of(secret, seconds + "." + body))),
                    body);
        });
    }

    private static JsonNode body(Notification notification) {
        ObjectNode body = JsonHttpClient.object()
                .put("version", 1)
                .put("id", notification.id())
                .put("created", notification.createdMillis())
                .put("title", notification.title());
        ArrayNode alerts = body.putArray("alerts");
        for (Alert alert : notification.alerts()) {
            ObjectNode each = alerts.addObject()
                    .put("id", alert.id())
                    .put("rule", alert.rule())
                    .put("domain", alert.domain())
                    .put("severity", alert.severity().label())
                    .put("status", alert.status().label())
                    .put("fired", alert.firedMillis())
                    .put("ended", alert.endedMillis())
                    .put("summary", alert.summary())
                    .put("value", alert.value())
                    .put("threshold", alert.threshold())
                    .put("alertUrl", alert.alertUrl())
                    .put("chartUrl", alert.chartUrl())
                    .put("traceUrl", alert.traceUrl());
            if (alert.owner() != null) {
                each.put("owner", alert.owner()).put("runbookUrl", alert.runbookUrl());
            }
            new TreeMap<>(alert.labels()).forEach(each.putObject("labels")::put);
            alert.findings().forEach(each.putArray("findings")::add);
        }
        return body;
    }
}
