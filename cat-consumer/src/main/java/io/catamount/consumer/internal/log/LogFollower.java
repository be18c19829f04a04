package io.catamount.consumer.internal.log;

import io.catamount.common.internal.LogThrottle;
import io.catamount.common.internal.NamedThreads;
import io.catamount.common.lifecycle.Disposable;
import io.catamount.common.schema.Join;
import io.catamount.common.time.Clock;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands a listener each block that reaches the log from now on, on a thread of its own. Unlike an analyzer it saves
 * nothing and replays nothing, so the log keeps nothing for it.
 */
public final class LogFollower implements Disposable {
    private static final Logger LOG = LoggerFactory.getLogger(LogFollower.class);
    private static final Duration WAIT = Duration.ofSeconds(1);
    private static final Duration STOP = Duration.ofSeconds(10);

    private final BlockListener listener;
    private final LogCursor cursor;
    private final LogThrottle logThrottle;
    private final String name;
    private final Thread thread;
    private final CountDownLatch stop = new CountDownLatch(1);
    private LogPosition position;

    private LogFollower(String name, MessageLog log, BlockListener listener, Clock clock) {
        this.name = name;
        thread = new NamedThreads(name).newThread(this::run);
        this.listener = listener;
        logThrottle = new LogThrottle(clock);
        position = log.end();
        cursor = log.openCursor(position);
        Map<Integer, LogPosition.Mark> everything = new HashMap<>(position.partitions());
        everything.replaceAll((partition, mark) -> new LogPosition.Mark(Long.MAX_VALUE, mark.trees()));
        cursor.release(new LogPosition(everything));
    }

    public static LogFollower start(String name, MessageLog log, BlockListener listener, Clock clock) {
        LogFollower follower = new LogFollower(name, log, listener, clock);
        follower.thread.start();
        return follower;
    }

    private void run() {
        try (cursor) {
            while (stop.getCount() > 0) {
                try {
                    follow();
                } catch (IOException | RuntimeException | Error e) {
                    complain(e);
                    boolean unused = stop.await(WAIT.toMillis(), TimeUnit.MILLISECONDS);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void follow() throws IOException, InterruptedException {
        LogEntry entry = cursor.poll(WAIT);
        if (entry == null || entry.block().join() != Join.JOIN_NONE) {
            listener.idle();
            return;
        }
        long missed = position.treesMissingBefore(entry);
        position = position.after(entry);
        try {
            listener.accept(entry.block(), entry.receivedMillis());
        } catch (RuntimeException | Error e) {
            missed += entry.block().treeCount();
            complain(e);
        }
        if (missed > 0) {
            listener.missed(missed);
        }
    }

    private void complain(Throwable cause) {
        if (logThrottle.allows()) {
            LOG.error("The log's follower \"{}\" failed, and goes on. No count is affected.", name, cause);
        }
    }

    /** It does not interrupt, which would close a file that the cursor is reading. */
    @Override
    public void destroy() throws InterruptedException, TimeoutException {
        stop.countDown();
        cursor.wake();
        thread.join(STOP.toMillis());
        if (thread.isAlive()) {
            throw new TimeoutException(
                    "abandoned the log's follower \"" + name + "\" after " + STOP.toSeconds() + " seconds");
        }
    }
}
