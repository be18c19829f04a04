package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Set;

/** How single values of an answer are written. */
final class Values {
    /** The API's fields that hold epoch milliseconds. */
    private static final Set<String> TIMES = Set.of(
            "from",
            "to",
            "start",
            "started",
            "last",
            "time",
            "firstSeen",
            "lastSeen",
            "tracesExpiredBefore",
            "openPeriods");

    private Values() {}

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
            return String.format(Locale.ROOT, "%,.3f", value.asDouble());
        }
        return value.isTextual() ? value.asText() : value.toString();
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
