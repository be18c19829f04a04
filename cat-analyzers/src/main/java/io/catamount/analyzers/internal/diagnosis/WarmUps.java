package io.catamount.analyzers.internal.diagnosis;

import io.catamount.analyzers.internal.sample.SampledRequests;
import java.util.BitSet;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds the first spans of the processes that have started lately. A process is slow at first, and that passes. */
final class WarmUps {
    private static final long WARM_UP_MILLIS = 120_000;

    /** Until a process has run for this long, its first minutes are all that is known of it. */
    private static final long KNOWN_MILLIS = 180_000;

    private WarmUps() {}

    static BitSet in(SampledRequests later, SampledRequests earlier) {
        Set<Integer> old =
                IntStream.range(0, earlier.size()).mapToObj(earlier::source).collect(Collectors.toSet());
        Map<Integer, LongSummaryStatistics> lives = IntStream.range(0, later.size())
                .filter(span -> !old.contains(later.source(span)))
                .boxed()
                .collect(Collectors.groupingBy(later::source, Collectors.summarizingLong(later::startMillis)));
        BitSet warming = new BitSet();
        for (int span = 0; span < later.size() && !lives.isEmpty(); span++) {
            LongSummaryStatistics life = lives.get(later.source(span));
            warming.set(
                    span,
                    life != null
                            && life.getMax() - life.getMin() >= KNOWN_MILLIS
                            && later.startMillis(span) < life.getMin() + WARM_UP_MILLIS);
        }
        return warming;
    }
}
