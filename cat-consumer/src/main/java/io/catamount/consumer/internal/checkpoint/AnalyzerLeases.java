package io.catamount.consumer.internal.checkpoint;

import io.catamount.consumer.internal.log.LogPosition;
import io.catamount.consumer.internal.schema.IncidentRecord;
import io.catamount.consumer.internal.schema.LeaseMark;
import io.catamount.consumer.store.Lease;
import io.catamount.consumer.store.Store;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** An analyzer's leases, one for each partition that it reads, and what they have saved. Immutable. */
public final class AnalyzerLeases {
    private final Store store;
    private final NavigableMap<Integer, Lease> leases;

    private AnalyzerLeases(Store store, NavigableMap<Integer, Lease> leases) {
        this.store = store;
        this.leases = leases;
    }

    public static AnalyzerLeases claim(Store store, Map<Integer, String> names) {
        NavigableMap<Integer, Lease> leases = new TreeMap<>();
        names.forEach((partition, name) -> leases.put(partition, store.claim(name)));
        return new AnalyzerLeases(store, leases);
    }

    public Checkpoint saved() {
        Map<Integer, LogPosition.Mark> marks = new HashMap<>();
        List<IncidentRecord> incidents = new ArrayList<>();
        for (Lease lease : leases.values()) {
            Checkpoint one = Checkpoint.of(lease);
            marks.putAll(one.position().partitions());
            incidents.addAll(one.incidents());
        }
        return new Checkpoint(new LogPosition(marks), incidents);
    }

    /** What is saved, but for partitions where nothing is, which take the position of the other's. */
    public Checkpoint savedOrBeside(AnalyzerLeases other) {
        Checkpoint own = saved();
        Map<Integer, LogPosition.Mark> marks =
                new HashMap<>(other.saved().position().partitions());
        marks.putAll(own.position().partitions());
        return new Checkpoint(new LogPosition(marks), own.incidents());
    }

    /** Each lease saves its partition's position. Only the first saves the incidents, so that the next owners load them once. */
    AnalyzerLeases after(Checkpoint checkpoint) {
        NavigableMap<Integer, Lease> next = new TreeMap<>();
        leases.forEach((partition, lease) -> next.put(
                partition,
                lease.next(new Checkpoint(
                                checkpoint.position().only(partition),
                                next.isEmpty() ? checkpoint.incidents() : List.of())
                        .toBytes())));
        return new AnalyzerLeases(store, next);
    }

    Collection<Lease> all() {
        return leases.values();
    }

    /** Whether the store has a commit that was never confirmed. */
    boolean isOvertaken() {
        Lease first = leases.firstEntry().getValue();
        return store.leases(first.name()).stream()
                .anyMatch(stored -> stored.name().equals(first.name()) && stored.sequence() > first.sequence());
    }

    /** As they are so many commits later. */
    Map<Integer, LeaseMark> marks(long commits) {
        return leases.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        entry -> LeaseMark.newBuilder()
                                .setFence(entry.getValue().fence())
                                .setSequence(entry.getValue().sequence() + commits)
                                .build()));
    }
}
