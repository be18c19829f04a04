package io.catamount.server.internal.jaeger;

import io.catamount.analyzers.internal.caveats.AnswerCaveats;
import io.catamount.analyzers.internal.caveats.Completeness;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.log.UnreachableException;
import io.catamount.consumer.internal.trace.TraceIdParser;
import io.catamount.consumer.internal.trace.TraceReader;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.trace.SearchPage;
import io.catamount.consumer.trace.SearchPosition;
import io.catamount.consumer.trace.TraceQuery;
import io.catamount.server.internal.jaeger.JaegerAnswer.Fault;
import io.catamount.server.internal.web.ProblemException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Finds the traces of one answer, within limits on its size and its work. For one request. */
final class JaegerTraceFinder {
    private static final long MAX_CHARS = 2L * JaegerTraceWriter.MAX_CHARS;
    private static final int MAX_READS = 5_000;
    private static final Duration BUDGET = Duration.ofSeconds(10);

    private final TraceReader traces;
    private final LongFunction<NameRules> rules;
    private final ServiceReports reports;
    private final Clock clock;
    private final JaegerNames names;
    private final long startNanos;
    private final Map<String, JaegerTrace> found = new LinkedHashMap<>();
    private final List<Fault> errors = new ArrayList<>();
    private final Set<Caveat> caveats = new LinkedHashSet<>();
    private long chars;
    private int reads;

    record Found(JaegerAnswer<JaegerTrace> answer, Completeness completeness) {}

    JaegerTraceFinder(TraceReader traces, LongFunction<NameRules> rules, ServiceReports reports, Clock clock) {
        this.traces = traces;
        this.rules = rules;
        this.reports = reports;
        this.clock = clock;
        names = new JaegerNames(reports.services());
        startNanos = clock.nanos();
    }

    /** Takes an id in any form that the trace API does, and one from which Jaeger's clients have dropped the leading zeros. */
    Optional<JaegerTrace> read(String pasted) {
        String id = TraceIdParser.idIn(pasted).orElse(pasted);
        reads++;
        try {
            Optional<JaegerTrace> trace =
                    traces.read(id, stitched -> new JaegerTraceWriter(stitched, names, rules).write());
            return trace.isEmpty() && id.matches("\\p{XDigit}{1,31}") ? read("0".repeat(32 - id.length()) + id) : trace;
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    Found byIds(List<String> ids) {
        for (String id : ids) {
            if (mustStop()) {
                break;
            }
            read(id).ifPresentOrElse(
                            this::keep,
                            () -> errors.add(new Fault(Optional.empty(), "trace not found", Optional.of(id))));
        }
        return found(Completeness.of(List.copyOf(caveats)));
    }

    /** The log nominates trees, the last received first, and each is judged by its trace as the answer would have it. */
    Found search(JaegerQuery query, AnswerCaveats answerCaveats) {
        List<TraceQuery> searches = withPast(query.nominating(names.keyOf(query.service()), clock.millis()));
        Set<List<String>> judged = new HashSet<>();
        SearchPosition next = null;
        do {
            SearchPage page = pageOf(searches, next);
            caveats.addAll(page.caveats());
            for (SearchPage.Hit hit : page.hits()) {
                if (found.size() == query.limit() || mustStop()) {
                    break;
                }
                String domain = hit.origin().domain();
                if (!found.containsKey(hit.id()) && judged.add(List.of(hit.id(), domain))) {
                    read(hit.id())
                            .filter(trace -> trace.cut() || query.matches(trace, ServiceKey.parse(domain)))
                            .ifPresent(this::keep);
                }
            }
            next = page.next();
        } while (next != null && found.size() < query.limit() && !mustStop());
        return found(answerCaveats.ofTraceSearch(
                searches.get(0), new SearchPage(List.of(), null, false, List.copyOf(caveats))));
    }

    /** Adds the searches of what the service sent before it named its environment or its namespace. */
    private List<TraceQuery> withPast(List<TraceQuery> searches) {
        ServiceKey key = ServiceKey.parse(searches.get(0).domain());
        List<TraceQuery> all = new ArrayList<>(searches);
        for (ServiceKey earlier : names.services.predecessorsOf(key)) {
            long until = reports.firstMillis(key);
            searches.stream()
                    .filter(search -> search.fromMillis() < until)
                    .forEach(search -> all.add(search.in(earlier.toString(), Math.min(search.toMillis(), until))));
        }
        return all;
    }

    private SearchPage pageOf(List<TraceQuery> searches, @Nullable SearchPosition after) {
        try {
            return traces.searchAll(searches.stream()
                    .map(search -> search.page(search.limit(), after))
                    .toList());
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private void keep(JaegerTrace trace) {
        if (found.putIfAbsent(trace.traceID(), trace) == null) {
            chars += trace.chars();
        }
    }

    /** Call it only when there is more to do, as it notes that the answer is short. */
    private boolean mustStop() {
        if (chars > MAX_CHARS) {
            caveats.add(new Caveat(
                    Caveat.Reason.CAPPED,
                    "The answer is over " + (MAX_CHARS >> 20) + " MB, and further traces are left out."));
            return true;
        }
        if (reads >= MAX_READS || clock.nanos() - startNanos > BUDGET.toNanos()) {
            caveats.add(new Caveat(
                    Caveat.Reason.OUT_OF_TIME,
                    "The search stopped at its limit of " + MAX_READS + " traces read or " + BUDGET.toSeconds()
                            + " s, and there may be more. Name an operation, or take a shorter range."));
            return true;
        }
        return false;
    }

    private Found found(Completeness completeness) {
        completeness.reasons().forEach(reason -> errors.add(Fault.of(reason.message())));
        return new Found(JaegerAnswer.of(List.copyOf(found.values()), errors), completeness);
    }

    private static ProblemException unreadable(IOException cause) {
        return new ProblemException(
                cause instanceof UnreachableException ? 503 : 500,
                "The traces could not be read: " + cause.getMessage());
    }
}
