package io.catamount.server.internal.cluster;

import static java.util.Objects.requireNonNull;

import io.catamount.consumer.store.Document;
import io.catamount.consumer.store.Store;
import io.catamount.otlp.internal.shards.ShardMap;
import io.catamount.server.internal.ingest.StoredReplayPosition;
import io.catamount.store.internal.document.DocumentCollection;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The topic that a store's counts came from. Its positions mean nothing in another, and a return to an earlier one would count
 * its records again.
 *
 * @param firstOffsets where each partition began when this store first used it
 */
public record TopicHistory(String name, String id, long sinceMillis, List<Long> firstOffsets, List<String> formerIds) {
    private static final String COLLECTION = "topic";

    /** Call it before a topic is made, so that a mistyped name leaves none behind. */
    public static void requireName(Store store, String name) throws IOException {
        Optional<TopicHistory> known = stored(store);
        if (known.isPresent() && !known.get().name.equals(name)) {
            throw known.get().refusal("not " + name);
        }
    }

    /** Notes the topic as the store's, unless it is already. {@code onMove} runs before one is noted in the place of another. */
    public static TopicHistory enter(Store store, KafkaTopic topic, boolean mayMove, long nowMillis, Runnable onMove)
            throws IOException {
        TopicHistory known = stored(store).orElse(null);
        if (known != null) {
            if (known.id.equals(topic.id())) {
                return known;
            } else if (known.formerIds.contains(topic.id())) {
                throw new IOException("this store has moved on from the topic "
                        + topic.settings().topic() + " to " + known.name + ", and would count its trees twice");
            } else if (!mayMove) {
                throw known.refusal("and the one of that name in " + topic.settings() + " is another");
            }
        }
        // Only a topic that is new to the store. A refusal of one that is in use would itself lose trees.
        Optional<String> unsafe = topic.durabilityProblem();
        if (unsafe.isPresent()) {
            throw new IOException(unsafe.get());
        }
        if (known != null) {
            onMove.run();
        }
        TopicHistory next = new TopicHistory(
                topic.settings().topic(),
                topic.id(),
                nowMillis,
                topic.firstOffsets(),
                known == null
                        ? List.of()
                        : Stream.concat(known.formerIds.stream(), Stream.of(known.id))
                                .toList());
        documents(store).put("current", next);
        return next;
    }

    /**
     * How many partitions the producers are spread over. Only a partition knows a producer's repeats, so the number is fixed
     * by the first server that asks, and partitions that are added later move no producer.
     */
    public int producerPartitions(Store store, KafkaTopic topic) {
        return (int) fix(store, "producer-partitions", topic.partitions());
    }

    /** How OTLP is divided, which the first server that asks fixes too. */
    public ShardMap otlpShards(Store store, KafkaTopic topic, long nowMillis) throws IOException {
        // A replay position from before this is fixed is that of a release without shards, or of another topic.
        boolean tookOtlp =
                new StoredReplayPosition(store, Leadership.PARTITION).load().isPresent();
        return new ShardMap(
                producerPartitions(store, topic), fix(store, "otlp-shards-since", tookOtlp ? nowMillis : 0));
    }

    /** The first number that any server has proposed under this name, for this topic. */
    private long fix(Store store, String name, long proposed) {
        String key = name + " " + id;
        store.writeIf(
                new Document(ClusterMembership.CLUSTER, key, null),
                new Document(ClusterMembership.CLUSTER, key, Long.toString(proposed)));
        return Long.parseLong(
                requireNonNull(store.list(ClusterMembership.CLUSTER).get(key)));
    }

    long firstOffset(int partition) {
        return partition < firstOffsets.size() ? firstOffsets.get(partition) : 0;
    }

    private IOException refusal(String difference) {
        return new IOException("this store's cluster uses the topic " + name + ", " + difference
                + "; check --kafka and --kafka-topic, or add --kafka-new-topic true to leave that one for good");
    }

    private static Optional<TopicHistory> stored(Store store) {
        return documents(store).all().stream().findFirst();
    }

    private static DocumentCollection<TopicHistory> documents(Store store) {
        return new DocumentCollection<>(store, COLLECTION, TopicHistory.class);
    }
}
