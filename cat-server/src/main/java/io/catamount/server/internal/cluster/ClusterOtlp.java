package io.catamount.server.internal.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.catamount.common.block.Block;
import io.catamount.common.block.RefusalReason;
import io.catamount.common.block.RefusedException;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.engine.MessageConsumer;
import io.catamount.consumer.internal.log.UnreachableException;
import io.catamount.consumer.internal.task.PeriodicTasks;
import io.catamount.otlp.internal.decode.BytesHash;
import io.catamount.otlp.internal.decode.OtlpSignal;
import io.catamount.otlp.internal.decode.PartialSuccess;
import io.catamount.otlp.internal.intake.OtlpIntake;
import io.catamount.otlp.internal.intake.OtlpSink;
import io.catamount.otlp.internal.shards.CalleeBatches;
import io.catamount.otlp.internal.shards.RequestSplitter;
import io.catamount.otlp.internal.shards.ShardPart;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Splits each OTLP request among the shards, and has their owners take the parts. Spans are joined with their other halves, repeats
 * are known, and running totals are turned into steps in one intake's memory, so all that belongs together must meet there.
 * Safe for any thread.
 */
public final class ClusterOtlp implements OtlpSink {
    /** One owner's parts go in one call, unless they are larger than this together. */
    private static final int CALL_BYTES = 4 << 20;

    private static final int MAX_UNFINISHED = 2_000;

    private record Delivery(OtlpSignal signal, List<ShardPart> parts, String peer) {}

    /** With a refusal, the whole part was rejected. With no receipt, it was not taken and must be sent again. */
    private record Outcome(
            @Nullable PartialSuccess receipt, @Nullable RefusalReason refusal) {
        static final Outcome NOT_TAKEN = new Outcome(null, null);
        static final Outcome TAKEN = new Outcome(new PartialSuccess(0, ""), null);
    }

    /** An exporter waits no longer for its answer. */
    private static final PeerCall<Delivery, Outcome[]> DELIVER =
            new PeerCall<>("otlp-parts", Delivery.class, Outcome[].class, Duration.ofSeconds(10), true);

    private final PeerClient peers;
    private final KafkaIntake kafka;
    private final OwnedShards own;
    private final ShardOwners owners;
    private final CalleeBatches callees;
    private final long maxRepeatedBytes;
    private final Clock clock;

