package io.catamount.remoting.receiver;

import io.catamount.common.block.RefusalReason;
import io.catamount.remoting.codec.MessageCodec;
import io.netty.buffer.ByteBufUtil;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Cuts one connection's bytes into frames.
 *
 * <pre>
 * length (4 bytes, big-endian) | magic (3 letters) | body       the length covers magic and body
 * </pre>
 *
 * A frame is judged by its first seven bytes, and memory is taken only for bytes that have arrived. A bad frame whose
 * length is believable is skipped. When the length is not, the next frame cannot be found, and the connection is lost.
 */
final class FrameSplitter {
    private static final int LENGTH_BYTES = 4;
    private static final int HEAD_BYTES = LENGTH_BYTES + MessageCodec.MAGIC_BYTES;
    private static final int MAX_SKIPPED_BYTES = 256 << 20;
    private static final int MAX_UNKNOWN_IN_A_ROW = 1_000;
    private static final byte[] NOTHING = {};

    private final BlockAssembler assembler;
    private final int maxFrameBytes;
    private final String peer;

    /** The beginning of a frame whose end has not come. */
    private byte[] partial = NOTHING;

    private int partialSize;
    private int toSkip;
    private int unknownInARow;
    private boolean lost;

    // As the first frame gave them.
    private @Nullable String protocol;
    private @Nullable String domain;

    FrameSplitter(BlockAssembler assembler, int maxFrameBytes, String peer) {
        this.assembler = assembler;
        this.maxFrameBytes = maxFrameBytes;
        this.peer = peer;
    }

    int heldBytes() {
        return partial.length;
    }

    boolean isInsideFrame() {
        return partialSize > 0;
    }

    /** Whether the framing is lost, so that the connection must close. */
    boolean isLost() {
        return lost;
    }

    void feed(byte[] bytes, int size) {
        int at = 0;
        while (at < size && !lost) {
            if (toSkip > 0) {
                int skipped = Math.min(toSkip, size - at);
                toSkip -= skipped;
                at += skipped;
            } else if (partialSize > 0) {
                at += completePartial(bytes, at, size);
            } else {
                int used = takeFrame(bytes, at, size);
                if (used == 0) {
                    keep(bytes, at, size);
                    return;
                }
                at += used;
            }
        }
    }

    /** Refuses the frame in progress, if there is one, because no more of it will come. */
    void end(String why) {
        if (partialSize > 0 && !lost) {
            assembler.refusePartial(
                    RefusalReason.TRUNCATED,
                    partial,
                    LENGTH_BYTES,
                    partialSize,
                    peer,
                    why + " " + partialSize + " bytes into a frame");
        }
        dropPartial();
    }

    private int completePartial(byte[] bytes, int from, int to) {
        int taken = Math.min(wantedBytes() - partialSize, to - from);
        keep(bytes, from, from + taken);
        if (takeFrame(partial, 0, partialSize) > 0) {
            dropPartial();
        }
        return taken;
    }

    /** How long the partial frame must be before there is more to say about it. */
    private int wantedBytes() {
        if (partialSize < LENGTH_BYTES) {
            return LENGTH_BYTES;
        }
        int whole = LENGTH_BYTES + lengthAt(partial, 0);
        return partialSize < HEAD_BYTES ? Math.min(HEAD_BYTES, whole) : whole;
    }

    /** Accepts or refuses the frame at {@code from}, and returns the bytes used: none if it is too soon to tell. */
    private int takeFrame(byte[] bytes, int from, int to) {
        int available = to - from;
        if (available < LENGTH_BYTES) {
            return 0;
        }
        int length = lengthAt(bytes, from);
        if (length < 0 || length > Math.max(MAX_SKIPPED_BYTES, maxFrameBytes)) {
            refuseUnbelievable(bytes, from, to, length);
            return available;
        }
        if (available < Math.min(HEAD_BYTES, LENGTH_BYTES + length)) {
            return 0;
        }
        MessageCodec codec = length < MessageCodec.MAGIC_BYTES ? null : assembler.codecFor(bytes, from + LENGTH_BYTES);
        if (codec == null) {
            refuseUnknown(bytes, from, to);
            lost = length > maxFrameBytes || ++unknownInARow == MAX_UNKNOWN_IN_A_ROW;
            return skip(length, available);
        }
        unknownInARow = 0;
        if (length > maxFrameBytes) {
            assembler.refusePartial(RefusalReason.OVERSIZED, bytes, from + LENGTH_BYTES, to, peer, tooLong(length));
            return skip(length, available);
        }
        if (available < LENGTH_BYTES + length) {
            return 0;
        }
        if (protocol == null) {
            protocol = codec.magic();
            domain = assembler.domainOf(codec, bytes, from + HEAD_BYTES, from + LENGTH_BYTES + length);
        }
        assembler.accept(codec, bytes, from + HEAD_BYTES, from + LENGTH_BYTES + length, peer);
        return LENGTH_BYTES + length;
    }

    private void refuseUnbelievable(byte[] bytes, int from, int to, int length) {
        lost = true;
        if (length < 0) {
            assembler.refuse(RefusalReason.NEGATIVE_LENGTH, peer, "the frame claims " + length + " bytes");
        } else if (to - from >= HEAD_BYTES && assembler.codecFor(bytes, from + LENGTH_BYTES) == null) {
            refuseUnknown(bytes, from, to);
        } else {
            assembler.refuse(RefusalReason.OVERSIZED, peer, tooLong(length));
        }
    }

    private void refuseUnknown(byte[] bytes, int from, int to) {
        String head = ByteBufUtil.hexDump(bytes, from, Math.min(HEAD_BYTES, to - from));
        assembler.refuse(RefusalReason.UNKNOWN_PROTOCOL, peer, "the bytes " + head + " open no NT1, PT1 or NM1 frame");
    }

    private String tooLong(int length) {
        return "the frame claims " + length + " bytes, and the limit is " + maxFrameBytes;
    }

    private int skip(int length, int available) {
        int used = Math.min(LENGTH_BYTES + length, available);
        toSkip = LENGTH_BYTES + length - used;
        return used;
    }

    private void keep(byte[] bytes, int from, int to) {
        int size = partialSize + to - from;
        if (size > partial.length) {
            partial = Arrays.copyOf(partial, Math.max(size, Math.min(2 * partial.length, wantedBytes())));
        }
        System.arraycopy(bytes, from, partial, partialSize, to - from);
        partialSize = size;
    }

    private void dropPartial() {
        partial = NOTHING;
        partialSize = 0;
    }

    private static int lengthAt(byte[] bytes, int at) {
        return (bytes[at] << 24)
                | ((bytes[at + 1] & 0xFF) << 16)
                | ((bytes[at + 2] & 0xFF) << 8)
                | (bytes[at + 3] & 0xFF);
    }

    ConnectedClient describe(long connectedMillis, long lastHeardMillis) {
        return new ConnectedClient(peer, protocol, domain, connectedMillis, lastHeardMillis);
    }
}
