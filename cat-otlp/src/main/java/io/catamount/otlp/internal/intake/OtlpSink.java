package io.catamount.otlp.internal.intake;

import io.catamount.common.block.BlockBuilder;
import io.catamount.common.block.RefusedException;
import io.catamount.common.bytes.MalformedException;
import io.catamount.consumer.internal.engine.MessageConsumer;
import io.catamount.otlp.internal.decode.OtlpSignal;
import java.util.concurrent.CompletableFuture;

/** Takes OTLP requests. Safe for any thread. */
public interface OtlpSink {
    /** How many spans, points or lines were rejected for good, and why the first was. */
    record Receipt(long rejected, String reason) {}

    boolean hasRoom();

    /** Whether it will never have room again, so that waiting for it is no use. */
    default boolean isStopping() {
        return false;
    }

    /** Completes once the request is durable. Throws or fails with {@link MalformedException} if none of it can be taken. */
    CompletableFuture<Receipt> export(OtlpSignal signal, byte[] protobuf, String peer);

    /** Where refusals go. */
    MessageConsumer books();

    /** Enters in the books a request of which nothing could be taken. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for a refusal to be durable.
    default void refuse(MalformedException cause, String peer) {
        if (books().hasRoom()) {
            books().announce(1);
            books().consume(new BlockBuilder()
                    .refuse(RefusedException.reasonOf(cause), "", peer, "OTLP: " + cause.getMessage())
                    .seal());
        }
    }
}
