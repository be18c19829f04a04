package io.catamount.otlp.internal.intake;

import io.catamount.common.block.Block;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.mask.Masker;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.engine.MessageConsumer;
import io.catamount.consumer.internal.log.BlockListener;
import io.catamount.consumer.internal.log.LogCursor;
import io.catamount.consumer.internal.log.LogEntry;
import io.catamount.consumer.internal.log.LogPosition;
import io.catamount.consumer.internal.log.MessageLog;
import io.catamount.consumer.internal.retention.AcceptedTimes;
import io.catamount.otlp.internal.decode.ExportRequest;
import io.catamount.otlp.internal.decode.OtlpSignal;
import io.catamount.otlp.internal.decode.PartialSuccess;
import io.catamount.otlp.internal.joins.SpanJoiner;
import io.catamount.otlp.internal.logs.LogDecoder;
import io.catamount.otlp.internal.metrics.CumulativeSeries;
import io.catamount.otlp.internal.metrics.MetricDecoder;
import io.catamount.otlp.internal.repeats.RecentExceptions;
import io.catamount.otlp.internal.repeats.RecentKeys;
import io.catamount.otlp.internal.spans.SpanBatch;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.ObjLongConsumer;
import java.util.stream.LongStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns OTLP requests into masked blocks, and logs them. Spans are decoded and written on the callers' threads, side by side.
 * One lock covers what depends on other requests: repeats, joins and running totals. Safe for any thread.
 */
public final class OtlpIntake implements OtlpSink, BlockListener {
    private static final Logger LOG = LoggerFactory.getLogger(OtlpIntake.class);

    /** Longer than any span waits for its join, so after this long without a request nothing needs a replay. */
    private static final long IDLE_MILLIS = Duration.ofMinutes(6).toMillis();

    /** What exporters held back while the server was down gets this long to arrive. */
    private static final long GRACE_MILLIS = 15_000;

    /** Every block wakes every analyzer, so fewer joins than this wait for the next tick. */
    private static final int JOINS_IN_A_BLOCK = 4_000;

    /** A restart remembers the spans of at least this long before the stop, which an exporter may not know to be stored. */
    private static final long REPLAYED_MILLIS = 60_000;

    private final MessageConsumer consumer;
    private final MessageLog log;
    private final AcceptedTimes times;
    private final Masker masker;
    private final Clock clock;
    private final ReplayPosition replayPosition;
    private final SpanJoiner joiner;
    private final CumulativeSeries totals;

    private final RecentKeys seen;
    private final RecentExceptions exceptions;
    private final long requestHeapBytes;
    private final OtlpShard shard;
    private CompletableFuture<Void> lastLogged = CompletableFuture.completedFuture(null);
    private Settled settled = new Settled(Long.MIN_VALUE, lastLogged);
    private long lastRequestMillis;
    private volatile boolean recovered;
    private volatile boolean stopping;
    private volatile long openedMillis;
    private volatile long stoppedMillis;
    private volatile ObjLongConsumer<String> onDomain = (domain, millis) -> {};

    /** Once the future is done, nothing that arrived before the time is needed again. */
    private record Settled(long beforeMillis, CompletableFuture<Void> durable) {}

    public OtlpIntake(
            OtlpShard shard,
            MessageConsumer consumer,
            MessageLog log,
            AcceptedTimes times,
            Masker masker,
            ReplayPosition.Storage storage,
            long heapBytes,
            Clock clock) {
        this.consumer = consumer;
        this.log = log;
        this.times = times;
        this.masker = masker;
        this.clock = clock;
        replayPosition = new ReplayPosition(storage);
        this.shard = shard;
        long stateBytes = heapBytes / shard.heapShares();
        joiner = new SpanJoiner(stateBytes * 9 / 20, shard.ownsTrace());
        totals = new CumulativeSeries(stateBytes / 4);
        seen = new RecentKeys(stateBytes * 3 / 10, false);
        exceptions = new RecentExceptions(shard.heapShares());
        requestHeapBytes = heapBytes;
        openedMillis = clock.millis();
        lastRequestMillis = openedMillis;
        recovered = replayPosition.get().isEmpty();
    }

    @Override
    public boolean hasRoom() {
        return isOpen() && consumer.hasRoom();
    }

    /** From now on exporters are told to try again. */
    public void stop() {
        if (!stopping) {
            stoppedMillis = clock.millis();
            stopping = true;
        }
    }

    @Override
    public boolean isStopping() {
        return stopping;
    }

    /** The last time at which requests were taken: now, or the stop. Empty until the replay has ended. */
    public OptionalLong lastOpenMillis() {
        return recovered ? OptionalLong.of(stopping ? stoppedMillis : clock.millis()) : OptionalLong.empty();
    }

    /** Whether it has replayed what it must, and has not been stopped. */
    public boolean isOpen() {
        return recovered && !stopping;
    }

    public long openedMillis() {
        return openedMillis;
    }

    /** The listener hears of each request's domains, with its time. It must not wait. */
    public void onDomain(ObjLongConsumer<String> listener) {
        onDomain = listener;
    }

    @Override
    public CompletableFuture<PartialSuccess> export(OtlpSignal signal, byte[] protobuf, String peer) {
        return shard.buffers().lend(protobuf.length, buffers -> export(signal, protobuf, peer, buffers));
    }

    /** Takes a request of other shards' spans that link to this shard's traces. Only their queue waits are logged. */
    public void acceptLinkingSpans(byte[] protobuf, String peer) {
        long nowMillis = clock.millis();
        List<Block> blocks = shard.buffers().lend(protobuf.length, buffers -> {
            ExportRequest export =
                    new ExportRequest(protobuf, peer, buffers, requestHeapBytes, times, masker, nowMillis);
            new SpanBatch(export).write();
            return export.finish();
        });
        synchronized (this) {
            blocks.forEach(block -> joiner.acceptLinkingSpans(block, nowMillis));
        }
    }

