package io.catamount.otlp.internal.intake;

import io.catamount.common.block.BlockBuilder;
import io.catamount.common.block.RefusedException;
import io.catamount.common.bytes.MalformedException;
import io.catamount.consumer.internal.engine.MessageConsumer;
import io.catamount.otlp.internal.decode.OtlpSignal;
import io.catamount.otlp.internal.decode.PartialSuccess;
import java.util.concurrent.CompletableFuture;

/** Takes OTLP requests. Safe for any thread. */
public interface OtlpSink {
    boolean hasRoom();

    /** Whether {@link #hasRoom} will never be true again, so that holding a request is no use. */
    default boolean isStopping() {
        return false;
    }

    /** Completes once the request is durable. Throws or fails with {@link MalformedException} if none of it can be taken. */
    CompletableFuture<PartialSuccess> export(OtlpSignal signal, byte[] protobuf, String peer);

    /** Where {@link #refuse} logs refusals. */
    MessageConsumer consumer();

    /** Counts a request of which nothing could be taken as one refused tree. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for a refusal to be durable.
    default void refuse(MalformedException cause, String peer) {
        if (consumer().hasRoom()) {
            consumer().announce(1);
            consumer()
                    .consume(new BlockBuilder()
                            .refuse(RefusedException.reasonOf(cause), "", peer, "OTLP: " + cause.getMessage())
                            .seal());
        }
    }
}
