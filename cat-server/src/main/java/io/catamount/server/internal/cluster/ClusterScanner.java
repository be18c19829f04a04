package io.catamount.server.internal.cluster;

import io.catamount.consumer.internal.access.ServiceSelection;
import io.catamount.consumer.internal.access.Visibility;
import io.catamount.consumer.internal.log.partition.PartitionLog;
import io.catamount.consumer.internal.scan.LocalScanner;
import io.catamount.consumer.internal.scan.LogScanner;
import io.catamount.consumer.internal.scan.ScanBudget;
import io.catamount.consumer.internal.scan.ScanJob;
import io.catamount.consumer.internal.scan.ScanResult;
import io.catamount.consumer.report.Caveat;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;

/** Has each partition's owner scan it. A scan that is cancelled runs out on the other servers, so keep each one short. */
public final class ClusterScanner implements LogScanner {
    /** Leaves time for the answer within a call's patience. */
    private static final long LONGEST_MILLIS = 20_000;

    @SuppressWarnings("ArrayRecordComponent") // Nobody compares or changes the bytes.
    private record ScanRequest(String job, byte[] question, long budgetMillis, List<ServiceSelection> visible) {}

    /** The partitions are those that the server has in full. */
    @SuppressWarnings("ArrayRecordComponent")
    private record ScanReply(
            Set<Integer> partitions, byte[] answer, boolean finished, long expiredBeforeMillis, List<Caveat> caveats) {}

    private static final PeerCall<ScanRequest, ScanReply> SCAN =
            PeerCall.slow("scan", ScanRequest.class, ScanReply.class);

    private final PeerClient peers;
    private final OwnedPartitions owned;
    private final IntSupplier partitions;
    private final Function<Collection<PartitionLog>, LocalScanner> scannerOf;
    private final Map<String, ScanJob<?, ?>> jobs = new ConcurrentHashMap<>();

    public ClusterScanner(
            PeerClient peers,
            OwnedPartitions owned,
            IntSupplier partitions,
            Function<Collection<PartitionLog>, LocalScanner> scannerOf) {
        this.peers = peers;
        this.owned = owned;
        this.partitions = partitions;
        this.scannerOf = scannerOf;
        peers.serve(
                SCAN,
                request -> scanHere(
                        Optional.ofNullable(jobs.get(request.job))
                                .orElseThrow(() -> new IOException("no scan is called " + request.job)),
                        request));
    }

    @Override
    public void offer(ScanJob<?, ?> job) {
        jobs.put(job.name(), job);
    }

    @Override
    public <Q, A> ScanResult<A> run(ScanJob<Q, A> job, Q question, ScanBudget budget) {
        List<ScanReply> replies = peers.askAll(
                        SCAN,
                        new ScanRequest(
                                job.name(),
                                PeerClient.encode(question),
                                Math.min(budget.millis(), LONGEST_MILLIS),
                                Visibility.current().grants()))
                .all();
        List<Caveat> caveats = new ArrayList<>();
        Set<Integer> covered = new HashSet<>();
        List<A> parts = new ArrayList<>();
        for (ScanReply reply : replies) {
            // While a partition moves, two servers may answer for it, and its trees must not count twice.
            if (Collections.disjoint(covered, reply.partitions)) {
                covered.addAll(reply.partitions);
                parts.add(PeerClient.decode(reply.answer, job.answer()));
                caveats.addAll(reply.caveats);
            }
        }
        ClusterTraces.lacking(covered.size(), partitions.getAsInt())
                .ifPresent(why -> caveats.add(new Caveat(Caveat.Reason.UNREACHABLE, why)));
        return new ScanResult<>(
                parts,
                replies.stream().allMatch(ScanReply::finished),
                replies.stream().mapToLong(ScanReply::expiredBeforeMillis).max().orElse(0),
                caveats);
    }

    private <Q, A> ScanReply scanHere(ScanJob<Q, A> job, ScanRequest request) {
        List<PartitionLog> logs = owned.partitions().values().stream()
                .filter(log -> !log.isBehind())
                .toList();
        ScanResult<A> result = new Visibility(request.visible)
                .call(() -> scannerOf
                        .apply(logs)
                        .run(
                                job,
                                PeerClient.decode(request.question, job.question()),
                                ScanBudget.of(Duration.ofMillis(request.budgetMillis))));
        return new ScanReply(
                logs.stream().map(PartitionLog::number).collect(Collectors.toSet()),
                PeerClient.encode(result.parts().get(0)),
                result.finished(),
                result.expiredBeforeMillis(),
                result.caveats());
    }
}
