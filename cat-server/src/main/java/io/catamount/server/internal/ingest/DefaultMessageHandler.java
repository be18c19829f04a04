package io.catamount.server.internal.ingest;

import io.catamount.common.block.Block;
import io.catamount.consumer.internal.engine.MessageConsumer;
import io.catamount.consumer.internal.engine.RealtimeConsumer;
import io.catamount.consumer.internal.retention.RetentionClock;
import io.catamount.remoting.receiver.MessageHandler;
import java.time.Duration;

/** Joins the receiver to the consumer, and tells it which times the reports can take. */
public final class DefaultMessageHandler implements MessageHandler {
    private final MessageConsumer consumer;
    private final Duration reportRetention;
    private final RetentionClock time;

    public DefaultMessageHandler(MessageConsumer consumer, Duration reportRetention, RetentionClock time) {
        this.consumer = consumer;
        this.reportRetention = reportRetention;
        this.time = time;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // CAT's protocol has no acknowledgement to wait for.
    public void handle(Block block) {
        consumer.consume(block);
    }

    @Override
    public boolean hasRoom() {
        return consumer.hasRoom();
    }

    @Override
    public void announce(int frames) {
        consumer.announce(frames);
    }

    @Override
    public long earliestMillis(long nowMillis) {
        return time.cutoffMillis(reportRetention);
    }

    @Override
    public long latestMillis(long nowMillis) {
        return nowMillis + RealtimeConsumer.MAX_AHEAD.toMillis();
    }
}
