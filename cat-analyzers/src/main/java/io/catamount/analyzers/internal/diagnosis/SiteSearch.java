package io.catamount.analyzers.internal.diagnosis;

import io.catamount.analyzers.internal.sample.SampleDictionary;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the sites at which one measure got worse. A span is in several sites, and a change shows in each. The site that fits it best
 * has the most evidence, so that one is taken, and the others are tested again without its spans. For one use.
 */
final class SiteSearch {
    /** One measure. */
    interface SiteMeasure {
        /** Null if nothing got worse. */
        @Nullable
        Signal test(Site site, SpanPair spans);

        /** By how much the measure rose for each call, whether or not that is more than chance. */
        double rise(SpanPair spans);
    }

    private record Candidate(Signal signal, SpanPair spans) {}

    /** Of sites with the same spans, a name says more than its peer, and a version more than its only host. */
    private static final Comparator<Candidate> BEST_FIRST = Comparator.comparing(
            Candidate::signal,
            Comparator.comparingDouble((Signal signal) -> -signal.strength)
                    .thenComparing(signal -> signal.site.name() == null)
                    .thenComparing(signal -> signal.site.process() != null
                            && signal.site.process().key().equals(SampleDictionary.HOST)));

    final List<Signal> signals = new ArrayList<>();

    SiteSearch(SampleComparison comparison, SiteMeasure test) {
        Queue<Candidate> candidates = new PriorityQueue<>(BEST_FIRST);
        comparison.sites.forEach((site, spans) -> Optional.ofNullable(test.test(site, spans))
                .filter(signal -> site.process() == null || comparison.processes.standsOut(site, test))
                .ifPresent(signal -> candidates.add(new Candidate(signal, spans))));
        BitSet takenEarlier = new BitSet();
        BitSet takenLater = new BitSet();
        while (!candidates.isEmpty()) {
            Candidate best = candidates.remove();
            Signal signal = best.signal;
            SpanPair rest =
                    new SpanPair(without(best.spans.earlier(), takenEarlier), without(best.spans.later(), takenLater));
            if (rest.later().length < best.spans.later().length) {
                Optional.ofNullable(test.test(signal.site, rest))
                        .ifPresent(weaker -> candidates.add(new Candidate(weaker, rest)));
                continue;
            }
            signal.earlier = rest.earlier();
            signal.peer = signal.site.process() == null ? commonPeer(comparison, signal.bad) : null;
            signals.add(signal);
            // The rest of a service is still held against all its past.
            IntStream.of(signal.site.process() == null ? rest.earlier() : new int[0])
                    .forEach(takenEarlier::set);
            IntStream.of(rest.later()).forEach(takenLater::set);
        }
    }

    private static int[] without(int[] spans, BitSet taken) {
        return IntStream.of(spans).filter(span -> !taken.get(span)).toArray();
    }

    private static @Nullable Party commonPeer(SampleComparison comparison, int[] spans) {
        return IntStream.of(spans)
                .boxed()
                .flatMap(span -> Stream.ofNullable(comparison.peerOf(comparison.later, span)))
                .collect(Collectors.groupingBy(peer -> peer, Collectors.counting()))
                .entrySet()
                .stream()
                .filter(peer -> peer.getValue() > 0.8 * spans.length)
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(null);
    }
}
