package io.catamount.server.dispatch;

import io.catamount.common.internal.NamedThreads;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs all of a sender's code on one thread of its own, under a time-out. A call that ignores its interruption makes
 * the later ones time out too, so it can neither pile up threads nor be overtaken. Safe for any thread.
 */
final class SenderExecutor<E> {
    private static final Logger LOG = LoggerFactory.getLogger(SenderExecutor.class);
    private static final long STOP_MILLIS = 200;

    private final Sender<E> sender;
    private final Duration timeout;
    private final ThreadPoolExecutor thread = new ThreadPoolExecutor(
            1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), new NamedThreads("sender-call"));

    /** Only the executor's thread touches it. */
    private boolean started;

    SenderExecutor(Sender<E> sender, Duration timeout) {
        this.sender = sender;
        this.timeout = timeout;
    }

    /** Returns why the event was not taken, or null if it was. */
    @Nullable
    SenderException send(E event, Predicate<String> recipients) throws InterruptedException {
        FutureTask<Boolean> call = new FutureTask<>(() -> {
            if (!started) {
                sender.start();
                started = true;
            }
            sender.send(event, recipients);
            return true;
        });
        try {
            thread.execute(call);
            call.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
            return null;
        } catch (ExecutionException e) {
            return e.getCause() instanceof SenderException said
                    ? said
                    : SenderException.temporary("The sender threw " + e.getCause());
        } catch (TimeoutException e) {
            return SenderException.temporary("No answer within " + timeout.toMillis() + " ms.");
        } catch (RejectedExecutionException e) {
            return SenderException.temporary("The sender is stopped.");
        } finally {
            call.cancel(true);
            thread.remove(call);
        }
    }

    /** Waits only briefly for the sender to stop. */
    void close() throws InterruptedException {
        thread.execute(() -> {
            try {
                if (started) {
                    sender.stop();
                }
            } catch (RuntimeException | Error e) {
                LOG.warn("The sender {} failed to stop: {}", sender.name(), e.toString());
            }
        });
        thread.shutdown();
        thread.awaitTermination(STOP_MILLIS, TimeUnit.MILLISECONDS);
    }
}
