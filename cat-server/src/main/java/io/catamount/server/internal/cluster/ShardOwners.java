package io.catamount.server.internal.cluster;

import io.catamount.common.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Which of the other servers takes each shard of OTLP, as they say themselves. Safe for any thread. */
final class ShardOwners {
    /** While every shard is open, only so many polls ask. */
    private static final int POLLS_BETWEEN_QUESTIONS = 4;

    private record OpenShards(Map<Integer, Long> fences) {}

    private static final PeerCall<String, OpenShards> OPEN_SHARDS =
            new PeerCall<>("otlp-shards", String.class, OpenShards.class, Duration.ofSeconds(2), false);

    private final PeerClient peers;
    private final OwnedShards own;
    private final Clock clock;
    private final Map<Integer, ClusterMember> byPartition = new ConcurrentHashMap<>();
    private volatile boolean inDoubt = true;
    private int polls;

    ShardOwners(PeerClient peers, OwnedShards own, Clock clock) {
        this.peers = peers;
        this.own = own;
        this.clock = clock;
        peers.serve(OPEN_SHARDS, nothing -> new OpenShards(own.openFences()));
    }

    Optional<ClusterMember> of(int partition) {
        return Optional.ofNullable(byPartition.get(partition));
    }

    /** Has the next poll ask, since a part was not taken. */
    void doubt() {
        inDoubt = true;
    }

    /** Call it a few times a second, on one thread. */
    void poll() {
        if (!inDoubt && ++polls % POLLS_BETWEEN_QUESTIONS != 0) {
            return;
        }
        long askedMillis = clock.millis();
        Map<Integer, OpenShards> answers = peers.askOthers(OPEN_SHARDS, "").byNode();
        List<ClusterMember> others = peers.membership().others();
        Map<Integer, Long> fences = new HashMap<>(own.openFences());
        for (ClusterMember member : others) {
            answers.getOrDefault(member.node(), new OpenShards(Map.of())).fences.forEach((partition, fence) -> {
                if (fence > fences.getOrDefault(partition, Long.MIN_VALUE)) {
                    fences.put(partition, fence);
                    byPartition.put(partition, member);
                }
            });
        }
        // A server that was only slow to answer keeps its shards.
        byPartition
                .values()
                .removeIf(owner -> others.stream().noneMatch(other -> other.incarnation() == owner.incarnation()));
        inDoubt = fences.size() < own.map.partitions().size();
        if (inDoubt) {
            own.noteHeldBack(askedMillis);
        }
    }
}
