package io.catamount.server.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.QueryStringDecoder;
import io.vertx.ext.web.RoutingContext;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A request's query string. Each parameter is taken once; the caller decides what the rest mean. */
final class Parameters {
    private static final int MAX_PARAMETERS = 100;
    private static final long MAX_MILLIS = Instant.parse("9999-01-01T00:00:00Z").toEpochMilli();

    private final Map<String, String> values = new LinkedHashMap<>();

    Parameters(RoutingContext call) {
        this(call.request().uri());
    }

    Parameters(String uri) {
        Map<String, List<String>> decoded;
        try {
            // A semicolon is common in names, and separates nothing.
            decoded = new QueryStringDecoder(uri, UTF_8, true, MAX_PARAMETERS, true).parameters();
        } catch (IllegalArgumentException e) {
            throw new Problem(400, "The query is not properly escaped: " + e.getMessage());
        }
        decoded.forEach((name, given) -> {
            if (given.size() > 1) {
                throw new Problem(400, "The parameter \"" + name + "\" is given " + given.size() + " times.");
            }
            values.put(name, given.get(0));
        });
    }

    /** An empty value counts as none, as a form sends it. */
    Optional<String> take(String name) {
        return Optional.ofNullable(values.remove(name)).filter(value -> !value.isEmpty());
    }

    Optional<Integer> takeCount(String name) {
        return take(name).map(text -> {
            if (!text.matches("\\d{1,9}")) {
                throw new Problem(400, name + " must be a whole number, not \"" + text + "\".");
            }
            return Integer.parseInt(text);
        });
    }

    Optional<Long> takeTime(String name) {
        return take(name).map(text -> {
            long millis = parseTime(name, text);
            if (millis < 0 || millis > MAX_MILLIS) {
                throw new Problem(400, name + " must lie between the years 1970 and 9999, and " + text + " does not.");
            }
            return millis;
        });
    }

    /** All that has not been taken, but for empty values. */
    Map<String, String> rest() {
        values.values().removeIf(String::isEmpty);
        return values;
    }

    private static long parseTime(String name, String text) {
        if (text.matches("[1-9]\\d{9}")) {
            throw new Problem(
                    400, name + "=" + text + " looks like seconds or an hour's name; give epoch milliseconds.");
        }
        try {
            // The plus of an offset arrives as a space when the caller did not escape it.
            return text.matches("\\d{1,18}")
                    ? Long.parseLong(text)
                    : OffsetDateTime.parse(text.replace(' ', '+')).toInstant().toEpochMilli();
        } catch (DateTimeParseException | ArithmeticException e) {
            throw new Problem(
                    400,
                    name + " must be epoch milliseconds, or ISO-8601 with a zone such as 2026-01-31T09:00Z, not \""
                            + text + "\".");
        }
    }
}
