package io.catamount.client;

import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A place in a trace, to carry to another thread or service. Immutable, and safe for any thread. */
public final class TraceContext {
    private final Tracer tracer;
    private final @Nullable Call call;

    TraceContext(Tracer tracer, @Nullable Call call) {
        this.tracer = tracer;
        this.call = call;
    }

    /** Ends what {@link #makeCurrent} began. Close it on the same thread. */
    public interface Scope extends AutoCloseable {
        @Override
        void close();
    }

    /** Until the scope is closed, transactions started on this thread are children of this place. */
    public Scope makeCurrent() {
        return tracer.threadState().enter(call);
    }

    public Runnable wrap(Runnable task) {
        return () -> {
            try (Scope scope = makeCurrent()) {
                task.run();
            }
        };
    }

    public <T> Callable<T> wrapCallable(Callable<T> task) {
        return () -> {
            try (Scope scope = makeCurrent()) {
                return task.call();
            }
        };
    }

    /**
     * An executor whose every task runs here, whichever thread submits it. Give it to the asynchronous stages of a
     * {@code CompletableFuture}, which are submitted by whatever thread completed the stage before.
     */
    public Executor bind(Executor executor) {
        return task -> executor.execute(wrap(task));
    }

    /**
     * Writes the headers that make another service's tree part of this trace, W3C's and CAT's, and the one that names
     * this service. Once for each request.
     */
    public void inject(@Nullable BiConsumer<String, String> headers) {
        if (call != null && headers != null) {
            try {
                Propagation.inject(call, headers);
            } catch (Throwable e) {
                Faults.rethrowIfFatal(e);
                tracer.faults.note("writing trace headers", e);
            }
        }
    }
}
