package io.catamount.consumer.internal.log;

import io.catamount.common.block.Block;

/** What a {@link LogFollower} tells, all on its one thread. */
public interface BlockListener {
    void accept(Block block, long receivedMillis);

    /** Up to this many trees were passed over: they could not be read, or {@link #accept} threw. */
    void missed(long trees);

    /** Nothing has come for a while. It is repeated for as long as that lasts. */
    void idle();
}
