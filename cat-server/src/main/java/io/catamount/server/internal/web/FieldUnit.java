package io.catamount.server.internal.web;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.server.internal.settings.QuantityParser;
import java.math.BigDecimal;
import java.math.MathContext;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a numeric field counts, so that it can be read from a text such as {@code 010}, {@code 2%} or {@code 1.5s}. */
enum FieldUnit {
    NONE(0, "a number with no unit"),
    SHARE(0, "a share, such as 0.02 or 2%"),
    PERCENT(0, "a percentage, such as 50 or 50%"),
    MILLIS(1, "a time, such as 500ms or 2s"),
    SECONDS(1_000, "a time, such as 30s"),
    MINUTES(60_000, "a time, such as 5m or 2h"),
    DAYS(86_400_000, "a time, such as 7d");

    private static final int MAX_CHARS = 64;
    private static final Pattern QUANTITY =
            Pattern.compile("([-+]?(?:\\d[\\d_]*(?:\\.\\d*)?|\\.\\d+)(?:[eE][-+]?\\d{1,2})?) *(%|[a-zA-Z]*)");

    /** Zero unless it is a time. */
    private final long millis;

    private final String example;

    FieldUnit(long millis, String example) {
        this.millis = millis;
        this.example = example;
    }

    /**
     * A field's name ends with its unit, but for thresholds, whose unit is that of what they measure.
     *
     * @param owners the objects around the field, the innermost first
     */
    static FieldUnit of(String field, List<JsonNode> owners) {
        if (Set.of("atLeast", "atMost", "riseBy", "fallBy").contains(field)) {
            String measure = nearest("measure", owners);
            boolean timed = nearest("source", owners).matches("requests|transaction");
            return measure.endsWith("rate")
                    ? SHARE
                    : timed && measure.matches("mean|min|max|sum|p[\\d.]+") ? MILLIS : NONE;
        }
        if (field.equals("limit")) {
            String kind = nearest("kind", owners);
            return kind.matches(".*ratio|cpu") ? SHARE : kind.endsWith("ms") ? MILLIS : NONE;
        }
        return switch (field.replaceFirst(".*(?=[A-Z])", "").toLowerCase(Locale.ROOT)) {
            case "percent" -> PERCENT;
            case "ms" -> MILLIS;
            case "seconds" -> SECONDS;
            case "minutes" -> MINUTES;
            case "days" -> DAYS;
            default -> NONE;
        };
    }

    private static String nearest(String field, List<JsonNode> owners) {
        return owners.stream()
                .filter(owner -> owner.has(field))
                .findFirst()
                .map(owner -> owner.path(field).asText().strip().toLowerCase(Locale.ROOT))
                .orElse("");
    }

    /** Empty unless it is a decimal number, bare or with a unit that fits. */
    Optional<BigDecimal> parse(String text) {
        // NFKC turns what a Chinese keyboard types, such as ２％, into ASCII.
        Matcher quantity = QUANTITY.matcher(
                text.length() > MAX_CHARS
                        ? ""
                        : Normalizer.normalize(text, Normalizer.Form.NFKC).strip());
        if (!quantity.matches()) {
            return millis == 0 || text.length() > MAX_CHARS || text.contains(",")
                    ? Optional.empty()
                    : inThisUnit(BigDecimal.ONE, text);
        }
        BigDecimal number = new BigDecimal(quantity.group(1).replace("_", ""));
        String suffix = quantity.group(2);
        if (suffix.isEmpty() || (suffix.equals("%") && this == PERCENT)) {
            return Optional.of(number);
        }
        if (suffix.equals("%") && this == SHARE) {
            return Optional.of(number.movePointLeft(2));
        }
        return millis == 0 ? Optional.empty() : inThisUnit(number, "1" + suffix);
    }

    /** Times are read as in the settings. */
    private Optional<BigDecimal> inThisUnit(BigDecimal times, String length) {
        try {
            long given = QuantityParser.millis(length);
            return given < 0
                    ? Optional.empty()
                    : Optional.of(times.multiply(BigDecimal.valueOf(given))
                            .divide(BigDecimal.valueOf(millis), MathContext.DECIMAL128));
        } catch (IllegalArgumentException ambiguous) {
            return Optional.empty();
        }
    }

    /** What should have been given instead of this text. It quotes nothing of it. */
    String expected(String text) {
        // 1,500 is one and a half in much of the world.
        return text.contains(",") ? "a number with no comma, and a point for decimals" : example;
    }
}