    /** Takes requests that Catamount's own clients have served, and that an OpenTelemetry caller may have caused. */
    public synchronized void acceptCallees(Block block, long receivedMillis) {
        joiner.acceptCallees(block, receivedMillis);
    }

    private CompletableFuture<PartialSuccess> export(
            OtlpSignal signal, byte[] protobuf, String peer, ExportRequest.Buffers buffers) {
        ExportRequest export =
                new ExportRequest(protobuf, peer, buffers, requestHeapBytes, times, masker, clock.millis());
        if (signal != OtlpSignal.TRACES) {
            synchronized (this) {
                long[] keys = signal == OtlpSignal.METRICS
                        ? new MetricDecoder(export, totals, seen).read()
                        : new LogDecoder(export, seen, exceptions).read();
                List<Block> blocks = export.finish();
                LongStream.of(keys).forEach(seen::add);
                return log(export, blocks);
            }
        }
        SpanBatch spans = new SpanBatch(export);
        synchronized (this) {
            spans.compare(seen, exceptions, joiner);
        }
        spans.write();
        List<Block> blocks = export.finish();
        // The joiner reads the spans, which are decoded here and not under the lock.
        blocks.forEach(Block::spans);
        blocks.forEach(consumer::prepare);
        synchronized (this) {
            // If another request has brought some of them meanwhile, this one begins again, and now keeps the lock.
            return spans.claim(seen) ? log(export, blocks) : export(signal, protobuf, peer, buffers);
        }
    }

    private CompletableFuture<PartialSuccess> log(ExportRequest export, List<Block> blocks) {
        long nowMillis = export.nowMillis;
        export.origins().forEach(origin -> onDomain.accept(origin.domain(), nowMillis));
        for (Block block : blocks) {
            replayPosition.hold(log.end());
            lastRequestMillis = nowMillis;
            boolean repeat = log.hasRequest(block.producer());
            append(block);
            if (!repeat) {
                totals.accept(block, nowMillis, false);
                joiner.acceptSpans(block, nowMillis);
                expire(nowMillis);
            }
        }
        if (joiner.pendingCount() >= JOINS_IN_A_BLOCK) {
            joiner.drain().forEach(this::append);
        }
        PartialSuccess result = export.partialSuccess();
        // Even a request of repeats waits, since their first copies may not be durable yet.
        return lastLogged.thenApply(durable -> result);
    }

    @Override
    public MessageConsumer consumer() {
        return consumer;
    }

    /** The position in the log from which the next start would replay. */
    public synchronized Optional<LogPosition> firstNeeded() {
        return replayPosition.get();
    }

    private void append(Block block) {
        consumer.announce((int) block.treesAndRefusals());
        lastLogged = consumer.consume(block);
    }

    private void expire(long nowMillis) {
        long flowingSinceMillis =
                Math.max(openedMillis, shard.lastHeldBackMillis().getAsLong());
        joiner.expire(nowMillis - flowingSinceMillis < GRACE_MILLIS ? 0 : nowMillis);
    }

    /** Call it a few times a second, on one thread. The first call replays the spans that the last run left waiting. */
    public void tick() {
        if (!recovered && (log.isBehind() || !shard.takeOver().getAsBoolean() || !recover())) {
            return;
        }
        synchronized (this) {
            long now = clock.millis();
            if (consumer.hasRoom()) {
                expire(now);
                joiner.retryConsumers(now);
                joiner.drain().forEach(this::append);
                advanceReplayPosition(now);
            }
        }
    }

    @SuppressWarnings("ReferenceEquality") // The very same future means that nothing was logged since.
    private void advanceReplayPosition(long nowMillis) {
        if (!settled.durable.isDone() || settled.durable.isCompletedExceptionally()) {
            return;
        }
        if (nowMillis - lastRequestMillis > IDLE_MILLIS && settled.durable == lastLogged) {
            replayPosition.release();
        }
        replayPosition.advance(settled.beforeMillis, nowMillis, log.end());
        settled = new Settled(
                Math.min(nowMillis - REPLAYED_MILLIS, Math.min(joiner.oldestMillis(), totals.oldestMillis(nowMillis))),
                lastLogged);
    }

    private boolean recover() {
        LogPosition end = log.end();
        LogPosition position = replayPosition.get().orElseThrow();
        try (LogCursor cursor = log.openCursor(position)) {
            for (LogEntry entry;
                    !position.reaches(end) && (entry = cursor.poll(Duration.ofSeconds(1))) != null;
                    position = position.after(entry)) {
                if (stopping) {
                    return false;
                }
                synchronized (this) {
                    if (entry.block().sequence() == 0 && entry.block().producer() != 0) {
                        SpanBatch.replay(entry.block(), seen);
                    }
                    totals.accept(entry.block(), entry.receivedMillis(), true);
                    joiner.replay(entry.block(), entry.receivedMillis());
                }
            }
        } catch (IOException | MalformedException e) {
            LOG.warn(
                    "The OTLP spans that were waiting for their other halves could not all be replayed: {}",
                    e.toString());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
        openedMillis = clock.millis();
        recovered = true;
        return true;
    }

    @Override
    public void accept(Block block, long receivedMillis) {
        if (recovered && block.sequence() != 0 && block.trees().hasLinks()) {
            acceptCallees(block, receivedMillis);
        }
    }

    @Override
    public void missed(long trees) {
        // Their callers are then reported by address.
    }

    @Override
    public void idle() {
        // Time is kept by tick.
    }
}
