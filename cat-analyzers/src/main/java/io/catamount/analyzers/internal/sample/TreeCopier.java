package io.catamount.analyzers.internal.sample;

import static io.catamount.analyzers.internal.sample.SampledTree.FIELDS;
import static io.catamount.analyzers.internal.sample.SampledTree.NONE;

import io.catamount.analyzers.internal.calls.CallMap;
import io.catamount.analyzers.internal.calls.CallTarget;
import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.analyzers.internal.problem.StackTrace;
import io.catamount.analyzers.internal.statistics.KeyValue;
import io.catamount.common.block.Block;
import io.catamount.common.block.Calls;
import io.catamount.common.block.Label;
import io.catamount.common.block.SpanAttributes;
import io.catamount.common.block.Spans;
import io.catamount.common.block.Trees;
import io.catamount.common.internal.HttpCodes;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.Tags;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.Join;
import io.catamount.common.schema.SpanDetail;
import io.catamount.consumer.internal.scan.TextAttributes;
import io.catamount.consumer.names.FoldedLabels;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Copies trees of one block as {@link SampledTree}s. Each label, resource and value is looked up once. For one thread. */
final class TreeCopier {
    private static final int MAX_ATTRIBUTES = 48;
    private static final int UNSEEN = -2;

    private record OperationKey(int origin, int label, long target, int method) {}

    private final Block block;
    private final Trees trees;
    private final Spans spans;
    private final SpanAttributes attributes;
    private final FoldedLabels labels;
    private final CallMap map;
    private final Calls calls;
    private final SampleDictionary dictionary;
    private final Map<OperationKey, Integer> operations = new HashMap<>();
    private final Map<List<Integer>, Integer> sources = new HashMap<>();
    private final int[][] attributeNumbers;

    // The tree in hand.
    private final Set<Integer> found = new HashSet<>();
    private int[] fields = new int[0];
    private long[] ids = new long[0];
    private int[] originals = new int[0];

    TreeCopier(Block block, FoldedLabels labels, SampleDictionary dictionary) {
        this.block = block;
        this.labels = labels;
        this.dictionary = dictionary;
        trees = block.trees();
        spans = block.spans();
        attributes = spans.attributes();
        map = CallMap.of(block, labels);
        calls = new Calls(block);
        attributeNumbers = new int[attributes.keyCount()][];
        Arrays.setAll(attributeNumbers, key -> new int[attributes.valueCount(key)]);
        Stream.of(attributeNumbers).forEach(numbers -> Arrays.fill(numbers, UNSEEN));
    }

    /** Null if it is no part of a request. */
    @Nullable
    SampledTree copy(int tree, long traceHash, boolean inMargin) {
        int root = spans.root(tree);
        calls.moveTo(tree);
        boolean isWait =
                block.join() != Join.JOIN_NONE && spans.label(root).type().equals(Tags.QUEUE_WAIT_TYPE);
        if (!isWait
                && (block.join() != Join.JOIN_NONE
                        || !isCopied(root)
                        || calls.isProvisional(root)
                        || map.isProbe(root))) {
            return null;
        }
        W3cIds w3c = trees.hasLinks() ? trees.w3cIds(tree) : null;
        int count = copySpans(tree, isWait, w3c);
        return new SampledTree(
                traceHash,
                w3c == null ? 0 : w3c.traceIdHigh(),
                w3c == null ? 0 : w3c.traceIdLow(),
                trees.id(tree).toString(),
                sourceOf(tree),
                spans.startMillis(root),
                (int) Math.min(Integer.MAX_VALUE, trees.weight(tree)),
                TreeIds.parentId(trees, tree),
                inMargin,
                Arrays.copyOf(ids, count),
                Arrays.copyOf(fields, count * FIELDS),
                found.stream().mapToInt(Integer::intValue).toArray());
    }

    private boolean isCopied(int span) {
        SpanRole role = CallTarget.role(map.target(span));
        return role != SpanRole.NONE
                && role != SpanRole.WRAPPER
                && role != SpanRole.SETTLE
                && calls.aggregate(span) == null
                && (role != SpanRole.ERROR || spans.failed(span));
    }

