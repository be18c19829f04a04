package io.catamount.remoting.codec;

import io.catamount.common.block.TreeWriter;

/** Parses one kind of CAT frame. An instance keeps scratch space, so it is for one thread. */
public interface MessageCodec {
    int MAGIC_BYTES = 3;

    /** The ASCII letters that open this codec's frames. */
    String magic();

    /**
     * Writes the frame's tree, and leaves it to the caller to commit or abandon.
     *
     * @param from the first byte after the magic
     * @param nowMillis when the frame arrived
     * @throws io.catamount.common.bytes.MalformedException if the frame is bad or passes a limit
     */
    void decode(byte[] frame, int from, int to, long nowMillis, TreeWriter tree);
}
