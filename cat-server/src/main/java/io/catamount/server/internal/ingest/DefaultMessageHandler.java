package io.catamount.server.internal.ingest;

import io.catamount.common.block.Block;
import io.catamount.common.mask.Masker;
import io.catamount.consumer.internal.engine.MessageConsumer;
import io.catamount.consumer.internal.retention.AcceptedTimes;
import io.catamount.remoting.receiver.MessageHandler;
import io.catamount.server.internal.settings.EnvironmentMap;
import java.util.concurrent.CompletableFuture;

/**
 * The one way from the receivers to the log. It masks every block, so that no secret is stored. CAT's protocol calls
 * {@link #handle}; V1 and OTLP call {@link #consume}, as they acknowledge. Safe for any thread.
 */
public record DefaultMessageHandler(
        MessageConsumer next, Masker masker, EnvironmentMap environments, AcceptedTimes times)
        implements MessageHandler, MessageConsumer {
    @Override
    public CompletableFuture<Void> consume(Block block) {
        return next.consume(
                (environments.isEmpty() ? block : block.withDomains(environments::domainOf)).masked(masker));
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // CAT's protocol has no acknowledgement to wait for.
    public void handle(Block block) {
        consume(block);
    }

    @Override
    public boolean hasRoom() {
        return next.hasRoom();
    }

    @Override
    public void announce(int trees) {
        next.announce(trees);
    }

    @Override
    public long earliestMillis(long nowMillis) {
        return times.earliestMillis(nowMillis);
    }

    @Override
    public long latestMillis(long nowMillis) {
        return times.latestMillis(nowMillis);
    }
}
