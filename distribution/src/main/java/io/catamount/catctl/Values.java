package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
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

    static boolean isAbsent(JsonNode value) {
        return value.isNull() || value.isMissingNode() || (value.isContainerNode() && value.isEmpty());
    }
}
