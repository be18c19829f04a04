package io.catamount.analyzers.internal.sample;

import io.catamount.analyzers.internal.statistics.KeyValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.Collectors;

/**
 * The trees of one range, within a budget of heap. A service at level n keeps the traces whose hash begins with n zeros, and the
 * service with the most bytes goes up a level first. So a quiet service keeps all its trees, and whatever a busy one keeps is whole,
 * on whichever thread or server its other trees were read. For one thread.
 */
public final class TraceSample {
    private static final int MAX_LEVEL = 40;

    /** A sample as it passes between threads and servers. */
    public record Part(
            List<SpanOperation> operations,
            List<KeyValue> attributes,
            List<SampleDictionary.Source> sources,
            Map<Integer, SampleDictionary.Thrown> thrown,
            Map<String, Integer> levels,
            List<SampledTree> trees) {}

    final SampleDictionary dictionary;
    final List<SampledTree> trees = new ArrayList<>();
    private final Map<String, Integer> levels = new HashMap<>();
    private final long maxBytes;
    private long bytes;

    public TraceSample(SampleDictionary dictionary, long maxBytes) {
        this.dictionary = dictionary;
        this.maxBytes = maxBytes;
    }

    int levelOf(String domain) {
        return levels.getOrDefault(domain, 0);
    }

    boolean keeps(String domain, long traceHash) {
        return Long.numberOfLeadingZeros(traceHash) >= levelOf(domain);
    }

    void add(SampledTree tree) {
        trees.add(tree);
        bytes += tree.heapBytes();
        if (bytes > maxBytes) {
            raiseLevels();
            dropUnkept();
        }
    }

    private void raiseLevels() {
        Map<String, Long> byDomain = trees.stream()
                .collect(Collectors.groupingBy(this::domainOf, Collectors.summingLong(SampledTree::heapBytes)));
        PriorityQueue<Map.Entry<String, Long>> largest = new PriorityQueue<>(
                Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()));
        largest.addAll(byDomain.entrySet());
        for (long excess = bytes - maxBytes * 3 / 4; excess > 0 && !largest.isEmpty(); ) {
            Map.Entry<String, Long> domain = largest.remove();
            excess -= domain.getValue() / 2;
            if (levels.merge(domain.getKey(), 1, Integer::sum) < MAX_LEVEL) {
                largest.add(Map.entry(domain.getKey(), domain.getValue() / 2));
            }
        }
    }

    private void dropUnkept() {
        trees.removeIf(tree -> !keeps(domainOf(tree), tree.traceHash()));
        bytes = trees.stream().mapToLong(SampledTree::heapBytes).sum();
    }

    private String domainOf(SampledTree tree) {
        return dictionary.sources().get(tree.source()).domain();
    }

    /** About how many trees were read for it, before any was thinned out. */
    public double treesRead() {
        return trees.stream()
                .mapToDouble(tree -> Math.scalb(1.0, levelOf(domainOf(tree))))
                .sum();
    }

    Part toPart() {
        return new Part(
                dictionary.operations(),
                dictionary.attributes(),
                dictionary.sources(),
                dictionary.thrown,
                levels,
                trees);
    }

    /** Takes over the part's trees, and renumbers them in place. */
    public void merge(Part part) {
        part.levels.forEach((domain, level) -> levels.merge(domain, level, Math::max));
        dropUnkept();
        int[] operations =
                part.operations.stream().mapToInt(dictionary::numberOf).toArray();
        part.sources.stream()
                .flatMap(source -> source.attributes().stream())
                .filter(old -> old != SampledTree.NONE)
                .forEach(old -> dictionary.numberOfProcess(part.attributes.get(old)));
        int[] attributes = part.attributes.stream()
                .mapToInt(one -> one.key().equals(SampleDictionary.STATUS)
                        ? dictionary.numberOfStatus(one.value())
                        : dictionary.numberOf(one))
                .toArray();
        int[] sources = part.sources.stream()
                .map(source -> new SampleDictionary.Source(
                        source.domain(),
                        source.attributes().stream()
                                .map(old -> renumber(attributes, old))
                                .toList()))
                .mapToInt(dictionary::numberOf)
                .toArray();
        part.thrown.forEach((operation, thrown) -> dictionary.thrown.put(operations[operation], thrown));
        for (SampledTree tree : part.trees) {
            if (keeps(part.sources.get(tree.source()).domain(), tree.traceHash())) {
                int[] spans = tree.spans();
                for (int at = 0; at < spans.length; at += SampledTree.FIELDS) {
                    spans[at + SampledTree.OPERATION] = operations[spans[at + SampledTree.OPERATION]];
                    spans[at + SampledTree.STATUS] = renumber(attributes, spans[at + SampledTree.STATUS]);
                    spans[at + SampledTree.PEER_HOST] = renumber(attributes, spans[at + SampledTree.PEER_HOST]);
                }
                Arrays.setAll(tree.attributes(), place -> renumber(attributes, tree.attributes()[place]));
                add(tree.withSource(sources[tree.source()]));
            }
        }
    }

    private static int renumber(int[] numbers, int old) {
        return old == SampledTree.NONE ? old : numbers[old];
    }
}
