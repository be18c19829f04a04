package io.catamount.analyzers.internal.sample;

import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.analyzers.internal.statistics.KeyValue;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The sampled requests of one range, across services, as flat arrays. A request is its <i>front</i> span and all below it. Spans
 * are numbered in the order that they begin, so a span's descendants are those after it up to its {@link #end}. Immutable.
 */
public final class SampledRequests {
    public static final int NONE = SampledTree.NONE;

    private final TraceSample sample;
    private final SampleDictionary dictionary;
    private final double seconds;
    private final SampledTree[] trees;
    private final int[] operations;
    private final int[] parents;
    private final int[] fronts;
    private final int[] ends;
    private final int[] micros;
    private final int[] selfMicros;
    private final int[] statuses;
    private final int[] peerHosts;
    private final Map<String, String> producers = new HashMap<>();
    private int size;

    /** The sample was taken from so many seconds of traffic. */
    public SampledRequests(TraceSample sample, double seconds) {
        this.sample = sample;
        this.seconds = seconds;
        dictionary = sample.dictionary;
        // Each tree may add the wait in its queue.
        int capacity = sample.trees.stream()
                .mapToInt(tree -> tree.spanIds().length + 1)
                .sum();
        trees = new SampledTree[capacity];
        operations = new int[capacity];
        parents = new int[capacity];
        fronts = new int[capacity];
        ends = new int[capacity];
        micros = new int[capacity];
        selfMicros = new int[capacity];
        statuses = new int[capacity];
        peerHosts = new int[capacity];
        new TreeLinker(dictionary, this).link(sample.trees);
        for (int span = size - 1; span >= 0; span--) {
            if (parents[span] != NONE) {
                ends[parents[span]] = Math.max(ends[parents[span]], ends[span]);
            }
        }
    }

    int add(SampledTree tree, int operation, int parent, int durationMicros, int ownMicros, int status, int peerHost) {
        trees[size] = tree;
        operations[size] = operation;
        parents[size] = parent;
        fronts[size] = parent == NONE ? size : fronts[parent];
        ends[size] = size + 1;
        micros[size] = durationMicros;
        selfMicros[size] = ownMicros;
        statuses[size] = status;
        peerHosts[size] = peerHost;
        return size++;
    }

    void addProducer(String consumer, String producer) {
        producers.put(consumer, producer);
    }

    /** For each service that handles messages, one that sends them. */
    public Map<String, String> producers() {
        return Collections.unmodifiableMap(producers);
    }

    public int size() {
        return size;
    }

    public int operationNumber(int span) {
        return operations[span];
    }

    public SpanOperation operation(int span) {
        return dictionary.operations().get(operations[span]);
    }

    public String domain(int span) {
        return operation(span).domain();
    }

    public int parent(int span) {
        return parents[span];
    }

    public int front(int span) {
        return fronts[span];
    }

    public int end(int span) {
        return ends[span];
    }

    public double millis(int span) {
        return micros[span] / 1e3;
    }

    /** The time that none of its children covers. For a call to a traced service, that is the way there and back. Negative if unknown. */
    public double selfMillis(int span) {
        return selfMicros[span] / 1e3;
    }

    /** Whether it failed, or was answered with 4xx. */
    public boolean failed(int span) {
        return statuses[span] != NONE;
    }

    /** Only of a span that {@link #failed}. */
    public String status(int span) {
        return dictionary.attributes().get(statuses[span]).value();
    }

    /** Whether a request enters its service here. */
    public boolean isEntry(int span) {
        SpanRole role = operation(span).role();
        return parents[span] == NONE
                ? role.canBeRequest()
                : !domain(span).equals(domain(parents[span]))
                        || (operation(parents[span]).role() == SpanRole.CALL
                                && (role == SpanRole.URL || role == SpanRole.SERVICE));
    }

    /** The span at the other end of a call, or {@link #NONE}. */
    public int answer(int call) {
        for (int child = call + 1; child < ends[call]; child = ends[child]) {
            if (isEntry(child)) {
                return child;
            }
        }
        return NONE;
    }

    /** Whether the sample would have the trees of this service, if the span's trace had any. */
    public boolean wouldHave(String domain, int span) {
        return sample.keeps(domain, trees[span].traceHash());
    }

    /** Whether the request has a caller that is not in the sample. */
    public boolean lacksCaller(int front) {
        return trees[front].parentId() != 0
                && !operation(front).role().isConsuming()
                && !operation(front).isWait();
    }

    /** How many calls a second the span stands for. */
    public double rate(int span) {
        return Math.scalb((double) trees[span].weight(), sample.levelOf(domain(span))) / seconds;
    }

    /** When its tree began. */
    public long startMillis(int span) {
        return trees[span].startMillis();
    }

    public String traceId(int span) {
        return trees[span].traceId();
    }

    /** The same for all the spans of one process. */
    public int source(int span) {
        return trees[span].source();
    }

    /** The attributes of its process, and the host that it calls. */
    public Stream<KeyValue> attributesOfProcess(int span) {
        return resolve(Stream.concat(
                dictionary.sources().get(trees[span].source()).attributes().stream(), Stream.of(peerHosts[span])));
    }

    /** The attributes of the spans of its tree. */
    public Stream<KeyValue> attributesOfTree(int span) {
        return resolve(IntStream.of(trees[span].attributes()).boxed());
    }

    private Stream<KeyValue> resolve(Stream<Integer> numbers) {
        return numbers.filter(number -> number != NONE).map(dictionary.attributes()::get);
    }
}
