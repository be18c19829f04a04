package io.catamount.consumer.internal.log.index;

import io.catamount.common.block.Block;
import io.catamount.common.bytes.MalformedException;
import java.util.function.Function;

/** What an index holds of one block, but for its position. Whichever thread asks first makes it, so the log's own need not. */
@SuppressWarnings("ArrayRecordComponent") // Nobody compares or changes the arrays.
public record BlockIndex(int[] idRows, int[] linkRows, byte[] summary, long firstMillis, long lastMillis) {
    private static final Function<Block, BlockIndex> OF = BlockIndex::newIndex;

    /** The block must have trees. One whose spans cannot be read has an empty summary, which every search meets. */
    public static BlockIndex of(Block block) {
        return block.derived(OF);
    }

    private static BlockIndex newIndex(Block block) {
        int[] ids = KeyTable.IDS.rowsOf(block);
        int[] links = {};
        try {
            links = KeyTable.LINKS.rowsOf(block);
            BlockSummarizer summary = new BlockSummarizer(block);
            return new BlockIndex(ids, links, summary.toBytes(), summary.firstMillis(), summary.lastMillis());
        } catch (MalformedException e) {
            return new BlockIndex(
                    ids,
                    links,
                    new byte[0],
                    block.trees().startMillis(0),
                    block.trees().startMillis(0));
        }
    }
}
