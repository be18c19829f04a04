package io.catamount.remoting.receiver;

import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import java.util.function.BooleanSupplier;

/**
 * Reads a sliver while the gate is shut. A connection learns that it must pause only after a read, and a full read
 * from each of thousands would overrun the very bound that shut the gate.
 */
final class BackpressureReadSize extends DefaultMaxMessagesRecvByteBufAllocator {
    private static final int SLIVER_BYTES = 64;
    private static final int READS_PER_TURN = 4;

    private final int fullBytes;
    private final BooleanSupplier open;

    BackpressureReadSize(int fullBytes, BooleanSupplier open) {
        super(READS_PER_TURN);
        this.fullBytes = fullBytes;
        this.open = open;
    }

    @Override
    @SuppressWarnings("deprecation") // Netty's own signature names the deprecated type.
    public Handle newHandle() {
        return new MaxMessageHandle() {
            @Override
            public int guess() {
                return open.getAsBoolean() ? fullBytes : SLIVER_BYTES;
            }
        };
    }
}
