package io.catamount.analyzers.internal.records;

import io.catamount.analyzers.internal.cells.CallRecord;
import io.catamount.common.bytes.ByteSink;
import java.util.ArrayList;
import java.util.List;

/** One instance's records, in chunks that are only appended to. For one thread, but what {@link #chunksIn} returns is for any. */
final class RecordBuffer implements CallReader.Sink {
    private static final int CHUNK_BYTES = 4_096;

    /** A chunk with less room than this is full. A larger tree makes it grow. */
    private static final int TREE_BYTES = 256;

    private static final int OWN_HEAP_BYTES = 600;

    private final CallKinds kinds;
    private final List<RecordRun.Chunk> full = new ArrayList<>(0);

    private final PartEstimate parts;

    /** A bit for each peer. Several may share one. */
    private long peerBits;

    private ByteSink out = new ByteSink();
    private RecordCodec codec = new RecordCodec();
    private long firstMillis = Long.MAX_VALUE;
    private long lastMillis = Long.MIN_VALUE;
    private int treeStart;

    /** All but the open chunk. */
    private long settledBytes = OWN_HEAP_BYTES;

    RecordBuffer(CallKinds kinds, PartEstimate parts) {
        this.parts = parts;
        this.kinds = kinds;
    }

    void beginTree(long millis, CallRecord record) {
        if (out.size() > CHUNK_BYTES - TREE_BYTES) {
            newChunk();
        }
        treeStart = out.size();
        codec.beginTree(millis, record, out);
    }

    void endTree() {
        codec.endTree(out);
    }

    /** The codec has gone on by that tree, so the next begins a chunk. */
    void abandonTree() {
        out.truncate(treeStart);
        newChunk();
    }

    private void newChunk() {
        full.add(openChunk());
        settledBytes += out.array().length;
        out = new ByteSink(CHUNK_BYTES);
        codec = new RecordCodec();
        firstMillis = Long.MAX_VALUE;
        lastMillis = Long.MIN_VALUE;
    }

    private RecordRun.Chunk openChunk() {
        return new RecordRun.Chunk(out.array(), out.size(), firstMillis, lastMillis);
    }

    @Override
    public void transaction(int kind, CallRecord record) {
        note(kind, record);
        peerBits |= kinds.peerBit(kind);
        codec.writeTransaction(kind, record, out);
    }

    @Override
    public void event(int kind, CallRecord record) {
        note(kind, record);
        codec.writeEvent(kind, record, out);
    }

    @Override
    public void costs(int kind, CallRecord record) {
        note(kind, record);
        codec.writeCosts(kind, record, out);
    }

    private void note(int kind, CallRecord record) {
        firstMillis = Math.min(firstMillis, record.millis);
        lastMillis = Math.max(lastMillis, record.millis);
        parts.add(kind, record);
    }

    long heapBytes() {
        return settledBytes + out.array().length + parts.bytes();
    }

    boolean mayName(long peerBit) {
        return (peerBits & peerBit) != 0;
    }

    /** Those with anything in the range. */
    List<RecordRun.Chunk> chunksIn(long fromMillis, long toMillis) {
        List<RecordRun.Chunk> chunks = new ArrayList<>(full);
        chunks.add(openChunk());
        chunks.removeIf(chunk -> chunk.firstMillis() >= toMillis || chunk.lastMillis() < fromMillis);
        return chunks;
    }
}
