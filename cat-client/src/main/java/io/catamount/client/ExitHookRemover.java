package io.catamount.client;

import io.catamount.client.internal.ExitHook;

/** Leaves the closing of an instance to its owner. */
final class ExitHookRemover implements ExitHook {
    @Override
    public void remove(Catamount cat) {
        try {
            if (cat.reporter != null) {
                Runtime.getRuntime().removeShutdownHook(cat.reporter.exitHook);
            }
        } catch (IllegalStateException exiting) {
            cat.tracer.faults.inform("The JVM is exiting, so Catamount may close before its owner is done");
        }
    }
}
