package io.catamount.client.internal.bridge;

import io.catamount.client.Catamount;
import io.catamount.client.CatamountBuilder;
import io.catamount.client.internal.report.Reporter;
import io.catamount.client.internal.trace.Tracer;
import org.jspecify.annotations.Nullable;

/**
 * What this package needs of the public types' package-private members. Java has no friend packages, and the public types
 * must gain no member, so every {@link CatamountBuilder} inherits an implementation whose methods only this package can call.
 */
public abstract class ClientAccess {
    protected abstract Tracer tracerOf(Catamount cat);

    /** Null for an instance that sends nothing. */
    protected abstract @Nullable Reporter reporterOf(Catamount cat);

    /** The facade's instance, without starting one. */
    protected abstract @Nullable Catamount installed();

    /** Whether the facade's first use would find a domain to start with. */
    protected abstract boolean facadeCanStart();

    /** A new instance that records nothing. */
    protected abstract Catamount disabled();

    protected abstract Catamount startSimulated(CatamountBuilder settings, SimulatedProcess process);
}
