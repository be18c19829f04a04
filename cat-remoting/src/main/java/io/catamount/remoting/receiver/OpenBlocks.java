package io.catamount.remoting.receiver;

import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/**
 * The blocks that one I/O thread is filling. For that thread alone.
 *
 * <p>Much of a block's cost is for its names and hosts, so it should hold many trees of few. Unless traffic is light, blocks
 * therefore wait longer to fill, and heavy traffic is split by domain among several. A search can then also pass over most blocks.
 */
final class OpenBlocks {
    private static final int MAX_BLOCKS = 8;
    private static final long BYTES_PER_BLOCK = 4 << 20;
    private static final int TREES_PER_BLOCK = 3_000;

    private static final int LIGHT_TREES = 600;
    private static final long SHORT_LINGER_MILLIS = 200;

    /** With the log's own delay this stays under a second. */
    private static final long LONG_LINGER_MILLIS = 600;

    private final List<BlockBuilder> builders = new ArrayList<>(Collections.singleton(new BlockBuilder()));
    private final long maxBlocks;
    private long framesThisRound;
    private boolean light = true;

    OpenBlocks(long maxBytes) {
        maxBlocks = Math.max(1, Math.min(MAX_BLOCKS, maxBytes / BYTES_PER_BLOCK));
    }

    /** The builder for one more frame. A domain keeps its block until {@link #sealAll}, so its trees stay in order. */
    BlockBuilder of(int domainHash) {
        framesThisRound++;
        long spread = Integer.toUnsignedLong(domainHash * 0x9E3779B9);
        return builders.get((int) ((spread * builders.size()) >>> Integer.SIZE));
    }

    /** How long after its first frame a round should end. */
    long lingerMillis() {
        return light ? SHORT_LINGER_MILLIS : LONG_LINGER_MILLIS;
    }

    boolean isIdle() {
        return framesThisRound == 0;
    }

    /** Ends a round, and opens as many blocks for the next as this one's traffic would fill. */
    void sealAll(Consumer<Block> sealed) {
        for (BlockBuilder builder : builders) {
            if (!builder.isEmpty()) {
                sealed.accept(builder.seal());
            }
        }
        long expected = framesThisRound * LONG_LINGER_MILLIS / lingerMillis();
        light = expected < LIGHT_TREES;
        int wanted = (int) Math.max(1, Math.min(maxBlocks, expected / TREES_PER_BLOCK));
        builders.subList(Math.min(wanted, builders.size()), builders.size()).clear();
        while (builders.size() < wanted) {
            builders.add(new BlockBuilder());
        }
        framesThisRound = 0;
    }
}
