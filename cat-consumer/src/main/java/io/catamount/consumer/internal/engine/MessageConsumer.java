package io.catamount.consumer.internal.engine;

import io.catamount.common.block.Block;
import java.util.concurrent.CompletableFuture;

/**
 * The way into a log. Unlike the receiver's {@code MessageHandler}, it acknowledges and knows no protocol. Every method
 * returns at once, and is safe for any thread.
 */
public interface MessageConsumer {
    /** The result completes when the block is durable. It will be counted exactly once from then on. */
    CompletableFuture<Void> consume(Block block);

    /** Does the work on a block that needs no lock, for a caller that will hold one when it calls {@link #consume}. */
    default void prepare(Block block) {}

    /** While this is false, receivers must stop reading. */
    boolean hasRoom();

    /** Says that trees have been read whose block is still being filled, so that the tree counts show them as pending. */
    void announce(int trees);
}
