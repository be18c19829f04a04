package io.catamount.consumer.internal.log.index;

import io.catamount.common.block.Block;
import io.catamount.common.block.Calls;
import io.catamount.common.block.Label;
import io.catamount.common.block.Spans;
import io.catamount.common.block.Trees;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.message.Origin;
import io.catamount.consumer.internal.log.RequestFragments;
import io.catamount.consumer.internal.log.index.BlockSummary.Role;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;

/** Makes one block's {@link BlockSummary}. It is on the ingest path, so each name is hashed once. */
final class BlockSummarizer {
    private static final int SPARE_CELLS = 16;

    private final Spans spans;
    private final byte[] ceilings;
    private final long[] typeHashes;
    private final long[] nameHashes;
    private final Map<Long, LongSummaryStatistics> domainTimes = new LinkedHashMap<>();
    /** By label: the slowest span that has raised its ceilings, and the domain for which it did. */
    private final long[] raisedMicros;

    private final long[] raisedDomains;

    private long[] facts = new long[64];
    private int factCount;

    /** The trees of one origin. A level is that of their slowest root, or -1 while there is none. */
    private static final class Source {
        final long domain;
        final long host;
        final LongSummaryStatistics times = new LongSummaryStatistics();
        int level = -1;
        int failedLevel = -1;
        boolean hasFragments;

        Source(Origin origin) {
            domain = Role.DOMAIN.hash(origin.domain());
            host = Role.HOST.hash(origin.host());
        }
    }

    BlockSummarizer(Block block) {
        Trees trees = block.trees();
        spans = block.spans();
        ceilings = new byte[SPARE_CELLS + trees.count()];
        typeHashes = new long[spans.labelCount()];
        nameHashes = new long[spans.labelCount()];
        raisedMicros = new long[spans.labelCount()];
        raisedDomains = new long[spans.labelCount()];
        Source[] sources = new Source[trees.originCount()];
        Arrays.setAll(sources, number -> new Source(trees.originByNumber(number)));
        Calls calls = new Calls(block);
        for (int place = 0; place < trees.count(); place++) {
            int tree = spans.treeAt(place);
            calls.moveTo(tree);
            Source source = sources[trees.originNumber(tree)];
            source.times.accept(trees.startMillis(tree));
            source.hasFragments = source.hasFragments || RequestFragments.isFragment(block, tree);
            addTree(source, spans.root(tree), spans.endOfTree(tree), calls);
        }
        for (Source source : sources) {
            addRoots(source, source.level, false);
            addRoots(source, source.failedLevel, true);
            if (source.hasFragments) {
                addFact(BlockSummary.key(source.domain, BlockSummary.FRAGMENTS, false));
            }
            if (source.level >= 0) {
                domainTimes
                        .computeIfAbsent(source.domain, domain -> new LongSummaryStatistics())
                        .combine(source.times);
            }
        }
    }

    private void addTree(Source source, int root, int end, Calls calls) {
        boolean failed = false;
        for (int span = root; span < end; span++) {
            int label = spans.labelNumber(span);
            if (nameHashes[label] == 0) {
                addLabel(label, spans.label(span));
            }
            long micros = calls.durationMicros(span);
            if (micros > 0 && isSlowestSoFar(source, label, micros)) {
                int level = BlockSummary.level(micros);
                BlockSummary.raise(ceilings, BlockSummary.key(source.domain, typeHashes[label], false), level);
                BlockSummary.raise(ceilings, BlockSummary.key(source.domain, nameHashes[label], false), level);
            }
            if (spans.failed(span)) {
                failed = true;
                add(BlockSummary.key(source.domain, typeHashes[label], true), BlockSummary.level(micros));
                add(BlockSummary.key(source.domain, nameHashes[label], true), BlockSummary.level(micros));
            }
        }
        int level = BlockSummary.level(calls.durationMicros(root));
        source.level = Math.max(source.level, level);
        if (failed) {
            source.failedLevel = Math.max(source.failedLevel, level);
        }
    }

    private boolean isSlowestSoFar(Source source, int label, long micros) {
        if (micros <= raisedMicros[label] && source.domain == raisedDomains[label]) {
            return false;
        }
        raisedMicros[label] = micros;
        raisedDomains[label] = source.domain;
        return true;
    }

    private void addLabel(int number, Label label) {
        typeHashes[number] = Role.TYPE.hash(label.type());
        nameHashes[number] = Role.NAME.hash(label.name());
        addFact(BlockSummary.key(BlockSummary.ANY_DOMAIN, typeHashes[number], false));
        addFact(BlockSummary.key(BlockSummary.ANY_DOMAIN, nameHashes[number], false));
    }

    private void addRoots(Source source, int level, boolean failed) {
        if (level >= 0) {
            add(BlockSummary.key(source.domain, BlockSummary.ANY_ROOT, failed), level);
            add(BlockSummary.key(source.domain, source.host, failed), level);
        }
    }

    private void add(long key, int level) {
        addFact(key);
        BlockSummary.raise(ceilings, key, level);
    }

    private void addFact(long key) {
        if (factCount == facts.length) {
            facts = Arrays.copyOf(facts, 2 * factCount);
        }
        facts[factCount++] = key;
    }

    long firstMillis() {
        return domainTimes.values().stream()
                .mapToLong(LongSummaryStatistics::getMin)
                .min()
                .orElseThrow();
    }

    long lastMillis() {
        return domainTimes.values().stream()
                .mapToLong(LongSummaryStatistics::getMax)
                .max()
                .orElseThrow();
    }

    byte[] toBytes() {
        ByteSink out = new ByteSink();
        out.writeVarint(domainTimes.size());
        domainTimes.forEach((domain, times) -> {
            long first = Math.floorDiv(times.getMin(), BlockSummary.MINUTE_MILLIS);
            out.writeVarint(BlockSummary.shortHash(domain));
            out.writeSigned(first);
            out.writeVarint(Math.floorDiv(times.getMax(), BlockSummary.MINUTE_MILLIS) - first);
        });
        byte[] filter = new byte[estimateDistinctFacts() * BlockSummary.FACT_BYTES];
        for (int fact = 0; fact < factCount; fact++) {
            BlockSummary.addFact(filter, facts[fact]);
        }
        out.writeSized(filter, 0, filter.length);
        out.writeSized(ceilings, 0, ceilings.length);
        return out.toByteArray();
    }

    /** It only sizes the filter, so a few collisions do no harm, and this is far cheaper than a sort. */
    private int estimateDistinctFacts() {
        int mask = Integer.highestOneBit(factCount) * 16 - 1;
        BitSet seen = new BitSet(mask + 1);
        for (int fact = 0; fact < factCount; fact++) {
            seen.set((int) facts[fact] & mask);
        }
        return seen.cardinality();
    }
}
