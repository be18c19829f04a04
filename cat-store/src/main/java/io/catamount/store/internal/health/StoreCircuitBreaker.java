package io.catamount.store.internal.health;

import io.catamount.consumer.store.StoreException;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * While a store's server cannot be reached, lets one call a second through to try it, and fails the others at once.
 * Safe for any thread.
 */
public final class StoreCircuitBreaker {
    private static final Logger LOG = LoggerFactory.getLogger(StoreCircuitBreaker.class);
    private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final String store;
    private @Nullable String problem;
    private @Nullable Thread prober;
    private long nextProbeNanos;

    public StoreCircuitBreaker(String store) {
        this.store = store;
    }

    /** Throws while the server is known to be unreachable. Otherwise {@link #leave} must follow, whatever is thrown. */
    public synchronized void admit() {
        if (problem != null) {
            if (prober != null || System.nanoTime() - nextProbeNanos < 0) {
                throw new StoreException(problem, null);
            }
            prober = Thread.currentThread();
        }
    }

    public synchronized void answered() {
        if (problem != null) {
            LOG.info("The store {} answers again", store);
        }
        problem = null;
    }

    public synchronized void leave() {
        if (Thread.currentThread().equals(prober)) {
            prober = null;
        }
    }

    public synchronized StoreException connectionLost(Exception cause) {
        // A pool's own message only says that it has waited.
        Throwable reason = cause.getCause() != null && cause.getCause().getMessage() != null ? cause.getCause() : cause;
        problem = "the store " + store + " cannot be reached: " + reason.getMessage();
        nextProbeNanos = System.nanoTime() + PAUSE_NANOS;
        return new StoreException(problem, cause);
    }

    public synchronized Optional<String> problem() {
        return Optional.ofNullable(problem);
    }
}
