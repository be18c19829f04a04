package io.catamount.alerting.internal.sender.types;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.server.alert.Notification;
import io.catamount.server.alert.SenderType;
import io.catamount.server.dispatch.RateLimit;
import io.catamount.server.dispatch.Sender;
import io.catamount.server.dispatch.SenderException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Slack's incoming webhooks. */
record SlackType(JsonHttpClient http) implements SenderType {
    private static final PlainTextFormatter TEXT = PlainTextFormatter.within(
            40_000, text -> text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"));

    @Override
    public String name() {
        return "slack";
    }

    @Override
    public List<Setting> settings() {
        return List.of(
                Setting.required("url", "The incoming webhook's URL").asSecret().asAddress());
    }

    @Override
    public List<RateLimit> rateLimits() {
        return List.of(new RateLimit(1, Duration.ofSeconds(1)));
    }

    @Override
    public Sender<Notification> create(String name, Map<String, String> settings) {
        URI url = JsonHttpClient.url(settings);
        return new NamedSender(name, notification -> {
            JsonNode body = JsonHttpClient.object()
                    .put("text", TEXT.of(notification))
                    .put("mrkdwn", false)
                    .put("unfurl_links", false);
            String reply = http.post(url, Map.of(), body.toString()).body();
            if (!reply.strip().equals("ok")) {
                throw SenderException.temporary("The reply is not \"ok\": " + reply);
            }
        });
    }
}
