package io.catamount.consumer.internal;

import io.catamount.common.internal.NamedThreads;
import io.catamount.common.internal.Throttle;
import io.catamount.common.lifecycle.Disposable;
import io.catamount.common.time.Clock;
import io.catamount.consumer.store.StoreException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the server's repeated work, each chore on a thread of its own so that a slow one delays no other. */
public final class Chores implements Disposable {
    private static final Logger LOG = LoggerFactory.getLogger(Chores.class);
    private static final long STOP_SECONDS = 15;

    private final Clock clock;
    private final List<ScheduledExecutorService> threads = new ArrayList<>();

    /** Work that is tried again at its next turn if it throws. */
    public interface Chore {
        void run() throws IOException;
    }

    public Chores(Clock clock) {
        this.clock = clock;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The chore reports its own failures.
    public synchronized void repeat(String name, Duration pause, Chore chore) {
        ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(new NamedThreads(name));
        threads.add(thread);
        Throttle logThrottle = new Throttle(clock);
        Runnable guarded = () -> {
            try {
                chore.run();
            } catch (IOException | RuntimeException e) {
                if (logThrottle.allows()) {
                    LOG.error(
                            "The {} chore failed, and will be tried again: {}",
                            name,
                            e instanceof StoreException ? e.getMessage() : e.toString());
                }
            }
        };
        thread.scheduleWithFixedDelay(guarded, 0, pause.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Lets a running chore finish: an interrupt would close the files that it has open. */
    @Override
    public synchronized void destroy() throws InterruptedException, TimeoutException {
        threads.forEach(ScheduledExecutorService::shutdown);
        for (ScheduledExecutorService thread : threads) {
            if (!thread.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS)) {
                throw new TimeoutException("abandoned a chore that ran for over " + STOP_SECONDS + " seconds");
            }
        }
    }
}
