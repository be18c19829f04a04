package io.catamount.analyzers.internal.diagnosis;

import static java.util.Objects.requireNonNull;

import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.analyzers.internal.sample.SampledRequests;
import io.catamount.analyzers.internal.sample.SpanOperation;
import io.catamount.analyzers.internal.statistics.DurationDistribution;
import io.catamount.analyzers.internal.statistics.TwoSampleStatistics;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the operations whose own calls stopped, began or multiplied. */
final class CallShapes {
    /** A call that is made this often is made always, and any lack of it is news. */
    private static final double ALWAYS = 0.95;

    /** Any other may come and go with the mix of requests, and must fall to this part of its share. */
    private static final double FALLEN = 0.25;

    private static final double LEAST_SHARE = 0.05;
    private static final double LEAST_FACTOR = 2;

    /** What more calls must cost the requests that make them, to be a cause by themselves. */
    private static final double COSTLY = 0.2;

    /** Of one parent span: how often it made a call, and for how long in all. */
    private record Made(int parent, int count, double millis) {}

    private final SampleComparison comparison;
    private final Harm harm;

    CallShapes(SampleComparison comparison, Harm harm) {
        this.comparison = comparison;
        this.harm = harm;
    }

    List<Signal> find() {
        List<Signal> signals = new ArrayList<>();
        for (SpanPair spans : comparison.operations) {
            SpanPair parents =
                    new SpanPair(whole(comparison.earlier, spans.earlier()), whole(comparison.later, spans.later()));
            if (parents.earlier().length > 0 && parents.later().length > 0) {
                signals.addAll(under(parents));
            }
        }
        // One statement may be run more often by every route.
        return List.copyOf(signals.stream()
                .collect(Collectors.toMap(
                        signal -> List.of(signal.kind, requireNonNull(signal.call), signal.minor),
                        signal -> signal,
                        this::merged,
                        LinkedHashMap::new))
                .values());
    }

    private Signal merged(Signal one, Signal other) {
        Signal greater = one.harm >= other.harm ? one : other;
        greater.bad = SpanPair.lastOfEachRequest(
                comparison.later,
                IntStream.concat(IntStream.of(one.bad), IntStream.of(other.bad))
                        .sorted()
                        .toArray());
        greater.harm = one.harm + other.harm;
        return greater;
    }

    private static int[] whole(SampledRequests range, int[] spans) {
        return SpanPair.lastOfEachRequest(
                range,
                IntStream.of(spans).filter(span -> range.selfMillis(span) >= 0).toArray());
    }

    /** One of each kind: the first call to change, as the rest mostly follow from it. */
    private Collection<Signal> under(SpanPair parents) {
        Map<Integer, List<Made>> earlier = callsOf(comparison.earlier, parents.earlier());
        Map<Integer, List<Made>> later = callsOf(comparison.later, parents.later());
        List<Signal> found = new ArrayList<>();
        Stream.concat(earlier.keySet().stream(), later.keySet().stream())
                .distinct()
                .forEach(call -> {
                    Signal signal =
                            test(parents, earlier.getOrDefault(call, List.of()), later.getOrDefault(call, List.of()));
                    if (signal != null) {
                        signal.call = comparison.dictionary.operations().get(call);
                        signal.earlier = parents.earlier();
                        BitSet bad = new BitSet();
                        IntStream.of(signal.bad).forEach(bad::set);
                        signal.good = IntStream.of(parents.later())
                                .filter(span -> !bad.get(span))
                                .toArray();
                        found.add(signal);
                    }
                });
        double ofNewCalls = found.stream()
                .filter(signal -> signal.kind == Evidence.Kind.CALLS_BEGAN)
                .mapToDouble(signal -> signal.harm)
                .sum();
        for (Signal signal : found) {
            double rate =
                    IntStream.of(signal.bad).mapToDouble(comparison.later::rate).sum();
            signal.harm = signal.kind == Evidence.Kind.CALLS_BEGAN ? ofNewCalls : signal.harm;
            signal.minor = switch (signal.kind) {
                // A router that passes other requests on makes other calls, but no more.
                case CALLS_BEGAN ->
                    ofNewCalls < COSTLY * rate
                            || callsEach(comparison.later, signal.bad)
                                    < callsEach(comparison.earlier, parents.earlier()) + 0.5;
                case CALLS_MULTIPLIED -> signal.harm < COSTLY * rate;
                default -> false;
            };
        }
        return found.stream()
                .filter(signal -> signal.kind != Evidence.Kind.CALLS_STOPPED
                        || found.stream().noneMatch(other -> replaces(other, signal)))
                .collect(Collectors.toMap(
                        signal -> signal.kind,
                        signal -> signal,
                        (first, other) ->
                                other.harm > LEAST_FACTOR * first.harm && first.kind != Evidence.Kind.CALLS_BEGAN
                                        ? other
                                        : first,
                        TreeMap::new))
                .values();
    }

    private static double callsEach(SampledRequests range, int[] parents) {
        return IntStream.of(parents)
                .mapToLong(parent -> IntStream.iterate(parent + 1, child -> child < range.end(parent), range::end)
                        .count())
                .average()
                .orElse(0);
    }

