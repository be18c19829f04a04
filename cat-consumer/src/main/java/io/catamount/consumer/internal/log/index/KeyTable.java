package io.catamount.consumer.internal.log.index;

import io.catamount.common.block.Block;
import io.catamount.common.block.Trees;
import io.catamount.common.message.MessageId;
import io.catamount.common.message.W3cIds;
import io.catamount.consumer.internal.log.TreeKeys;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The two tables by which an index finds the blocks that may hold a key. A row is a few ints, of which the first is a
 * hash and the last a record's position. A match is only a candidate: the block must be read to confirm it.
 */
public enum KeyTable {
    /**
     * {@code prefixHash lowest highest position}. A client's ids share a prefix and count upwards, so one row for each
     * prefix in a block indexes thousands of trees.
     */
    IDS(4) {
        @Override
        int[] rowsOf(Block block) {
            Trees trees = block.trees();
            int[] rows = new int[trees.idPrefixCount() * width];
            for (int at = 0; at < rows.length; at += width) {
                rows[at] = trees.idPrefixByNumber(at / width).hashCode();
                rows[at + 1] = Integer.MAX_VALUE;
                rows[at + 2] = Integer.MIN_VALUE;
            }
            for (int tree = 0; tree < trees.count(); tree++) {
                int at = trees.idPrefixNumber(tree) * width;
                int number = (int) trees.idNumber(tree);
                rows[at + 1] = Math.min(rows[at + 1], number);
                rows[at + 2] = Math.max(rows[at + 2], number);
            }
            return rows;
        }

        @Override
        public KeyProbe probe(TreeKeys keys) {
            return new KeyProbe(
                    this,
                    keys.ids().stream()
                            .map(MessageId::parse)
                            .mapToLong(id -> KeyProbe.pack(id.prefix().hashCode(), (int) id.number())));
        }
    },

    /** {@code hash position}, for each parent id, root id, W3C trace id and linked trace in a block. Most blocks have none. */
    LINKS(2) {
        @Override
        int[] rowsOf(Block block) {
            Trees trees = block.trees();
            List<W3cIds> linked = block.linkedSpans();
            if (!trees.hasLinks() && linked.isEmpty()) {
                return new int[0];
            }
            int[] hashes = new int[3 * trees.count() + linked.size()];
            for (int link = 0; link < linked.size(); link++) {
                hashes[3 * trees.count() + link] =
                        hashOf(linked.get(link).traceIdHigh(), linked.get(link).traceIdLow());
            }
            for (int tree = 0; tree < trees.count(); tree++) {
                W3cIds ids = trees.w3cIds(tree);
                hashes[3 * tree] = hashOf(trees.parentId(tree));
                hashes[3 * tree + 1] = hashOf(trees.rootId(tree));
                hashes[3 * tree + 2] = ids == null ? NO_KEY : hashOf(ids.traceIdHigh(), ids.traceIdLow());
            }
            Arrays.sort(hashes);
            int[] rows = new int[hashes.length * width];
            int size = 0;
            for (int hash : hashes) {
                if (hash != NO_KEY && (size == 0 || hash != rows[size - width])) {
                    rows[size] = hash;
                    size += width;
                }
            }
            return Arrays.copyOf(rows, size);
        }

        @Override
        public KeyProbe probe(TreeKeys keys) {
            IntStream ancestors = keys.ancestorIds().stream().mapToInt(KeyTable::hashOf);
            IntStream traces = Stream.concat(keys.w3cTraceIds().stream(), keys.linkedTraceIds().stream())
                    .mapToInt(id -> hashOf(
                            HexFormat.fromHexDigitsToLong(id, 0, 16), HexFormat.fromHexDigitsToLong(id, 16, 32)));
            return new KeyProbe(this, IntStream.concat(ancestors, traces).mapToLong(hash -> KeyProbe.pack(hash, 0)));
        }
    };

    private static final int NO_KEY = 0;

    final int width;

    KeyTable(int width) {
        this.width = width;
    }

    /** Their positions are left as zero. */
    abstract int[] rowsOf(Block block);

    public abstract KeyProbe probe(TreeKeys keys);

    private static int hashOf(String id) {
        return id.isEmpty() ? NO_KEY : avoidNoKey(id.hashCode());
    }

    private static int hashOf(long traceIdHigh, long traceIdLow) {
        return avoidNoKey(Long.hashCode(traceIdHigh * 31 + traceIdLow));
    }

    private static int avoidNoKey(int hash) {
        return hash == NO_KEY ? 1 : hash;
    }
}