    private int copySpans(int tree, boolean isWait, @Nullable W3cIds w3c) {
        int root = spans.root(tree);
        int size = spans.endOfTree(tree) - root;
        if (ids.length < size) {
            ids = new long[2 * size];
            originals = new int[2 * size];
            fields = new int[2 * size * FIELDS];
        }
        found.clear();
        if (spans.hasText(root) && spans.is(root, SpanKind.TRANSACTION)) {
            TextAttributes.forEach(
                    spans.text(root), (key, value) -> note(dictionary.numberOf(new KeyValue(key, value))));
        }
        int count = 0;
        for (int span = root, parent = NONE; span < root + size; span++) {
            while (parent != NONE && span >= spans.end(originals[parent])) {
                parent = fields[parent * FIELDS + SampledTree.PARENT];
            }
            if (span == root || isCopied(span)) {
                int at = count * FIELDS;
                fields[at + SampledTree.OPERATION] = isWait
                        ? dictionary.numberOf(SpanOperation.waitIn(
                                domainOf(tree), labels.of(span).name()))
                        : operationOf(tree, span);
                fields[at + SampledTree.PARENT] = parent;
                fields[at + SampledTree.START_OFFSET_MILLIS] = clamp(spans.startMillis(span) - spans.startMillis(root));
                copyFigures(span, at);
                ids[count] = span == root && w3c != null ? w3c.spanId() : spans.w3cId(span);
                originals[count] = span;
                parent = count++;
            } else if (parent != NONE && spans.label(span).type().equals("RemoteCall")) {
                ids[parent] = spans.w3cId(span) != 0 ? spans.w3cId(span) : TreeIds.of(spans.text(span));
            }
        }
        return count;
    }

    private void copyFigures(int span, int at) {
        long target = map.target(span);
        SpanDetail detail = spans.detail(span);
        int http = map.http(span);
        fields[at + SampledTree.MICROS] = Math.max(0, clamp(calls.durationMicros(span)));
        fields[at + SampledTree.STATUS] = HttpCodes.statusIn(http) >= 400
                ? dictionary.numberOfStatus(HttpCodes.statusText(http))
                : spans.failed(span) ? dictionary.numberOfStatus(spans.status(span)) : NONE;
        fields[at + SampledTree.PEER_HOST] =
                CallTarget.role(target).isOutgoing() && CallTarget.has(target, CallTarget.Field.ADDRESS)
                        ? dictionary.numberOf(
                                new KeyValue(SampleDictionary.PEER_HOST, map.text(target, CallTarget.Field.ADDRESS)))
                        : NONE;
        fields[at + SampledTree.LACKS_CHILDREN] = detail != null && detail.getSelfMicros() < 0 ? 1 : 0;
        for (int place = 0; place < attributes.countOf(span); place++) {
            int key = attributes.keyAt(span, place);
            int value = attributes.valueAt(span, place);
            if (attributeNumbers[key][value] == UNSEEN) {
                attributeNumbers[key][value] =
                        dictionary.numberOf(new KeyValue(attributes.key(key), attributes.text(key, value)));
            }
            note(attributeNumbers[key][value]);
        }
    }

    private void note(int attribute) {
        if (attribute != NONE && found.size() < MAX_ATTRIBUTES) {
            found.add(attribute);
        }
    }

    private int operationOf(int tree, int span) {
        long target = map.target(span);
        SpanRole role = CallTarget.role(target);
        Label label = labels.of(span);
        if (role == SpanRole.ERROR) {
            StackTrace stack = StackTrace.ofError(spans.text(span), label.name(), trees.resource(tree));
            int number = dictionary.numberOf(operation(tree, target, label, stack.fingerprint()));
            dictionary.thrown.putIfAbsent(number, new SampleDictionary.Thrown(stack.message(), stack.firstFrame()));
            return number;
        }
        return operations.computeIfAbsent(
                new OperationKey(
                        trees.originNumber(tree), spans.labelNumber(span), target, HttpCodes.methodIn(map.http(span))),
                absent -> dictionary.numberOf(operation(
                        tree,
                        target,
                        label,
                        role.isOutgoing() ? peerOf(target) : HttpCodes.methodText(map.http(span)))));
    }

    private String peerOf(long target) {
        return map.text(
                target,
                CallTarget.has(target, CallTarget.Field.PEER) ? CallTarget.Field.PEER : CallTarget.Field.ADDRESS);
    }

    private SpanOperation operation(int tree, long target, Label label, String qualifier) {
        SpanRole role = CallTarget.role(target);
        return new SpanOperation(
                domainOf(tree),
                role,
                KeyLength.shorten(label.type()),
                KeyLength.shorten(label.name()),
                qualifier,
                role == SpanRole.CALL && !CallTarget.has(target, CallTarget.Field.PEER));
    }

    private String domainOf(int tree) {
        return trees.originByNumber(trees.originNumber(tree)).domain();
    }

    private int sourceOf(int tree) {
        return sources.computeIfAbsent(List.of(trees.originNumber(tree), trees.resourceNumber(tree)), absent -> {
            Map<String, String> resource = new TreeMap<>(trees.resource(tree));
            resource.put(
                    SampleDictionary.HOST,
                    trees.originByNumber(trees.originNumber(tree)).host());
            return dictionary.numberOf(new SampleDictionary.Source(
                    domainOf(tree),
                    resource.entrySet().stream()
                            .map(one -> dictionary.numberOfProcess(new KeyValue(one.getKey(), one.getValue())))
                            .toList()));
        });
    }

    private static int clamp(long value) {
        return (int) Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, value));
    }
}
