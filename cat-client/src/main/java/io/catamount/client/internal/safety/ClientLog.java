package io.catamount.client.internal.safety;

import io.catamount.common.internal.LogThrottle;
import io.catamount.common.time.Clock;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Logs the client's own failures, throttled, through {@code java.util.logging}, which every JVM has. */
public final class ClientLog {
    private static final Logger LOG = Logger.getLogger("io.catamount.client");

    private final LogThrottle throttle;

    public ClientLog(Clock clock) {
        throttle = new LogThrottle(clock);
    }

    /**
     * For whatever the application's own callbacks throw, checked exceptions and failed assertions included. Only a failure
     * of the JVM itself is passed on to the application.
     */
    public static void rethrowIfFatal(Throwable thrown) {
        if (thrown instanceof VirtualMachineError && !(thrown instanceof StackOverflowError)) {
            throw (VirtualMachineError) thrown;
        }
    }

    public void failed(String doing, Throwable cause) {
        try {
            if (throttle.allows()) {
                LOG.log(Level.WARNING, "Catamount failed while " + doing, cause);
            }
        } catch (RuntimeException | LinkageError | OutOfMemoryError unlogged) {
            // The same cause may fail the application's logging too, and the caller must go on.
        }
    }

    public void warn(String message) {
        LOG.warning(message);
    }

    public void info(String message) {
        LOG.info(message);
    }
}