    /** A statement that was rewritten, or a method that was renamed, has not stopped. */
    private static boolean replaces(Signal began, Signal stopped) {
        SpanOperation old = requireNonNull(stopped.call);
        SpanOperation fresh = requireNonNull(began.call);
        return began.kind == Evidence.Kind.CALLS_BEGAN
                && old.type().equals(fresh.type())
                && old.qualifier().equals(fresh.qualifier())
                && began.after - began.before > 0.8 * (stopped.before - stopped.after);
    }

    /** By the call's operation, in the order that they are first made. */
    private static Map<Integer, List<Made>> callsOf(SampledRequests range, int[] parents) {
        Map<Integer, List<Made>> calls = new LinkedHashMap<>();
        for (int parent : parents) {
            for (int child = parent + 1; child < range.end(parent); child = range.end(child)) {
                if (range.operation(child).role() != SpanRole.ERROR && !range.isEntry(child)) {
                    List<Made> made = calls.computeIfAbsent(range.operationNumber(child), absent -> new ArrayList<>());
                    Made sofar = !made.isEmpty() && made.get(made.size() - 1).parent == parent
                            ? made.remove(made.size() - 1)
                            : new Made(parent, 0, 0);
                    made.add(new Made(parent, sofar.count + 1, sofar.millis + range.millis(child)));
                }
            }
        }
        return calls;
    }

    private @Nullable Signal test(SpanPair parents, List<Made> earlier, List<Made> later) {
        int m = parents.earlier().length;
        int n = parents.later().length;
        double before = (double) earlier.size() / m;
        double after = (double) later.size() / n;
        Site site = Site.ofName(comparison.later.operation(parents.later()[0]));
        double rate = IntStream.of(parents.later())
                .mapToDouble(comparison.later::rate)
                .sum();
        // An earlier range without one exception counts double, as code mostly does the same thing every time.
        double strength = Math.abs(TwoSampleStatistics.ofShares(
                before * m * (before % 1 == 0 ? 2 : 1), m * (before % 1 == 0 ? 2 : 1), later.size(), n));
        boolean stopped = before >= ALWAYS ? 1 - after >= LEAST_FACTOR * (1 - before) : after <= FALLEN * before;
        if (strength >= comparison.needed()
                && before - after >= LEAST_SHARE
                && stopped
                && doLess(parents, earlier, later)) {
            Set<Integer> making = later.stream().map(Made::parent).collect(Collectors.toSet());
            Signal signal = new Signal(
                    Evidence.Kind.CALLS_STOPPED,
                    site,
                    strength,
                    Harm.CUT_SHORT * (before - after) * rate,
                    before,
                    after);
            signal.bad = IntStream.of(parents.later())
                    .filter(span -> !making.contains(span))
                    .toArray();
            return signal;
        }
        if (strength >= comparison.needed() && after - before >= LEAST_SHARE && before <= FALLEN * after) {
            return costing(
                    Evidence.Kind.CALLS_BEGAN,
                    site,
                    strength,
                    before,
                    after,
                    later,
                    made -> made.millis * (1 - before / after));
        }
        return earlier.isEmpty() || later.isEmpty() ? null : multiplied(site, earlier, later);
    }

    /** A request that leaves out one call and makes more others has taken another course, and was not cut short. */
    private boolean doLess(SpanPair parents, List<Made> earlier, List<Made> later) {
        Set<Integer> making = later.stream().map(Made::parent).collect(Collectors.toSet());
        return IntStream.of(parents.later())
                        .filter(span -> !making.contains(span))
                        .map(span -> comparison.later.end(span) - span)
                        .average()
                        .orElse(0)
                < earlier.stream()
                        .mapToInt(made -> comparison.earlier.end(made.parent) - made.parent)
                        .average()
                        .orElse(0);
    }

    private @Nullable Signal multiplied(Site site, List<Made> earlier, List<Made> later) {
        double before = earlier.stream().mapToInt(Made::count).average().orElseThrow();
        double after = later.stream().mapToInt(Made::count).average().orElseThrow();
        if (after < LEAST_FACTOR * before) {
            return null;
        }
        double strength = TwoSampleStatistics.ofSlowdown(counts(earlier), counts(later));
        List<Made> many = later.stream()
                .filter(made -> made.count >= LEAST_FACTOR * before)
                .toList();
        return strength < comparison.needed()
                ? null
                : costing(
                        Evidence.Kind.CALLS_MULTIPLIED,
                        site,
                        strength,
                        before,
                        after,
                        many,
                        made -> made.millis * (1 - before / made.count));
    }

    private static DurationDistribution counts(List<Made> calls) {
        return DurationDistribution.of(calls.stream().mapToDouble(Made::count).toArray());
    }

    private Signal costing(
            Evidence.Kind kind,
            Site site,
            double strength,
            double before,
            double after,
            List<Made> bad,
            ToDoubleFunction<Made> addedMillis) {
        double total = bad.stream()
                .mapToDouble(made -> comparison.later.rate(made.parent)
                        * harm.ofDelay(comparison.later, made.parent, addedMillis.applyAsDouble(made)))
                .sum();
        Signal signal = new Signal(kind, site, strength, total, before, after);
        signal.bad = bad.stream().mapToInt(Made::parent).toArray();

        return signal;
    }
}
