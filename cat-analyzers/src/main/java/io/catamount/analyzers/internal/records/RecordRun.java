package io.catamount.analyzers.internal.records;

import io.catamount.analyzers.internal.cells.CallRecord;
import io.catamount.consumer.internal.records.Recorder;
import java.util.List;
import java.util.Map;

/** The records of a domain's instances that have one version, at one moment. Immutable. */
@SuppressWarnings("ArrayRecordComponent") // Nobody compares the arrays, or changes the part that is in use.
record RecordRun(String domain, String version, CallKind[] kinds, Map<String, List<Chunk>> chunksByHost)
        implements Recorder.Run {

    /** Both ends of its range of time are included. */
    record Chunk(byte[] bytes, int length, long firstMillis, long lastMillis) {}

    @Override
    public void replay(List<? extends Recorder.Target<?>> targets, Runnable afterInstance) {
        RecordReplay replay = new RecordReplay(kinds, version, targets);
        CallRecord record = new CallRecord();
        record.domain = domain;
        chunksByHost.forEach((host, chunks) -> {
            replay.beginInstance(host);
            for (Chunk chunk : chunks) {
                RecordCodec.read(chunk.bytes, chunk.length, record, replay);
            }
            replay.endInstance();
            afterInstance.run();
        });
    }
}
