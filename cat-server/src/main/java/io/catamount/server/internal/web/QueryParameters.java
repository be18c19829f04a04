package io.catamount.server.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.catamount.analyzers.internal.services.ServiceSelector;
import io.catamount.consumer.trace.AttributeFilter;
import io.catamount.server.internal.web.openapi.Param;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.codec.http.QueryStringEncoder;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A request's query string. Each parameter is taken once; the caller decides what the rest mean. */
public final class QueryParameters {
    private static final int MAX_PARAMETERS = 100;
    private static final long MAX_MILLIS = Instant.parse("9999-01-01T00:00:00Z").toEpochMilli();

    public static final Param DOMAIN =
            Param.text("domain", "The application.").required().example("shop");

    public static final Param ENVIRONMENT = Param.text(
            "environment",
            "Its environment, or (none). An answer with figures is about one: by default the default one.");
    private static final Param NAMESPACE = Param.text("namespace", "Its namespace, or (none).");

    public static final List<Param> LABELS = List.of(ENVIRONMENT, NAMESPACE);

    /** The parameters of {@link #takeService}. */
    public static final List<Param> SERVICE = List.of(DOMAIN, ENVIRONMENT, NAMESPACE);

    /** Those of {@link #takeServices}. */
    public static final List<Param> SERVICES =
            List.of(Param.text("domain", "One application. By default all.").example("shop"), ENVIRONMENT, NAMESPACE);

    /** What a route that calls {@link #takeFilters} says of them, as their names are the caller's own. */
    public static final String FILTERS =
            "where.KEY=VALUE takes only the spans whose value for any key is exactly that, and not.KEY=VALUE only the others."
                    + " An empty value stands for none.";

    private final Map<String, String> values = new LinkedHashMap<>();
    private final Set<String> known = new LinkedHashSet<>();

    public QueryParameters(String uri) {
        Map<String, List<String>> decoded;
        try {
            // A semicolon is common in names, and separates nothing.
            decoded = new QueryStringDecoder(uri, UTF_8, true, MAX_PARAMETERS, true).parameters();
        } catch (IllegalArgumentException e) {
            throw new ProblemException(400, "The query is not properly escaped: " + e.getMessage());
        }
        decoded.forEach((name, given) -> {
            if (given.size() > 1 && !name.equals("by")) {
                throw new ProblemException(400, "The parameter \"" + name + "\" is given " + given.size() + " times.");
            }
            values.put(name, String.join(",", given));
        });
    }

    /** The path, which must be escaped already, and then the parameters as its query. */
    public static String uriOf(String path, Map<String, String> parameters) {
        QueryStringEncoder uri = new QueryStringEncoder(path);
        parameters.forEach(uri::addParam);
        return uri.toString();
    }

    /** An empty value counts as none, as a form sends it. */
    public Optional<String> take(String name) {
        known.add(name);
        return Optional.ofNullable(values.remove(name)).filter(value -> !value.isEmpty());
    }

    public Optional<String> take(Param param) {
        return take(param.name());
    }

    /** The parameter must have a default. Its range, if it has both ends, is enforced. */
    public int takeCount(Param param) {
        int count = takeCount(param.name())
                .orElseGet(() -> (Integer) requireNonNull(param.schema().get("default")));
        if (param.schema().get("minimum") instanceof Integer least
                && param.schema().get("maximum") instanceof Integer most
                && (count < least || count > most)) {
            throw new ProblemException(
                    400, param.name() + " must be from " + least + " to " + most + ", not " + count + ".");
        }
        return count;
    }

    public Optional<String> takeChoice(Param param) {
        List<?> choices = (List<?>) requireNonNull(param.schema().get("enum"));
        return takeChoice(param.name(), choices.toArray(String[]::new));
    }

    /** Those whose names have this prefix, without it. Empty values count. */
    public Map<String, String> takeAll(String prefix) {
        Map<String, String> taken = new TreeMap<>();
        values.forEach((name, value) -> {
            if (name.startsWith(prefix)) {
                taken.put(name.substring(prefix.length()), value);
            }
        });
        values.keySet().removeIf(name -> name.startsWith(prefix));
        return taken;
    }

    /** Items with commas between. */
    public List<String> takeList(String name) {
        return take(name).map(items -> List.of(items.split(" *, *", -1))).orElse(List.of());
    }

    /** Those of {@link #FILTERS}. */
    public List<AttributeFilter> takeFilters() {
        return Stream.of(false, true)
                .flatMap(negated -> takeAll(negated ? "not." : "where.").entrySet().stream()
                        .map(filter -> new AttributeFilter(filter.getKey(), filter.getValue(), negated)))
                .toList();
    }

    /** Milliseconds, which may have a fraction, as microseconds. */
    public Optional<Long> takeMicros(Param param) {
        return take(param).map(String::strip).map(millis -> {
            if (!millis.matches("\\d{1,12}(\\.\\d{1,20})?")) {
                throw new ProblemException(
                        400,
                        param.name() + " must be a number of milliseconds, such as 500 or 0.5, not \"" + millis
                                + "\".");
            }
            return new BigDecimal(millis)
                    .movePointRight(3)
                    .setScale(0, RoundingMode.CEILING)
                    .longValue();
        });
    }

