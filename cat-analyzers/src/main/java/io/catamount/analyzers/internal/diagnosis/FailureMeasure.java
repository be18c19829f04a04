package io.catamount.analyzers.internal.diagnosis;

import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.analyzers.internal.sample.SampledRequests;
import io.catamount.analyzers.internal.statistics.TwoSampleStatistics;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tests whether more failures begin at a site, or an exception is logged more often. A failure that a child has too began there. */
final class FailureMeasure implements SiteSearch.SiteMeasure {
    /** A call that failed this often in health is expected to, and does not excuse its parent. */
    private static final double USUALLY = 0.3;

    private static final Set<String> NO_SUCH_PAGE = Set.of("404", "405");

    private final SampleComparison comparison;
    private final BitSet usuallyFails = new BitSet();
    private final BitSet hasSucceeded = new BitSet();

    FailureMeasure(SampleComparison comparison) {
        this.comparison = comparison;
        for (int operation = 0; operation < comparison.operations.size(); operation++) {
            int[] spans = comparison.operations.get(operation).earlier();
            hasSucceeded.set(operation, IntStream.of(spans).anyMatch(span -> !comparison.earlier.failed(span)));
            usuallyFails.set(
                    operation,
                    IntStream.of(spans).filter(comparison.earlier::failed).count() > USUALLY * spans.length);
        }
    }

    @Override
    public @Nullable Signal test(Site site, SpanPair spans) {
        if (site.isException()) {
            return testException(site, spans);
        }
        int[] earlier = worstOfEachRequest(comparison.earlier, spans.earlier());
        int[] later = worstOfEachRequest(comparison.later, spans.later());
        int[] bad = IntStream.of(later)
                .filter(span -> begins(comparison.later, span))
                .toArray();
        long before = IntStream.of(earlier)
                .filter(span -> begins(comparison.earlier, span))
                .count();
        Signal signal = signal(
                Evidence.Kind.FAILURES,
                site,
                before,
                earlier.length,
                bad,
                later.length,
                span -> Harm.ofFailure(comparison.later, span));
        if (signal != null) {
            signal.good = IntStream.of(later)
                    .filter(span -> !comparison.later.failed(span))
                    .toArray();
        }
        return signal;
    }

    @Override
    public double rise(SpanPair spans) {
        return shareIn(comparison.later, spans.later()) - shareIn(comparison.earlier, spans.earlier());
    }

    private double shareIn(SampledRequests range, int[] spans) {
        return IntStream.of(worstOfEachRequest(range, spans))
                .mapToDouble(span -> begins(range, span) ? 1 : 0)
                .average()
                .orElse(Double.NaN);
    }

    private @Nullable Signal testException(Site site, SpanPair spans) {
        SpanPair entries = comparison.entries.get(site.domain());
        if (entries == null) {
            return null;
        }
        int[] bad = SpanPair.lastOfEachRequest(comparison.later, spans.later());
        int before = SpanPair.lastOfEachRequest(comparison.earlier, spans.earlier()).length;
        int[] later = SpanPair.lastOfEachRequest(comparison.later, entries.later());
        int earlier = SpanPair.lastOfEachRequest(comparison.earlier, entries.earlier()).length;
        Signal signal = signal(
                Evidence.Kind.EXCEPTIONS,
                site,
                before,
                Math.max(before, earlier),
                bad,
                Math.max(bad.length, later.length),
                span -> Harm.LOGGED_EXCEPTION);
        if (signal != null) {
            BitSet throwing = new BitSet();
            IntStream.of(bad).map(comparison.later::front).forEach(throwing::set);
            signal.good = IntStream.of(later)
                    .filter(span -> !throwing.get(comparison.later.front(span)))
                    .toArray();
        }
        return signal;
    }

    private @Nullable Signal signal(
            Evidence.Kind kind,
            Site site,
            long hitsBefore,
            int ofBefore,
            int[] bad,
            int ofAfter,
            IntToDoubleFunction harm) {
        double strength = TwoSampleStatistics.ofFailures((double) hitsBefore, ofBefore, bad.length, ofAfter);
        if (strength < comparison.needed()) {
            return null;
        }
        double before = (double) hitsBefore / ofBefore;
        double after = (double) bad.length / ofAfter;
        double ofAll = IntStream.of(bad)
                .mapToDouble(span -> harm.applyAsDouble(span) * comparison.later.rate(span))
                .sum();
        Signal signal = new Signal(kind, site, strength, ofAll * (1 - before / after), before, after);
        signal.bad = bad;
        return signal;
    }

    private int[] worstOfEachRequest(SampledRequests range, int[] spans) {
        int[] worst = new int[spans.length];
        int count = 0;
        for (int span : spans) {
            if (comparison.isCutOff(range, span)) {
                continue;
            }
            if (count == 0 || range.front(worst[count - 1]) != range.front(span)) {
                worst[count++] = span;
            } else if (begins(range, span)) {
                worst[count - 1] = span;
            }
        }
        return Arrays.copyOf(worst, count);
    }

    private boolean begins(SampledRequests range, int span) {
        // A stranger who asks for a page that never was is no failure of the service.
        if (!range.failed(span)
                || (range.front(span) == span
                        && NO_SUCH_PAGE.contains(range.status(span))
                        && !hasSucceeded.get(range.operationNumber(span)))) {
            return false;
        }
        for (int child = span + 1; child < range.end(span); child = range.end(child)) {
            if (range.failed(child)
                    && range.operation(child).role() != SpanRole.ERROR
                    && !usuallyFails.get(range.operationNumber(child))) {
                return false;
            }
        }
        return true;
    }
}
