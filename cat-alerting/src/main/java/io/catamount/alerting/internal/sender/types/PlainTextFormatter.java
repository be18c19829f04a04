package io.catamount.alerting.internal.sender.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.alerting.internal.AlertIds;
import io.catamount.server.alert.Alert;
import io.catamount.server.alert.Notification;
import java.math.BigDecimal;
import java.math.MathContext;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Formats a notification for people, within a receiver's limit. Room goes first to the title, then to each alert's name,
 * value, links and summary, and last to the findings. Text is cut between characters, and a link is whole or absent.
 */
final class PlainTextFormatter {
    private static final Pattern UNPRINTABLE =
            Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]");
    private static final Pattern UNSAFE_IN_LINK = Pattern.compile("[<>@\"\\s\\p{Cc}\\p{Z}]");
    private static final String CUT = "…";
    private static final int HEADING_BYTES = 300;
    private static final int ID_BYTES = 100;
    private static final int SUMMARY_BYTES = 1_000;
    private static final int SHORTEST_LINE_BYTES = 40;

    /** Kept for the line that counts the alerts left out. */
    private static final int TAIL_BYTES = 40;

    private final int maxBytes;
    private final UnaryOperator<String> escape;
    private final ToIntFunction<String> size;

    private PlainTextFormatter(int maxBytes, UnaryOperator<String> escape, ToIntFunction<String> size) {
        this.maxBytes = maxBytes;
        this.escape = escape;
        this.size = size;
    }

    /** For a limit on the text itself. The escape must work on one character at a time. */
    static PlainTextFormatter within(int maxBytes, UnaryOperator<String> escape) {
        return new PlainTextFormatter(maxBytes, escape, text -> text.getBytes(UTF_8).length);
    }

    /** For a limit on the request, where a quote or a line break takes two bytes. */
    static PlainTextFormatter withinJson(int maxBytes, UnaryOperator<String> escape) {
        return new PlainTextFormatter(
                maxBytes,
                escape,
                text -> text.getBytes(UTF_8).length
                        + (int) text.chars()
                                .filter(c -> c == '"' || c == '\\' || c == '\n')
                                .count());
    }

    /** For the vendors that have no escape: the signs that begin a mention or a tag become their full-width twins. */
    static String escapeMentions(String text) {
        return text.replace('<', '＜').replace('@', '＠');
    }

    static String oneLine(String text) {
        return UNPRINTABLE.matcher(text).replaceAll(" ");
    }

    String of(Notification notification) {
        String title = line(notification.title(), HEADING_BYTES);
        String id = "\n" + line("Id: " + notification.id(), ID_BYTES);
        String listLink = notification.alerts().size() < 2
                ? ""
                : link("All alerts", notification.alerts().get(0).alertUrl().replaceFirst("#.*", "#/alerts"));
        int room = maxBytes - size.applyAsInt(title + listLink + id) - TAIL_BYTES;
        List<StringBuilder> blocks = new ArrayList<>();
        for (Alert alert : notification.alerts()) {
            String block = essentials(alert, blocks.isEmpty() ? room : Integer.MAX_VALUE);
            if (size.applyAsInt(block) > room) {
                break;
            }
            room -= size.applyAsInt(block);
            blocks.add(new StringBuilder(block));
        }
        for (int i = 0; i < blocks.size(); i++) {
            for (String finding : notification.alerts().get(i).findings()) {
                String line = line("- " + finding, room);
                room -= size.applyAsInt(line);
                blocks.get(i).append(line);
            }
        }
        int leftOut = notification.alerts().size() - blocks.size();
        return (title
                        + String.join("", blocks)
                        + (leftOut == 0 ? "" : "\nAlerts not shown: " + leftOut + "\n" + listLink)
                        + id)
                .strip();
    }

    private String essentials(Alert alert, int maxBlockBytes) {
        String heading = "\n" + line(heading(alert), HEADING_BYTES);
        StringBuilder facts = new StringBuilder(line(figures(alert), HEADING_BYTES));
        int room = maxBlockBytes - size.applyAsInt(heading + facts);
        for (String link : List.of(
                link("Alert", alert.alertUrl()),
                link("Chart", alert.chartUrl()),
                link("Trace", alert.traceUrl()),
                link("Runbook", alert.runbookUrl()))) {
            if (size.applyAsInt(link) <= room) {
                room -= size.applyAsInt(link);
                facts.append(link);
            }
        }
        return heading + line(alert.summary(), Math.min(room, SUMMARY_BYTES)) + facts;
    }

    private static String heading(Alert alert) {
        String status = switch (alert.status()) {
            case FIRING ->
                AlertIds.isTestMessage(alert.id())
                        ? "TEST"
                        : "FIRING, " + alert.severity().label();
            case RESOLVED -> "RECOVERED";
            case LAPSED -> "LAPSED, not known to be healthy";
        };
        StringBuilder heading = new StringBuilder("[" + status + "] " + alert.rule());
        if (!alert.domain().isEmpty()) {
            heading.append(" in ").append(alert.domain());
        }
        new TreeMap<>(alert.labels()).forEach((name, value) -> heading.append(", " + name + "=" + value));
        return heading.toString();
    }

    private static String figures(Alert alert) {
        List<String> figures = new ArrayList<>();
        if (alert.value() != null) {
            figures.add("Value: " + number(alert.value()));
        }
        if (alert.threshold() != null) {
            figures.add("Threshold: " + number(alert.threshold()));
        }
        if (alert.owner() != null) {
            figures.add("Owner: " + alert.owner());
        }
        return String.join(", ", figures);
    }

    /** Six significant digits, or more where the whole part has more. */
    static String number(double value) {
        if (!(Math.abs(value) < 1e15)) {
            return Double.toString(value);
        }
        return Math.abs(value) >= 1e6
                ? Long.toString(Math.round(value))
                : BigDecimal.valueOf(value)
                        .round(new MathContext(6))
                        .stripTrailingZeros()
                        .toPlainString();
    }

    private String link(String label, @Nullable String url) {
        if (url == null || url.isEmpty()) {
            return "";
        }
        String safe = UNSAFE_IN_LINK
                .matcher(url)
                .replaceAll(sign -> URLEncoder.encode(sign.group(), UTF_8).replace("+", "%20"));
        return label + ": " + escape.apply(safe) + "\n";
    }

    /** With its line break, in at most this many bytes. Empty if there is nothing to say, or no room worth using. */
    private String line(String text, int room) {
        if (text.isEmpty() || room < SHORTEST_LINE_BYTES) {
            return "";
        }
        String clean = oneLine(text);
        String whole = escape.apply(clean) + "\n";
        if (size.applyAsInt(whole) <= room) {
            return whole;
        }
        StringBuilder kept = new StringBuilder();
        int left = room - size.applyAsInt(CUT + "\n");
        for (int point : clean.codePoints().limit(room).toArray()) {
            String character = escape.apply(Character.toString(point));
            left -= size.applyAsInt(character);
            if (left < 0) {
                break;
            }
            kept.append(character);
        }
        return kept + CUT + "\n";
    }
}
