package io.catamount.server.internal.jaeger;

import static java.util.Objects.requireNonNull;

import io.catamount.common.internal.HttpCodes;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.internal.scan.SpanColumn;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.trace.AttributeFilter;
import io.catamount.consumer.trace.TraceQuery;
import io.catamount.server.internal.jaeger.JaegerTrace.JaegerProcess;
import io.catamount.server.internal.jaeger.JaegerTrace.JaegerSpan;
import io.catamount.server.internal.web.ProblemException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A search as Jaeger means it: one span of the service meets every condition. Both ends of each range are included. */
record JaegerQuery(
        String service,
        Optional<String> operation,
        Map<String, String> tags,
        long minMicros,
        long maxMicros,
        long startMicros,
        long endMicros,
        int limit) {
    static final int DEFAULT_LIMIT = 100;
    private static final long DEFAULT_LOOKBACK_MICROS = Duration.ofDays(2).toMillis() * 1_000;

    /** Reports refuse a longer range, and no trace is kept for so long. */
    static final long LONGEST_MILLIS = Duration.ofDays(3_650).toMillis();

    private static final Set<String> DERIVED_TAGS =
            Set.of(JaegerConventions.KIND, JaegerConventions.ERROR, JaegerConventions.STATUS_CODE);

    /** True of every span. With any filter, a search asks its duration of any span and not only of the root. */
    private static final AttributeFilter HAS_A_TYPE = new AttributeFilter("type", "", true);

    static JaegerQuery of(JaegerParameters given, long nowMillis) {
        Optional<Long> end = given.number("end");
        long lookback = given.text("lookback").equals(Optional.of("custom"))
                ? DEFAULT_LOOKBACK_MICROS
                : given.durationMicros("lookback").orElse(DEFAULT_LOOKBACK_MICROS);
        JaegerQuery query = new JaegerQuery(
                given.service(),
                given.text("operation"),
                given.tags(),
                given.durationMicros("minDuration").orElse(0L),
                given.durationMicros("maxDuration").filter(micros -> micros > 0).orElse(Long.MAX_VALUE),
                given.number("start").orElse(Math.max(0, end.orElse(nowMillis * 1_000) - lookback)),
                end.orElse(Resolution.MINUTE.ceil(nowMillis + 1) * 1_000),
                (int) Math.min(
                        Integer.MAX_VALUE,
                        given.number("limit").filter(limit -> limit > 0).orElse((long) DEFAULT_LIMIT)));
        if (query.maxMicros < query.minMicros) {
            throw new ProblemException(400, "'maxDuration' should be greater than 'minDuration'");
        }
        if (query.endMicros < query.startMicros) {
            throw new ProblemException(400, "'end' is before 'start'. Both are epoch microseconds.");
        }
        return query;
    }

    /** Searches of the log that find all that {@link #matches}, and perhaps more. */
    List<TraceQuery> nominating(ServiceKey key, long nowMillis) {
        List<AttributeFilter> filters = new ArrayList<>(List.of(HAS_A_TYPE));
        tags.forEach((tag, value) -> filterKeyOf(tag)
                .filter(known -> !value.isEmpty())
                .ifPresent(known -> filters.add(new AttributeFilter(known, value, false))));
        boolean failed = "true".equals(tags.get(JaegerConventions.ERROR))
                || "ERROR".equals(tags.get(JaegerConventions.STATUS_CODE));
        // The log goes by when a span's tree began, which is a little earlier.
        long from = Resolution.MINUTE.floor(
                Math.max(startMicros / 1_000 - Resolution.MINUTE.millis(), nowMillis - LONGEST_MILLIS));
        long to = Math.max(from + 1, Math.min(endMicros / 1_000 + 1, nowMillis + Resolution.DAY.millis()));
        return storedNames().stream()
                .map(name -> new TraceQuery(
                        key.toString(),
                        from,
                        to,
                        null,
                        tags.get(JaegerConventions.OWN + "type"),
                        name.orElse(null),
                        failed ? true : null,
                        minMicros,
                        null,
                        Math.min(TraceQuery.MAX_LIMIT, Math.max(DEFAULT_LIMIT, limit)),
                        null,
                        filters))
                .toList();
    }

    /** The operation {@code GET /pay} may be stored under that name, or as {@code /pay}. */
    private List<Optional<String>> storedNames() {
        String[] words = operation.orElse("").split(" ", 2);
        return words.length == 2 && HttpCodes.isMethod(words[0]) && words[1].startsWith("/")
                ? List.of(operation, Optional.of(words[1]))
                : List.of(operation);
    }

    /** Empty for a tag that the log cannot filter by. To the log, an attribute named like a built-in key is that key. */
    private static Optional<String> filterKeyOf(String tag) {
        if (tag.startsWith(JaegerConventions.OWN)) {
            return Optional.of(tag.substring(JaegerConventions.OWN.length()))
                    .filter(SpanColumn.BUILT_IN_KEYS::contains);
        }
        return Optional.of(tag)
                .filter(key ->
                        !key.isEmpty() && !DERIVED_TAGS.contains(key) && !SpanColumn.BUILT_IN_KEYS.contains(key));
    }

    boolean matches(JaegerTrace trace, ServiceKey key) {
        return trace.spans().stream().anyMatch(span -> {
            JaegerProcess process = requireNonNull(trace.processes().get(span.processID()));
            return process.key().equals(key) && matches(span, process);
        });
    }

    private boolean matches(JaegerSpan span, JaegerProcess process) {
        // A start is kept to the millisecond.
        return span.startTime() >= startMicros - startMicros % 1_000
                && span.startTime() <= endMicros
                && span.duration() >= minMicros
                && span.duration() <= maxMicros
                && operation
                        .map(name -> name.equals(span.operationName()) || name.equals(span.foldedName()))
                        .orElse(true)
                && tags.entrySet().stream()
                        .allMatch(wanted -> Stream.concat(span.tags().stream(), process.tags().stream())
                                .anyMatch(tag -> tag.key().equals(wanted.getKey())
                                        && tag.value().toString().equals(wanted.getValue())));
    }
}
