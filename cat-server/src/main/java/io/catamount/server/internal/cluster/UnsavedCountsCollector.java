package io.catamount.server.internal.cluster;

import io.catamount.consumer.internal.engine.RealtimeConsumer;
import io.catamount.consumer.internal.query.ClusterReports;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gathers from every server what it has counted and not saved. */
public final class UnsavedCountsCollector implements ClusterReports.Owners {
    private static final PeerCall<byte[], byte[]> UNSAVED = PeerCall.quick("unsaved", byte[].class, byte[].class);
    private static final PeerCall<String, String[]> DOMAINS = PeerCall.quick("domains", String.class, String[].class);
    private static final PeerCall<String, Boolean> CHECKPOINT =
            PeerCall.slow("checkpoint", String.class, Boolean.class);

    private final PeerClient peers;
    private final IntSupplier partitions;

    public UnsavedCountsCollector(PeerClient peers, OwnedPartitions ownedPartitions, IntSupplier partitions) {
        this.peers = peers;
        this.partitions = partitions;
        peers.serve(UNSAVED, question -> {
            Optional<RealtimeConsumer> engine = ownedPartitions.engine();
            return engine.isPresent() ? engine.get().unsaved(question) : new byte[0];
        });
        peers.serve(
                DOMAINS,
                nothing -> ownedPartitions
                        .engine()
                        .map(RealtimeConsumer::openDomains)
                        .orElse(Set.of())
                        .toArray(String[]::new));
        peers.serveLater(
                CHECKPOINT,
                nothing -> ownedPartitions
                        .engine()
                        .map(RealtimeConsumer::checkpoint)
                        .orElse(CompletableFuture.completedFuture(null))
                        .thenApply(saved -> true)
                        .orTimeout(CHECKPOINT.patience().toSeconds(), TimeUnit.SECONDS));
    }

    @Override
    public int partitions() {
        return partitions.getAsInt();
    }

    @Override
    public List<byte[]> unsaved(byte[] question) {
        return peers.askAll(UNSAVED, question).all();
    }

    @Override
    public Set<String> openDomains() {
        return peers.askAll(DOMAINS, "").all().stream().flatMap(Stream::of).collect(Collectors.toSet());
    }

    /** Whether every server has saved all that it had counted. */
    public boolean checkpoint() {
        return peers.askAll(CHECKPOINT, "").silent().isEmpty();
    }
}
