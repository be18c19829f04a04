package io.catamount.alerting.internal.sender.types;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.common.time.Clock;
import io.catamount.server.alert.Notification;
import io.catamount.server.alert.SenderType;
import io.catamount.server.dispatch.RateLimit;
import io.catamount.server.dispatch.Sender;
import io.catamount.server.dispatch.SenderException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The custom bots of Feishu and Lark. */
record FeishuType(JsonHttpClient http, Clock clock) implements SenderType {
    /** The request may have 20 KB. The rest is for the mentions, the signature and the envelope. */
    private static final PlainTextFormatter TEXT =
            PlainTextFormatter.withinJson(18_000, PlainTextFormatter::escapeMentions);

    @Override
    public String name() {
        return "feishu";
    }

    @Override
    public List<Setting> settings() {
        return List.of(
                Setting.required("url", "The bot's webhook URL").asSecret().asAddress(),
                Setting.optional("secret", "The bot's signing secret").asSecret(),
                Setting.optional("mention", "Open ids with commas between, or all"));
    }

    @Override
    public List<RateLimit> rateLimits() {
        return List.of(new RateLimit(5, Duration.ofSeconds(1)), new RateLimit(100, Duration.ofMinutes(1)));
    }

    @Override
    public Sender<Notification> create(String name, Map<String, String> settings) {
        URI url = JsonHttpClient.url(settings);
        String secret = settings.get("secret");
        ChatMentions mentions = ChatMentions.of(settings);
        return new NamedSender(name, notification -> {
            ObjectNode body = JsonHttpClient.object().put("msg_type", "text");
            if (secret != null) {
                long seconds = clock.millis() / 1_000;
                body.put("timestamp", Long.toString(seconds)).put("sign", Hmac.base64(seconds + "\n" + secret, ""));
            }
            String mentioned = mentions.in(notification).stream()
                    .map(who -> " <at user_id=\"" + who + "\"></at>")
                    .collect(Collectors.joining());
            body.putObject("content").put("text", TEXT.of(notification) + mentioned);
            http.postExpectingZero(url, body, FeishuType::failure, "code", "StatusCode");
        });
    }

    private static SenderException failure(int code, String answer) {
        return switch (code) {
            // Too fast; or a bad token, signature or address, which stop every message until somebody mends them.
            case 11_232, 19_001, 19_021, 19_022 -> SenderException.temporary(answer);
            // One code serves for too fast, and for a malformed request.
            case 9_499 ->
                answer.contains("too many") ? SenderException.temporary(answer) : SenderException.unexplained(answer);
            // The message lacks the bot's keyword.
            case 19_024 -> SenderException.permanent(answer);
            default -> SenderException.unexplained(answer);
        };
    }
}
