package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Set;

/** How single values of an answer are written. */
final class ValueFormatter {
    /** The API's fields that hold epoch milliseconds. */
    private static final Set<String> TIMES = Set.of(
            "from",
            "to",
            "start",
            "started",
            "last",
            "time",
            "firstSeen",
            "firstInRange",
            "historyFrom",
            "lastSeen",
            "tracesExpiredBefore",
            "openPeriods");

    private static final int MOST_DECIMALS = 9;

    private ValueFormatter() {}

    static String format(String field, JsonNode value) {
        if (isAbsent(value)) {
            return "-";
        }
        if (value.isIntegralNumber()) {
            return isTime(field)
                    ? Instant.ofEpochMilli(value.asLong()).toString()
                    : String.format(Locale.ROOT, "%,d", value.asLong());
        }
        if (value.isNumber()) {
            return decimal(value.asDouble());
        }
        return value.isTextual() ? value.asText() : value.toString();
    }

    /** With three decimals, or as many more as keep a fraction from reading as a whole number or as far from what it is. */
    private static String decimal(double value) {
        for (int decimals = 3; decimals <= MOST_DECIMALS; decimals++) {
            double rounded = BigDecimal.valueOf(value)
                    .setScale(decimals, RoundingMode.HALF_UP)
                    .doubleValue();
            if (rounded == value || (rounded != Math.rint(rounded) && Math.abs(rounded / value - 1) < 0.05)) {
                return String.format(Locale.ROOT, "%,." + decimals + "f", value);
            }
        }
        return Double.toString(value);
    }

    /** The field may be nested, as {@code earlier.lastSeen}. */
    static boolean isTime(String field) {
        return TIMES.contains(field.substring(field.lastIndexOf('.') + 1));
    }

    static String of(JsonNode object, String field) {
        return format(field, object.path(field));
    }

    /** With a time on this zone's clock. */
    static String of(JsonNode object, String field, ZoneId zone) {
        JsonNode value = object.path(field);
        if (!value.isIntegralNumber() || !isTime(field)) {
            return format(field, value);
        }
        Instant time = Instant.ofEpochMilli(value.asLong());
        ZoneOffset offset = zone.getRules().getOffset(time);
        // Unlike the formatters, an Instant writes three digits of a fraction or none.
        return time.plusSeconds(offset.getTotalSeconds()).toString().replace("Z", offset.getId());
    }

    static boolean isAbsent(JsonNode value) {
        return value.isNull() || value.isMissingNode() || (value.isContainerNode() && value.isEmpty());
    }
}