    public String takeDomain() {
        return take("domain")
                .orElseThrow(() ->
                        new ProblemException(400, "The parameter domain is required; /api/v1/domains lists them."));
    }

    public ServiceSelector takeService() {
        return takeLabels(takeDomain());
    }

    /** The domain may be left out. */
    public ServiceSelector takeServices() {
        return takeLabels(take("domain").orElse(""));
    }

    public ServiceSelector takeLabels(String domain) {
        return new ServiceSelector(domain, take(ENVIRONMENT), take(NAMESPACE));
    }

    public Optional<Integer> takeCount(String name) {
        return take(name).map(text -> {
            if (!text.matches("\\d{1,9}")) {
                throw new ProblemException(400, name + " must be a whole number, not \"" + text + "\".");
            }
            return Integer.parseInt(text);
        });
    }

    public Optional<String> takeChoice(String name, String... choices) {
        return take(name).map(text -> {
            if (!List.of(choices).contains(text)) {
                throw new ProblemException(
                        400, name + " must be one of " + String.join(", ", choices) + ", not \"" + text + "\".");
            }
            return text;
        });
    }

    /** The choices are units of time in the singular. */
    public Optional<ChronoUnit> takeUnit(String name, String... choices) {
        return takeChoice(name, choices).map(QueryParameters::unit);
    }

    static ChronoUnit unit(String singular) {
        return ChronoUnit.valueOf(singular.toUpperCase(Locale.ROOT) + "S");
    }

    public Optional<Long> takeTime(String name) {
        return take(name).map(text -> inRange(name, text, parseTime(name, text)));
    }

    /** A month, a day or a time of day on this zone's calendar, or else any time. */
    Optional<Long> takeDate(String name, ZoneId zone) {
        return take(name)
                .map(text -> inRange(
                        name,
                        text,
                        text.matches("\\d{9,}|.*T.*[-+ Z].*") ? parseTime(name, text) : parseDate(name, text, zone)));
    }

    Optional<ZoneId> takeZone(String name) {
        return take(name).map(text -> {
            try {
                ZoneId zone = ZoneId.of(text.replace(' ', '+'));
                if (zone.normalized() instanceof ZoneOffset offset && offset.getTotalSeconds() % 60 != 0) {
                    throw new ProblemException(
                            400, name + " must be an offset of whole minutes, not \"" + text + "\".");
                }
                return zone;
            } catch (DateTimeException e) {
                throw new ProblemException(
                        400,
                        name + " must be a name such as Asia/Shanghai, or an offset such as +05:30, not \"" + text
                                + "\".");
            }
        });
    }

    /** The names that have been asked for so far, for an error message. */
    public String known() {
        return String.join(", ", known);
    }

    /** Refuses any parameter that has not been taken. */
    public void refuseOthers() {
        rest().keySet().stream().findFirst().ifPresent(name -> {
            throw new ProblemException(400, "There is no parameter \"" + name + "\". There are: " + known() + ".");
        });
    }

    /** The same as {@link #rest}, except that a name with this prefix counts even if its value is empty. */
    public Map<String, String> restKeepingEmpty(String prefix) {
        values.entrySet()
                .removeIf(entry -> entry.getValue().isEmpty() && !entry.getKey().startsWith(prefix));
        return values;
    }

    /** All that has not been taken, but for empty values. */
    public Map<String, String> rest() {
        values.values().removeIf(String::isEmpty);
        return values;
    }

    private static long inRange(String name, String text, long millis) {
        if (millis < 0 || millis > MAX_MILLIS) {
            throw new ProblemException(
                    400, name + " must lie between the years 1970 and 9999, and " + text + " does not.");
        }
        return millis;
    }

    private static long parseDate(String name, String text, ZoneId zone) {
        String start = "0000-01-01T00:00";
        try {
            boolean partial = text.matches("\\d{4}-\\d\\d(-\\d\\d(T\\d\\d)?)?");
            return LocalDateTime.parse(partial ? text + start.substring(text.length()) : text)
                    .atZone(zone)
                    .toInstant()
                    .toEpochMilli();
        } catch (DateTimeException | ArithmeticException e) {
            throw new ProblemException(
                    400, name + " must be like 2026-01, 2026-01-31 or 2026-01-31T09, not \"" + text + "\".");
        }
    }

    private static long parseTime(String name, String text) {
        if (text.matches("[1-9]\\d{9}")) {
            throw new ProblemException(
                    400, name + "=" + text + " looks like seconds or an hour's name; give epoch milliseconds.");
        }
        if (text.matches("20\\d\\d(0[1-9]|1[0-2])[0-3]\\d(\\d{4}|\\d{6})?")) {
            throw new ProblemException(
                    400, name + "=" + text + " looks like a date; write it as in 2026-01-31T09:00Z.");
        }
        try {
            // The plus of an offset arrives as a space when the caller did not escape it.
            return text.matches("\\d{1,18}")
                    ? Long.parseLong(text)
                    : OffsetDateTime.parse(text.replace(' ', '+')).toInstant().toEpochMilli();
        } catch (DateTimeParseException | ArithmeticException e) {
            throw new ProblemException(
                    400,
                    name + " must be epoch milliseconds, or ISO-8601 with a zone such as 2026-01-31T09:00Z, not \""
                            + text + "\".");
        }
    }
}
