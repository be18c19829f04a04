package io.catamount.analyzers.internal.records;

import io.catamount.analyzers.internal.cells.CallRecord;
import io.catamount.consumer.internal.records.Recorder;
import java.util.List;

/** One instance's records at one moment. Immutable. */
@SuppressWarnings("ArrayRecordComponent") // Nobody compares the arrays, or changes the part that is in use.
record RecordRun(String domain, String host, String version, CallKind[] kinds, List<Chunk> chunks)
        implements Recorder.Run {

    /** Both ends of its range of time are included. */
    record Chunk(byte[] bytes, int length, long firstMillis, long lastMillis) {}

    @Override
    public void replay(List<? extends Recorder.Target<?>> targets) {
        RecordReplay replay = new RecordReplay(kinds, version, targets);
        CallRecord record = new CallRecord();
        record.domain = domain;
        chunks.forEach(chunk -> RecordCodec.read(chunk.bytes, chunk.length, record, replay));
        replay.finish();
    }
}
