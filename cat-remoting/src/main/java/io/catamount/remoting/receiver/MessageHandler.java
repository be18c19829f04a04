package io.catamount.remoting.receiver;

import io.catamount.common.block.Block;

/** Takes what a {@link TcpSocketReceiver} parses. It is called on I/O threads and must never block. */
public interface MessageHandler {
    /** Takes a block, even when {@link #hasRoom} is false: its bytes have already left the socket. */
    void handle(Block block);

    /** While this is false the receiver reads no more, and TCP slows the clients down. */
    default boolean hasRoom() {
        return true;
    }

    /** Says that more frames, good or refused, have been read. A block that accounts for them follows shortly. */
    default void announce(int frames) {}

    /** Trees that start before this are refused as too old. */
    default long earliestMillis(long nowMillis) {
        return Long.MIN_VALUE;
    }

    /** Trees that start after this are refused as too early. */
    default long latestMillis(long nowMillis) {
        return Long.MAX_VALUE;
    }
}
