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

    // What a checkpoint's parts take for each minute of an instance, and for each of its kinds.
    private static final int MINUTE_PART_BYTES = 1_000;
    private static final int KIND_PART_BYTES = 50;

    /** A histogram is in several views, and takes more as a cell than as bytes. */
    private static final long AGGREGATE_PART_FACTOR = 4;

    private static final long MINUTE_MILLIS = 60_000;
    private static final int KIND_WORDS = 16;

    private final CallKinds kinds;
    private final List<RecordRun.Chunk> full = new ArrayList<>(0);

    /** A bit for each kind and each minute that it has, and for each peer. Several may share one. */
    private final long[] kindBits = new long[KIND_WORDS];

    private long minuteBits;
    private long peerBits;

    private ByteSink out = new ByteSink();
    private RecordCodec codec = new RecordCodec();
    private long firstMillis = Long.MAX_VALUE;
    private long lastMillis = Long.MIN_VALUE;
    private int treeStart;

    /** All but the open chunk. */
    private long settledBytes = OWN_HEAP_BYTES;

    RecordBuffer(CallKinds kinds) {
        this.kinds = kinds;
    }

    void beginTree(long millis, CallRecord record) {
        if (out.size() > CHUNK_BYTES - TREE_BYTES) {
            newChunk();
        }
        long minuteBit = 1L << (millis / MINUTE_MILLIS);
        settledBytes += (minuteBits & minuteBit) == 0 ? MINUTE_PART_BYTES : 0;
        minuteBits |= minuteBit;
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
        settledBytes += record.aggregate == null ? 0 : AGGREGATE_PART_FACTOR * record.aggregate.getSerializedSize();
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
        int word = (kind >>> 6) & (KIND_WORDS - 1);
        settledBytes += (~kindBits[word] >>> kind & 1) * KIND_PART_BYTES;
        kindBits[word] |= 1L << kind;
    }

    long heapBytes() {
        return settledBytes + out.array().length;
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
