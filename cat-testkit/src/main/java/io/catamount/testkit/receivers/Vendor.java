package io.catamount.testkit.receivers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** What each receiver demands of a request, and how it says no. None of it is shared with the server's senders. */
public enum Vendor {
    WEBHOOK("/hooks/" + StandIn.TOKEN, true),
    SLACK("/services/T0/B0/" + StandIn.TOKEN, false),
    DINGTALK("/robot/send?access_token=" + StandIn.TOKEN, true),
    WECOM("/cgi-bin/webhook/send?key=" + StandIn.TOKEN, false),
    FEISHU("/open-apis/bot/v2/hook/" + StandIn.TOKEN, true);

    private static final long HOUR = 3_600_000;

    final String path;
    final boolean signed;

    record Answer(int status, String body) {}

    Vendor(String path, boolean signed) {
        this.path = path;
        this.signed = signed;
    }

    /** The type of sender that speaks to it. */
    public String type() {
        return name().toLowerCase(Locale.ROOT);
    }

    Answer success() {
        return switch (this) {
            case WEBHOOK, SLACK -> new Answer(200, "ok");
            case DINGTALK, WECOM, FEISHU -> code(0, "ok");
        };
    }

    /** An error that passes. */
    Answer busy() {
        return switch (this) {
            case WEBHOOK, SLACK -> new Answer(500, "rollup_error");
            case DINGTALK, WECOM -> code(-1, "busy");
            case FEISHU -> code(11232, "throttled");
        };
    }

    Optional<Answer> objection(Request request, List<Request> accepted) {
        JsonNode json = request.json();
        boolean known = request.uri().toString().startsWith(path);
        boolean wellFormed = json.isObject() && request.header("content-type").startsWith("application/json");
        long now = request.timeMillis();
        long inSecond = accepted.stream()
                .filter(earlier -> now - earlier.timeMillis() < 1_000)
                .count();
        long inMinute = accepted.stream()
                .filter(earlier -> now - earlier.timeMillis() < 60_000)
                .count();
        return switch (this) {
            case WEBHOOK -> {
                String seconds = request.header("catamount-timestamp");
                String signature =
                        "sha256=" + HexFormat.of().formatHex(hmac(StandIn.SECRET, seconds + "." + request.body()));
                yield first(
                        unless(known, new Answer(404, "no such hook")),
                        unless(wellFormed, new Answer(400, "not JSON")),
                        unless(
                                isRecent(seconds, 1_000, now, 300_000)
                                        && signature.equals(request.header("catamount-signature")),
                                new Answer(401, "bad signature")));
            }
            case SLACK ->
                first(
                        unless(known, new Answer(404, "channel_not_found")),
                        unless(wellFormed && json.path("text").isTextual(), new Answer(400, "invalid_payload")),
                        unless(request.text().length() <= 40_000, new Answer(400, "msg_too_long")),
                        unless(inSecond < 1, new Answer(429, "rate_limited")));
            case DINGTALK -> {
                String millis = request.parameter("timestamp");
                String signature = base64(hmac(StandIn.SECRET, millis + "\n" + StandIn.SECRET));
                yield first(
                        unless(known, code(400101, "no such token")),
                        unless(
                                isRecent(millis, 1, now, HOUR) && signature.equals(request.parameter("sign")),
                                code(310000, "sign not match")),
                        unless(wellFormed && isText(json, "msgtype", "/text/content"), code(40035, "malformed")),
                        unless(bytes(request.body()) <= 20_000, code(460101, "too long")),
                        unless(inMinute < 20, code(410100, "too fast")));
            }
            case WECOM ->
                first(
                        unless(known, code(93000, "invalid webhook url")),
                        unless(wellFormed && isText(json, "msgtype", "/text/content"), code(40008, "malformed")),
                        unless(bytes(request.text()) <= 2_048, code(40058, "too long")),
                        unless(inMinute < 20, code(45009, "too fast")));
            case FEISHU -> {
                String seconds = json.path("timestamp").asText();
                String signature = base64(hmac(seconds + "\n" + StandIn.SECRET, ""));
                yield first(
                        unless(known, code(19001, "no such token")),
                        unless(
                                isRecent(seconds, 1_000, now, HOUR)
                                        && signature.equals(json.path("sign").asText()),
                                code(19021, "sign match fail")),
                        unless(wellFormed && isText(json, "msg_type", "/content/text"), code(9499, "malformed")),
                        unless(bytes(request.body()) <= 20_000, code(9499, "too long")),
                        unless(inSecond < 5 && inMinute < 100, code(11232, "too fast")));
            }
        };
    }

    private Answer code(int code, String message) {
        String prefix = this == FEISHU ? "" : "err";
        return new Answer(200, "{\"" + prefix + "code\":" + code + ",\"" + prefix + "msg\":\"" + message + "\"}");
    }

    private static List<Answer> unless(boolean fine, Answer objection) {
        return fine ? List.of() : List.of(objection);
    }

    private static Optional<Answer> first(List<?>... objections) {
        return Stream.of(objections)
                .flatMap(List::stream)
                .map(Answer.class::cast)
                .findFirst();
    }

    private static boolean isText(JsonNode json, String typeField, String content) {
        return json.path(typeField).asText().equals("text")
                && !json.at(content).asText().isEmpty();
    }

    private static boolean isRecent(String time, long unitMillis, long nowMillis, long toleranceMillis) {
        return time.matches("\\d{1,15}") && Math.abs(Long.parseLong(time) * unitMillis - nowMillis) <= toleranceMillis;
    }

    private static int bytes(String text) {
        return text.getBytes(UTF_8).length;
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }

    private static byte[] hmac(String key, String message) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key.getBytes(UTF_8), "HmacSHA256"));
            return mac.doFinal(message.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
