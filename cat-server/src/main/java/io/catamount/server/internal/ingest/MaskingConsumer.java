package io.catamount.server.internal.ingest;

import io.catamount.common.block.Block;
import io.catamount.common.mask.Masker;
import io.catamount.consumer.internal.engine.MessageConsumer;
import java.util.concurrent.CompletableFuture;

/** Stands between every receiver and the log, so that no secret is stored. */
public record MaskingConsumer(MessageConsumer next, Masker masker) implements MessageConsumer {
    @Override
    public CompletableFuture<Void> consume(Block block) {
        return next.consume(block.masked(masker));
    }

    @Override
    public boolean hasRoom() {
        return next.hasRoom();
    }

    @Override
    public void announce(int trees) {
        next.announce(trees);
    }
}
