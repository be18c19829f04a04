package io.catamount.alerting.internal.sender.types;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.server.alert.Notification;
import io.catamount.server.alert.SenderType;
import io.catamount.server.dispatch.RateLimit;
import io.catamount.server.dispatch.Sender;
import io.catamount.server.dispatch.SenderException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** WeCom's group bots. */
record WeComType(JsonHttpClient http) implements SenderType {
    private static final PlainTextFormatter TEXT = PlainTextFormatter.within(2_048, PlainTextFormatter::escapeMentions);

    @Override
    public String name() {
        return "wecom";
    }

    @Override
    public List<Setting> settings() {
        return List.of(
                Setting.required("url", "The bot's webhook URL, with its key")
                        .asSecret()
                        .asAddress(),
                Setting.optional("mention", "User ids with commas between, or all"));
    }

    @Override
    public List<RateLimit> rateLimits() {
        return List.of(new RateLimit(20, Duration.ofMinutes(1)));
    }

    @Override
    public Sender<Notification> create(String name, Map<String, String> settings) {
        URI url = JsonHttpClient.url(settings);
        ChatMentions mentions = ChatMentions.of(settings);
        return new NamedSender(name, notification -> {
            ObjectNode body = JsonHttpClient.object().put("msgtype", "text");
            ArrayNode mentioned =
                    body.putObject("text").put("content", TEXT.of(notification)).putArray("mentioned_list");
            mentions.in(notification).forEach(who -> mentioned.add(who.equals(ChatMentions.EVERYONE) ? "@all" : who));
            http.postExpectingZero(url, body, WeComType::failure, "errcode");
        });
    }

    private static SenderException failure(int code, String answer) {
        return switch (code) {
            // Too fast.
            case 45_009 -> SenderException.temporary(answer, Duration.ofMinutes(1));
            // Busy; or a bad key, which stops every message until somebody mends it.
            case -1, 93_000 -> SenderException.temporary(answer);
            // Too long.
            case 40_058 -> SenderException.permanent(answer);
            default -> SenderException.unexplained(answer);
        };
    }
}
