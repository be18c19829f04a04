package io.catamount.store.internal.health;

import io.catamount.consumer.store.StoreException;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The outcome of a repeated check of a service, so that its health is known with no traffic. A check that hangs counts as
 * failed, in real time. One thread runs the checks, and any may ask.
 */
public final class HealthProbe {
    private static final Logger LOG = LoggerFactory.getLogger(HealthProbe.class);

    /** The message of what it throws becomes the probe's problem. */
    public interface Check {
        void run() throws IOException;
    }

    private final String service;
    private final Duration timeout;
    private volatile @Nullable Long runningSinceNanos;
    private volatile @Nullable String failure;

    /** The service is named as in the middle of a sentence. */
    public HealthProbe(String service, Duration timeout) {
        this.service = service;
        this.timeout = timeout;
    }

    /** Returns why the check failed, if it did. */
    public Optional<String> run(Check check) {
        runningSinceNanos = System.nanoTime();
        try {
            check.run();
            if (failure != null) {
                LOG.info("The probe of {} passes again", service);
            }
            failure = null;
        } catch (IOException | StoreException e) {
            if (failure == null) {
                LOG.warn("The probe of {} failed: {}", service, e.getMessage());
            }
            failure = String.valueOf(e.getMessage());
        } finally {
            runningSinceNanos = null;
        }
        return Optional.ofNullable(failure);
    }

    /** Why the last check failed, or that the present one hangs. It does not block. */
    public Optional<String> problem() {
        Long since = runningSinceNanos;
        String last = failure;
        return last == null && since != null && System.nanoTime() - since > timeout.toNanos()
                ? Optional.of(service + " does not answer")
                : Optional.ofNullable(last);
    }
}
