package io.catamount.analyzers.internal.diagnosis;

import static java.util.Objects.requireNonNull;

import io.catamount.analyzers.internal.sample.SampledRequests;
import io.catamount.analyzers.internal.statistics.DurationDistribution;
import io.catamount.analyzers.internal.statistics.TwoSampleStatistics;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tests whether a site's self time grew. A span that only wraps a slow call has none of that call's time. Each request is one
 * observation: its self time at the site, over what is usual for the operations that it ran there.
 */
final class SelfTimeMeasure implements SiteSearch.SiteMeasure {
    /** Starts are known to the millisecond, so less than this is noise. */
    private static final double GRAIN_MILLIS = 1;

    private static final double TELLING = 1.3;
    private static final int FEW_CALLS = 20;
    private static final double FAR_SLOWER = 10;

    /** One request's spans at the site. */
    private static final class Visit {
        int calls;
        double millis;
        double typicalMillis = GRAIN_MILLIS;
        double addedMillis;
        int worst;
        double worstAddedMillis = Double.NEGATIVE_INFINITY;

        double millisEach() {
            return millis / calls;
        }

        double ratio() {
            return (millis + GRAIN_MILLIS) / typicalMillis;
        }
    }

    private final SampleComparison comparison;
    private final Harm harm;
    private final BitSet warming;
    private final Map<String, DurationDistribution> waysFrom = new HashMap<>();

    /** By operation, the earlier range's median. Not a number unless both ranges have the operation. */
    private final double[] usualMillis;

    /** The median of both ranges together, which favours neither in a test. */
    private final double[] typicalMillis;

    private final double drift;

    SelfTimeMeasure(SampleComparison comparison, Harm harm) {
        this.comparison = comparison;
        this.harm = harm;
        warming = WarmUps.in(comparison.later, comparison.earlier);
        usualMillis = new double[comparison.operations.size()];
        typicalMillis = new double[usualMillis.length];
        FleetDrift fleet = new FleetDrift();
        for (int operation = 0; operation < usualMillis.length; operation++) {
            double[] earlier = selfTimes(
                    comparison.earlier, comparison.operations.get(operation).earlier());
            double[] later = selfTimes(
                    comparison.later, comparison.operations.get(operation).later());
            usualMillis[operation] = later.length == 0 ? Double.NaN : median(DoubleStream.of(earlier));
            typicalMillis[operation] = median(DoubleStream.concat(DoubleStream.of(earlier), DoubleStream.of(later)));
            if (Math.min(earlier.length, later.length) >= FEW_CALLS && usualMillis[operation] > GRAIN_MILLIS) {
                fleet.add(
                        comparison.dictionary.operations().get(operation).domain(),
                        usualMillis[operation],
                        median(DoubleStream.of(later)));
            }
        }
        drift = fleet.factor();
    }

    private double[] selfTimes(SampledRequests range, int[] spans) {
        return IntStream.of(spans)
                .filter(span -> isKnown(range, span))
                .mapToDouble(range::selfMillis)
                .toArray();
    }

    private boolean isKnown(SampledRequests range, int span) {
        return range.selfMillis(span) >= 0
                && !(warming.get(span) && range.equals(comparison.later))
                && !(comparison.isTraced(range, span) && range.answer(span) == SampledRequests.NONE);
    }

