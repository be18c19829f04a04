package io.catamount.remoting.codec;

import io.catamount.common.block.TreeWriter;

/** Parses one kind of CAT frame. An instance keeps scratch space, so it is for one thread. */
public interface MessageCodec {
    int MAGIC_BYTES = 3;

    /** The ASCII letters that open this codec's frames. */
    String magic();

    /** A hash of the domain that the frame names, found without parsing it. Any number will do for a bad frame. */
    default int domainHash(byte[] frame, int from, int to) {
        int hash = 0;
        int end = from < to ? Math.min(to, from + 1 + (frame[from] & 0x7F)) : from;
        for (int at = from + 1; at < end; at++) {
            hash = 31 * hash + frame[at];
        }
        return hash;
    }

    /**
     * Writes the frame's tree, and leaves it to the caller to commit or abandon.
     *
     * @param from the first byte after the magic
     * @param nowMillis when the frame arrived
     * @throws io.catamount.common.bytes.MalformedException if the frame is bad or passes a limit
     */
    void decode(byte[] frame, int from, int to, long nowMillis, TreeWriter tree);
}
