package io.catamount.consumer.internal.log.file;

import io.catamount.common.block.BlockBuilder;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.log.LogEntry;
import io.catamount.consumer.internal.log.LogPosition;
import io.catamount.consumer.internal.log.TreeTotals;
import io.catamount.consumer.internal.log.segment.AppendFile;
import io.catamount.consumer.internal.log.segment.LogRecord;
import io.catamount.consumer.internal.log.segment.ProducerSequences;
import io.catamount.consumer.internal.log.segment.Segment;
import io.catamount.consumer.internal.log.segment.SegmentDirectory;
import io.catamount.consumer.internal.log.segment.SegmentWriter;
import io.catamount.consumer.internal.log.segment.TailCache;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one thread that compresses, writes and forces blocks, and then shows them to readers.
 *
 * <p>A block stays in memory until it is forced. When the disk fails, the writer takes back all since the last force
 * and tries again, for as long as it takes; meanwhile the queue fills and intake stops. Its waits are for the disk, so
 * they use real time.
 */
final class LogWriter implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(FileMessageLog.class);
    private static final long FORCE_SPACING_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long FORCE_BYTES = 4 << 20;

    /** So much is worth a force of its own. Waiting for more would only leave the collector decoded blocks to copy. */
    private static final long ENOUGH_BYTES = 1 << 20;

    private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long CAP_GRACE_NANOS = TimeUnit.SECONDS.toNanos(10);

    /** Retention by age removes whole segments, so none may span longer than this. */
    private static final long SEGMENT_MILLIS = TimeUnit.HOURS.toMillis(1);

    private final SegmentDirectory segments;
    private final AppendQueue queue;
    private final TailCache tail;
    private final AppendFile.Opener opener;
    private final Clock clock;
    private final LogRecord.Encoder encoder = new LogRecord.Encoder();
    private final List<AppendQueue.Pending> unforced = new ArrayList<>();
    private final ProducerSequences durableProducers;
    private SegmentWriter active;
    private TreeTotals durableTotals;
    private long nextOffset;
    private int written;
    private long unforcedBytes;
    private long nextForceNanos = System.nanoTime();
    private long lastUnderCapNanos = System.nanoTime();
    private boolean mustRewind;

    private volatile LogPosition end = LogPosition.BEGINNING;
    private volatile long segmentBytes;
    private volatile long allowanceBytes = Long.MAX_VALUE;
    private volatile @Nullable String problem;
    private volatile boolean stopped;
    private volatile long unwrittenTrees;
    private final AtomicLong failedWrites = new AtomicLong();

    LogWriter(
            SegmentDirectory segments,
            AppendQueue queue,
            TailCache tail,
            long segmentBytes,
            AppendFile.Opener opener,
            Clock clock)
            throws IOException {
        this.segments = segments;
        this.queue = queue;
        this.tail = tail;
        this.segmentBytes = segmentBytes;
        this.opener = opener;
        this.clock = clock;
        this.durableTotals = queue.totals();
        this.durableProducers = queue.producers();
        // The first record is written before there is any reader, so the tail begins just after it.
        this.nextOffset = tail.start() - 1;
        this.active = startSegment();
        this.end = end.after(openingEntry());
    }

    LogPosition end() {
        return end;
    }

    @Nullable
    String problem() {
        return problem;
    }

    boolean hasStopped() {
        return stopped;
    }

    /** What could not be written before the log closed. */
    long unwrittenTrees() {
        return unwrittenTrees;
    }

    long failedWrites() {
        return failedWrites.get();
    }

    long segmentBytes() {
        return segmentBytes;
    }

    void resizeSegments(long bytes) {
        segmentBytes = bytes;
    }

    void limitDiskBytes(long diskBytes) {
        allowanceBytes = diskBytes;
    }

    @Override
    public void run() {
        try (encoder) {
            while (step()) {
                // Each step waits for its work.
            }
        } catch (InterruptedException | RuntimeException | Error e) {
            problem = "the log's writer has stopped: " + e;
            stopped = true;
            LOG.error("The log's writer has stopped", e);
        } finally {
            finish();
        }
    }

    private boolean step() throws InterruptedException {
        boolean closing = queue.isClosed();
        if (!closing && !mustRewind && unforced.isEmpty() && isAtCap()) {
            queue.pause(RETRY_NANOS / 5);
            return true;
        }
        long wait = unforced.isEmpty()
                ? IDLE_NANOS
                : unforcedBytes >= ENOUGH_BYTES ? 0 : nextForceNanos - System.nanoTime();
        AppendQueue.Pending next = mustRewind ? null : queue.poll(wait);
        boolean drained = closing && next == null && !mustRewind;
        if (next != null) {
            unforced.add(next);
            unforcedBytes += next.block().bytes().length;
        }
        try {
            writeAndForce(next == null);
            if (problem != null) {
                LOG.info("The log is being written again");
                problem = null;
            }
            return !drained;
        } catch (IOException e) {
            boolean wasRetry = mustRewind;
            mustRewind = true;
            failedWrites.incrementAndGet();
            report("cannot write to " + segments.directory + ": " + e.getMessage());
            queue.pause(RETRY_NANOS);
            return !(closing && wasRetry);
        }
    }

    private boolean isAtCap() {
        boolean atCap = segments.diskBytes() >= allowanceBytes;
        if (!atCap) {
            lastUnderCapNanos = System.nanoTime();
        } else if (System.nanoTime() - lastUnderCapNanos > CAP_GRACE_NANOS) {
            report("the disk cap is reached, and the oldest traces cannot go until every analyzer has saved them");
        }
        return atCap;
    }

    private void report(String newProblem) {
        if (problem == null) {
            LOG.error("Intake is held back: {}", newProblem);
        }
        problem = newProblem;
    }

    private void writeAndForce(boolean nothingMoreToTake) throws IOException, InterruptedException {
        if (mustRewind) {
            written = 0;
            active.rewind();
        }
        for (; written < unforced.size(); written++) {
            AppendQueue.Pending pending = unforced.get(written);
            active.write(nextOffset + written, pending.receivedMillis(), pending.totals(), pending.block());
        }
        boolean due = nothingMoreToTake
                || unforcedBytes >= FORCE_BYTES
                || active.isFull(segmentBytes)
                || System.nanoTime() - nextForceNanos >= 0;
        if (due && !unforced.isEmpty()) {
            force();
        }
        if (unforced.isEmpty() && (active.isFull(segmentBytes) || isOld(active.segment()))) {
            roll();
        }
        mustRewind = false;
    }

    private void force() throws IOException, InterruptedException {
        active.force();
        for (AppendQueue.Pending pending : unforced) {
            publish(new LogEntry(
                    LogEntry.ONLY_PARTITION,
                    nextOffset++,
                    pending.receivedMillis(),
                    durableTotals.accepted(),
                    pending.block()));
            durableTotals = pending.totals();
            durableProducers.note(pending.block().producer(), pending.block().sequence());
            queue.settle(pending);
            pending.durable().complete(null);
        }
        unforced.clear();
        written = 0;
        unforcedBytes = 0;
        nextForceNanos = System.nanoTime() + FORCE_SPACING_NANOS;
    }

    private boolean isOld(Segment segment) {
        return nextOffset > segment.firstOffset + 1 && clock.millis() - segment.createdMillis >= SEGMENT_MILLIS;
    }

    private void roll() throws IOException, InterruptedException {
        SegmentWriter previous = active;
        previous.saveIndex();
        active = startSegment();
        publish(openingEntry());
        previous.close();
    }

    private SegmentWriter startSegment() throws IOException {
        Segment segment = new Segment(segments.directory, nextOffset, clock.millis(), durableTotals.accepted());
        SegmentWriter writer = SegmentWriter.create(segment, durableTotals, durableProducers, opener, encoder);
        segments.add(segment);
        nextOffset++;
        return writer;
    }

    /** Readers are shown a segment's empty first record too: passing it frees the segment before. */
    private LogEntry openingEntry() {
        Segment segment = active.segment();
        return new LogEntry(
                LogEntry.ONLY_PARTITION,
                segment.firstOffset,
                segment.createdMillis,
                segment.treesBefore,
                new BlockBuilder().seal());
    }

    private void publish(LogEntry entry) throws InterruptedException {
        tail.publish(entry);
        end = end.after(entry);
    }

    private void finish() {
        queue.close();
        unforced.addAll(queue.drain());
        unwrittenTrees = queue.totals().total() - durableTotals.total();
        unforced.forEach(pending -> pending.durable().completeExceptionally(new IOException(problem)));
        try (SegmentWriter last = active) {
            last.rewind();
            last.saveIndex();
        } catch (IOException e) {
            LOG.warn("The last segment's index was not saved, and will be rebuilt: {}", e.toString());
        }
    }
}