    private static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return sorted.length == 0 ? Double.NaN : sorted[sorted.length / 2];
    }

    @Override
    public @Nullable Signal test(Site site, SpanPair spans) {
        List<Visit> earlier = site.isException() ? List.of() : visits(comparison.earlier, spans.earlier());
        List<Visit> later = visits(comparison.later, spans.later());
        if (earlier.isEmpty() || later.isEmpty()) {
            return null;
        }
        double scale = median(earlier.stream().mapToDouble(visit -> visit.typicalMillis));
        DurationDistribution before = distribution(earlier, visit -> visit.ratio() * scale);
        DurationDistribution after = distribution(later, visit -> visit.ratio() * scale / drift);
        double strength =
                Math.max(TwoSampleStatistics.ofSlowdown(before, after), againstOtherCalls(site, earlier, later));
        if (strength < comparison.needed()) {
            return null;
        }
        double slowFrom =
                before.total() < FEW_CALLS ? before.quantile(0.5) : TwoSampleStatistics.slowFrom(before, after);
        Map<Boolean, List<Visit>> bySlowness =
                later.stream().collect(Collectors.partitioningBy(visit -> visit.ratio() * scale / drift > slowFrom));
        int[] bad = worstSpans(requireNonNull(bySlowness.get(true)));
        double added = meanHarm(comparison.later, later) - meanHarm(comparison.earlier, earlier);
        if (bad.length == 0 || added * later.size() < Harm.LEAST * bad.length) {
            return null;
        }
        boolean onTheWay = comparison.isTraced(comparison.later, bad[0]);
        boolean byCall = site.name() != null || site.peer() != null;
        ToDoubleFunction<Visit> shown = visit -> byCall ? visit.millisEach() : visit.millis;
        DurationDistribution shownBefore = distribution(earlier, shown);
        DurationDistribution shownAfter = distribution(later, shown);
        // Where only a few calls are slow, the means would say that little has changed.
        double tail = shownAfter.cappedMean() >= TELLING * shownBefore.cappedMean()
                ? 0
                : Collections.max(
                        TwoSampleStatistics.TAILS,
                        Comparator.comparingDouble(
                                share -> shownAfter.quantile(share) / (shownBefore.quantile(share) + GRAIN_MILLIS)));
        Signal signal = new Signal(
                site.isWait()
                        ? Evidence.Kind.QUEUE_WAIT
                        : onTheWay ? Evidence.Kind.SLOWER_ON_THE_WAY : Evidence.Kind.SLOWER,
                site,
                strength,
                added
                        * later.stream()
                                .mapToDouble(visit -> comparison.later.rate(visit.worst))
                                .sum(),
                tail == 0 ? shownBefore.cappedMean() : shownBefore.quantile(tail),
                tail == 0 ? shownAfter.cappedMean() : shownAfter.quantile(tail));
        signal.tail = tail;
        signal.bad = bad;
        signal.good = worstSpans(requireNonNull(bySlowness.get(false)));
        return signal;
    }

    /** The way to one service takes about as long as that to another. So a rare call borrows its caller's others, if it was like them. */
    private double againstOtherCalls(Site site, List<Visit> earlier, List<Visit> later) {
        if (earlier.size() >= FEW_CALLS || !comparison.isTraced(comparison.earlier, earlier.get(0).worst)) {
            return 0;
        }
        DurationDistribution all = waysFrom.computeIfAbsent(
                site.domain(),
                domain -> DurationDistribution.of(comparison.sites.entrySet().stream()
                        .filter(other -> other.getKey().domain().equals(domain)
                                && other.getKey().peer() != null)
                        .flatMap(other ->
                                visits(comparison.earlier, other.getValue().earlier()).stream())
                        .filter(visit -> comparison.isTraced(comparison.earlier, visit.worst))
                        .mapToDouble(Visit::millisEach)
                        .toArray()));
        DurationDistribution after = distribution(later, Visit::millisEach);
        double own = distribution(earlier, Visit::millisEach).quantile(0.5);
        return own <= all.quantile(0.9) && after.quantile(0.5) > FAR_SLOWER * (all.quantile(0.9) + GRAIN_MILLIS)
                ? TwoSampleStatistics.ofSlowdown(all, after)
                : 0;
    }

    @Override
    public double rise(SpanPair spans) {
        double[] earlier = selfTimes(comparison.earlier, spans.earlier());
        double[] later = selfTimes(comparison.later, spans.later());
        return earlier.length == 0 || later.length == 0
                ? Double.NaN
                : DurationDistribution.of(later).cappedMean()
                        - DurationDistribution.of(earlier).cappedMean();
    }

    private List<Visit> visits(SampledRequests range, int[] spans) {
        List<Visit> visits = new ArrayList<>();
        for (int span : spans) {
            int operation = range.operationNumber(span);
            if (Double.isNaN(usualMillis[operation]) || !isKnown(range, span)) {
                continue;
            }
            if (visits.isEmpty() || range.front(visits.get(visits.size() - 1).worst) != range.front(span)) {
                visits.add(new Visit());
            }
            Visit visit = visits.get(visits.size() - 1);
            double added = range.selfMillis(span) - usualMillis[operation];
            visit.calls++;
            visit.millis += range.selfMillis(span);
            visit.typicalMillis += typicalMillis[operation];
            visit.addedMillis += added;
            if (added > visit.worstAddedMillis) {
                visit.worstAddedMillis = added;
                visit.worst = span;
            }
        }
        return visits;
    }

    private double meanHarm(SampledRequests range, List<Visit> visits) {
        return visits.stream()
                        .mapToDouble(visit -> harm.ofDelay(range, visit.worst, visit.addedMillis))
                        .sum()
                / visits.size();
    }

    private static DurationDistribution distribution(List<Visit> visits, ToDoubleFunction<Visit> millis) {
        return DurationDistribution.of(visits.stream().mapToDouble(millis).toArray());
    }

    private static int[] worstSpans(List<Visit> visits) {
        return visits.stream().mapToInt(visit -> visit.worst).toArray();
    }
}
