package io.catamount.alerting.internal.sender.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.common.time.Clock;
import io.catamount.server.alert.Notification;
import io.catamount.server.alert.SenderType;
import io.catamount.server.dispatch.RateLimit;
import io.catamount.server.dispatch.Sender;
import io.catamount.server.dispatch.SenderException;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** DingTalk's custom bots. */
record DingTalkType(JsonHttpClient http, Clock clock) implements SenderType {
    /** The request may have 20,000 bytes. The rest is for the mentions and the envelope. */
    private static final PlainTextFormatter TEXT =
            PlainTextFormatter.withinJson(18_000, PlainTextFormatter::escapeMentions);

    @Override
    public String name() {
        return "dingtalk";
    }

    @Override
    public List<Setting> settings() {
        return List.of(
                Setting.required("url", "The bot's webhook URL, with its access_token")
                        .asSecret()
                        .asAddress(),
                Setting.optional("secret", "The bot's signing secret, which begins with SEC")
                        .asSecret(),
                Setting.optional("mention", "Phone numbers with commas between, or all"));
    }

    @Override
    public List<RateLimit> rateLimits() {
        return List.of(new RateLimit(20, Duration.ofMinutes(1)));
    }

    @Override
    public Sender<Notification> create(String name, Map<String, String> settings) {
        URI url = JsonHttpClient.url(settings);
        String secret = settings.get("secret");
        ChatMentions mentions = ChatMentions.of(settings);
        return new NamedSender(name, notification -> {
            List<String> mentioned = mentions.in(notification);
            ObjectNode body = JsonHttpClient.object().put("msgtype", "text");
            body.putObject("text").put("content", TEXT.of(notification));
            ArrayNode phones = body.putObject("at")
                    .put("isAtAll", mentioned.contains(ChatMentions.EVERYONE))
                    .putArray("atMobiles");
            mentioned.stream().filter(who -> !who.equals(ChatMentions.EVERYONE)).forEach(phones::add);
            http.postExpectingZero(secret == null ? url : signed(url, secret), body, DingTalkType::failure, "errcode");
        });
    }

    private URI signed(URI url, String secret) {
        long millis = clock.millis();
        return URI.create(url + (url.getRawQuery() == null ? "?" : "&") + "timestamp=" + millis + "&sign="
                + URLEncoder.encode(Hmac.base64(secret, millis + "\n" + secret), UTF_8));
    }

    private static SenderException failure(int code, String answer) {
        return switch (code) {
            // Too fast, which is punished for ten minutes.
            case 410_100, 130_101 -> SenderException.temporary(answer, Duration.ofMinutes(10));
            // Too many this minute, or over the quota.
            case 660_026, 90_030 -> SenderException.temporary(answer, Duration.ofMinutes(1));
            // Busy; or a bad token or a disabled bot, which stop every message until somebody mends them.
            case -1, 300_001, 300_005, 400_101, 400_102 -> SenderException.temporary(answer);
            // One code serves for the message's lack of a keyword, and for a bad signature, time or address.
            case 310_000 ->
                answer.contains("keywords") || answer.contains("关键词")
                        ? SenderException.permanent(answer)
                        : SenderException.temporary(answer);
            // Banned content, or too long.
            case 430_101, 430_102, 430_103, 430_104, 460_101 -> SenderException.permanent(answer);
            default -> SenderException.unexplained(answer);
        };
    }
}
