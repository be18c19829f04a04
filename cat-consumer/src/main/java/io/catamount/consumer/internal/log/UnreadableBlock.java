package io.catamount.consumer.internal.log;

import java.io.IOException;

/** Stands in a lookup for blocks that cannot be had, so that the answer reports them as missing. */
public record UnreadableBlock(IOException why) implements StoredBlock {
    @Override
    public Object key() {
        return why;
    }

    @Override
    public LogEntry read() throws IOException {
        throw why;
    }
}
