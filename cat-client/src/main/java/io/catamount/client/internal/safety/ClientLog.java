package io.catamount.client.internal.safety;

import io.catamount.common.internal.LogThrottle;
import io.catamount.common.time.Clock;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Tells the application's log of the client's own trouble, sparingly, through the one logger that every JVM has. */
public final class ClientLog {
    private static final Logger LOG = Logger.getLogger("io.catamount.client");

    private final LogThrottle throttle;

    public ClientLog(Clock clock) {
        throttle = new LogThrottle(clock);
    }

    /**
     * For what the application's own callbacks throw, which may be checked, from Kotlin, or an error such as a failed
     * assertion. Only a JVM in trouble is the application's to hear of.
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
            // What failed the client may fail the application's logging too, and its caller must go on.
        }
    }

    public void warn(String message) {
        LOG.warning(message);
    }

    public void info(String message) {
        LOG.info(message);
    }
}
