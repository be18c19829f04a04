package io.catamount.client;

import io.catamount.client.internal.bridge.ClientAccess;
import io.catamount.client.internal.bridge.SimulatedProcess;
import io.catamount.client.internal.report.Reporter;
import io.catamount.client.internal.trace.Tracer;
import io.catamount.common.time.Clock;
import org.jspecify.annotations.Nullable;

/** Opens this package to {@code internal.bridge}, as the superclass of {@link CatamountBuilder}. See {@link ClientAccess}. */
abstract class PackageAccess extends ClientAccess {
    @Override
    protected final Tracer tracerOf(Catamount cat) {
        return cat.tracer;
    }

    @Override
    protected final @Nullable Reporter reporterOf(Catamount cat) {
        return cat.reporter;
    }

    @Override
    protected final @Nullable Catamount installed() {
        return Cat.installed();
    }

    @Override
    protected final boolean facadeCanStart() {
        return Cat.canStart();
    }

    @Override
    protected final Catamount disabled() {
        return Catamount.disabled();
    }

    @Override
    protected final Catamount startSimulated(CatamountBuilder settings, SimulatedProcess process) {
        Clock clock = new Clock() {
            @Override
            public long millis() {
                return process.epochNanos() / 1_000_000;
            }

            @Override
            public long nanos() {
                return process.epochNanos();
            }
        };
        return settings.start(clock, process);
    }
}
