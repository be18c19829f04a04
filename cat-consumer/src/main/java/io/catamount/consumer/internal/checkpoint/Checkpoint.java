package io.catamount.consumer.internal.checkpoint;

import com.google.protobuf.InvalidProtocolBufferException;
import io.catamount.consumer.internal.log.LogPosition;
import io.catamount.consumer.internal.schema.AnalyzerState;
import io.catamount.consumer.internal.schema.IncidentRecord;
import io.catamount.consumer.internal.schema.PartitionState;
import io.catamount.consumer.store.Lease;
import io.catamount.consumer.store.StoreException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An analyzer's place in the log and its incidents, as they are committed with its report changes. */
public record Checkpoint(LogPosition position, List<IncidentRecord> incidents) {
    public static Checkpoint of(Lease lease) {
        AnalyzerState state;
        try {
            state = AnalyzerState.parseFrom(lease.state());
        } catch (InvalidProtocolBufferException e) {
            throw new StoreException("the checkpoint of the analyzer " + lease.name() + " is damaged", e);
        }
        Map<Integer, LogPosition.Mark> marks = new HashMap<>();
        state.getPartitionsMap()
                .forEach((number, mark) ->
                        marks.put(number, new LogPosition.Mark(mark.getNextOffset(), mark.getTrees())));
        return new Checkpoint(new LogPosition(marks), state.getIncidentsList());
    }

    byte[] toBytes() {
        AnalyzerState.Builder state = AnalyzerState.newBuilder().addAllIncidents(incidents);
        position.partitions()
                .forEach((number, mark) -> state.putPartitions(
                        number,
                        PartitionState.newBuilder()
                                .setNextOffset(mark.nextOffset())
                                .setTrees(mark.trees())
                                .build()));
        return state.build().toByteArray();
    }
}
