package io.catamount.server.internal.cluster;

import io.catamount.common.block.RefusalReason;
import io.catamount.common.block.RefusedException;
import io.catamount.common.bytes.MalformedException;
import io.catamount.consumer.internal.engine.MessageConsumer;
import io.catamount.otlp.internal.decode.OtlpSignal;
import io.catamount.otlp.internal.decode.PartialSuccess;
import io.catamount.otlp.internal.intake.OtlpSink;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Passes every OTLP request to the leader. Spans are joined with their other halves, and running totals turned into steps, in
 * one server's memory; were requests shared out, some would count twice.
 */
public final class ClusterOtlp implements OtlpSink {
    @SuppressWarnings("ArrayRecordComponent") // Nobody compares or changes the bytes.
    private record Request(OtlpSignal signal, byte[] protobuf, String peer) {}

    /** With a refusal, the whole request was rejected, and the receipt has the reason. */
    private record Outcome(PartialSuccess receipt, @Nullable RefusalReason refusal) {}

    private static final PeerCall<Request, Outcome> EXPORT = PeerCall.slow("otlp", Request.class, Outcome.class);

    private final PeerClient peers;
    private final KafkaIntake kafka;
    private volatile @Nullable OtlpSink own;
    private volatile boolean stopping;

    public ClusterOtlp(PeerClient peers, KafkaIntake kafka) {
        this.peers = peers;
        this.kafka = kafka;
        peers.serveLater(EXPORT, this::exportHere);
    }

    /** Sets the local intake when this server becomes the leader, and null when it stops leading. */
    public void lead(@Nullable OtlpSink intake) {
        own = intake;
    }

    public void stop() {
        stopping = true;
    }

    @Override
    public boolean isStopping() {
        return stopping;
    }

    @Override
    public boolean hasRoom() {
        OtlpSink here = own;
        return !stopping
                && (here != null
                        ? here.hasRoom()
                        : peers.membership().otherLeader().isPresent());
    }

    @Override
    public CompletableFuture<PartialSuccess> export(OtlpSignal signal, byte[] protobuf, String peer) {
        Request request = new Request(signal, protobuf, peer);
        return peers.membership()
                .otherLeader()
                .filter(leader -> own == null)
                .map(leader -> peers.ask(leader, EXPORT, request))
                .orElseGet(() -> exportHere(request))
                .thenApply(outcome -> {
                    if (outcome.refusal != null) {
                        throw new RefusedException(outcome.refusal, outcome.receipt.reason());
                    }
                    return outcome.receipt;
                });
    }

    private CompletableFuture<Outcome> exportHere(Request request) {
        OtlpSink here = own;
        if (here == null || stopping || !here.hasRoom()) {
            return CompletableFuture.failedFuture(new IOException("this server cannot take OTLP just now"));
        }
        try {
            return here.export(request.signal, request.protobuf, request.peer)
                    .thenApply(receipt -> new Outcome(receipt, null));
        } catch (MalformedException e) {
            return CompletableFuture.completedFuture(
                    new Outcome(new PartialSuccess(0, String.valueOf(e.getMessage())), RefusedException.reasonOf(e)));
        }
    }

    @Override
    public MessageConsumer consumer() {
        return kafka;
    }
}