    /** By their hashes, the requests of which only some parts were taken, so that the next attempt sends just the others. */
    private final Cache<Long, List<Outcome>> unfinished = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MAX_UNFINISHED)
            .build();

    private volatile boolean stopping;

    public ClusterOtlp(
            PeerClient peers,
            KafkaIntake kafka,
            OwnedShards own,
            CalleeBatches callees,
            long maxRepeatedBytes,
            Clock clock) {
        this.peers = peers;
        this.kafka = kafka;
        this.own = own;
        this.callees = callees;
        this.maxRepeatedBytes = maxRepeatedBytes;
        this.clock = clock;
        owners = new ShardOwners(peers, own, clock);
        peers.serveLater(
                DELIVER,
                delivery -> all(delivery.parts.stream()
                                .map(part -> takeHere(delivery.signal, part, delivery.peer))
                                .toList())
                        .thenApply(outcomes -> outcomes.toArray(Outcome[]::new)));
    }

    public void schedule(PeriodicTasks tasks) {
        tasks.repeat("otlp-owners", Duration.ofMillis(250), () -> {
            if (kafka.stalledSinceMillis().isPresent() || kafka.problem().isPresent()) {
                own.noteHeldBack(clock.millis());
            }
            owners.poll();
        });
        tasks.repeat("otlp-callees", Duration.ofMillis(250), () -> {
            List<ShardPart> parts = callees.drain();
            // Callees that are not taken are not sent again. Their callers are then reported by address.
            all(deliver(OtlpSignal.TRACES, parts, "")).join();
        });
    }

    public void stop() {
        stopping = true;
        own.stop();
    }

    @Override
    public boolean isStopping() {
        return stopping;
    }

    @Override
    public boolean hasRoom() {
        return !stopping && kafka.hasRoom();
    }

    @Override
    public CompletableFuture<PartialSuccess> export(OtlpSignal signal, byte[] protobuf, String peer) {
        List<ShardPart> parts = RequestSplitter.split(own.map, signal, protobuf, maxRepeatedBytes);
        long hash = BytesHash.mix(BytesHash.of(protobuf, protobuf.length), signal.httpPath.hashCode());
        List<Outcome> earlier = requireNonNullElse(
                unfinished.asMap().remove(hash), Collections.nCopies(parts.size(), Outcome.NOT_TAKEN));
        List<ShardPart> missing = IntStream.range(0, parts.size())
                .filter(part -> earlier.get(part).receipt == null)
                .mapToObj(parts::get)
                .toList();
        return all(deliver(signal, missing, peer)).thenApply(delivered -> {
            Iterator<Outcome> next = delivered.iterator();
            List<Outcome> outcomes = new ArrayList<>(earlier);
            outcomes.replaceAll(outcome -> outcome.receipt == null ? next.next() : outcome);
            if (outcomes.contains(Outcome.NOT_TAKEN)) {
                unfinished.put(hash, outcomes);
                owners.doubt();
                throw new CompletionException(new UnreachableException(
                        "no server takes the OTLP of partition "
                                + parts.get(outcomes.indexOf(Outcome.NOT_TAKEN)).partition() + " just now",
                        null));
            }
            return sum(outcomes, peer);
        });
    }

    /** The parts of a request that is malformed only in some of them have been taken, and so it is a partial success. */
    private PartialSuccess sum(List<Outcome> outcomes, String peer) {
        long rejected = 0;
        String reason = "";
        RefusedException refusal = null;
        for (Outcome outcome : outcomes) {
            PartialSuccess receipt = requireNonNull(outcome.receipt);
            rejected += receipt.rejected();
            reason = reason.isEmpty() ? receipt.reason() : reason;
            refusal = outcome.refusal == null ? refusal : new RefusedException(outcome.refusal, receipt.reason());
        }
        if (refusal != null) {
            if (outcomes.stream().allMatch(outcome -> outcome.refusal != null)) {
                throw refusal;
            }
            refuse(refusal, peer);
        }
        return new PartialSuccess(rejected, reason);
    }

    /** An outcome for each part, in their order. None fails. */
    private List<CompletableFuture<Outcome>> deliver(OtlpSignal signal, List<ShardPart> parts, String peer) {
        Map<ClusterMember, List<ShardPart>> byOwner =
                new TreeMap<>(Comparator.comparingLong(ClusterMember::incarnation));
        for (ShardPart part : parts) {
            if (own.intakeOf(part.partition()).isEmpty()) {
                owners.of(part.partition())
                        .ifPresent(owner -> byOwner.computeIfAbsent(owner, absent -> new ArrayList<>())
                                .add(part));
            }
        }
        // The other servers are called first, so that they decode while this one does.
        IdentityHashMap<ShardPart, CompletableFuture<Outcome>> sent = new IdentityHashMap<>();
        byOwner.forEach((owner, itsParts) -> {
            for (List<ShardPart> call : inCalls(itsParts)) {
                CompletableFuture<Outcome[]> answer = peers.ask(owner, DELIVER, new Delivery(signal, call, peer));
                IntStream.range(0, call.size())
                        .forEach(part -> sent.put(
                                call.get(part),
                                answer.handle(
                                        (outcomes, failure) -> failure == null ? outcomes[part] : Outcome.NOT_TAKEN)));
            }
        });
        return parts.stream()
                .map(part -> requireNonNullElseGet(sent.get(part), () -> takeHere(signal, part, peer)))
                .toList();
    }

    private static List<List<ShardPart>> inCalls(List<ShardPart> parts) {
        List<List<ShardPart>> calls = new ArrayList<>();
        long bytes = 0;
        for (ShardPart part : parts) {
            bytes += part.bytes().length;
            if (calls.isEmpty() || bytes > CALL_BYTES) {
                calls.add(new ArrayList<>());
                bytes = part.bytes().length;
            }
            calls.get(calls.size() - 1).add(part);
        }
        return calls;
    }

    private CompletableFuture<Outcome> takeHere(OtlpSignal signal, ShardPart part, String peer) {
        OtlpIntake intake =
                own.intakeOf(part.partition()).filter(OtlpIntake::hasRoom).orElse(null);
        if (intake == null || stopping) {
            return CompletableFuture.completedFuture(Outcome.NOT_TAKEN);
        }
        try {
            switch (part.kind()) {
                case ITEMS -> {
                    return intake.export(signal, part.bytes(), peer)
                            .handle((receipt, failure) ->
                                    failure == null ? new Outcome(receipt, null) : Outcome.NOT_TAKEN);
                }
                case LINKING_SPANS -> intake.acceptLinkingSpans(part.bytes(), peer);
                case CALLEES -> intake.acceptCallees(Block.parse(part.bytes()), clock.millis());
            }
            return CompletableFuture.completedFuture(Outcome.TAKEN);
        } catch (MalformedException e) {
            // A copy's spans are counted as rejected by the shard that they belong to.
            long rejected = part.kind() == ShardPart.Kind.ITEMS ? part.items() : 0;
            return CompletableFuture.completedFuture(new Outcome(
                    new PartialSuccess(rejected, String.valueOf(e.getMessage())), RefusedException.reasonOf(e)));
        }
    }

    private static <T> CompletableFuture<List<T>> all(List<CompletableFuture<T>> futures) {
        return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new))
                .thenApply(done -> futures.stream().map(CompletableFuture::join).toList());
    }

    @Override
    public MessageConsumer consumer() {
        return kafka;
    }
}
