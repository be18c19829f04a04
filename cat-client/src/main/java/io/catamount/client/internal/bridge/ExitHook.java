package io.catamount.client.internal.bridge;

import io.catamount.client.Catamount;
import io.catamount.client.internal.report.Reporter;

/** The shutdown hook that closes a client at the JVM's exit. */
public final class ExitHook {
    private static final ClientAccess CLIENT = Catamount.builder();

    private ExitHook() {}

    /** For a framework that closes the instance itself, once the requests that were running at the exit have ended. */
    public static void remove(Catamount cat) {
        Reporter reporter = CLIENT.reporterOf(cat);
        if (reporter != null && !reporter.removeExitHook()) {
            CLIENT.tracerOf(cat).log.info("The JVM is exiting, so Catamount may close before its owner is done");
        }
    }
}
