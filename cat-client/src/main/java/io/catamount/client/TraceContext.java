package io.catamount.client;

import io.catamount.client.internal.safety.ClientLog;
import io.catamount.client.internal.trace.Call;
import io.catamount.client.internal.trace.Propagation;
import io.catamount.client.internal.trace.ThreadContext;
import io.catamount.client.internal.trace.Tracer;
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
        return new OpenScope(tracer.threadContext(), call);
    }

    private static final class OpenScope extends ThreadContext.PinnedScope implements Scope {
        OpenScope(ThreadContext thread, @Nullable Call call) {
            super(thread, call);
        }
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
     * Writes the headers that make another service's tree part of this trace, once for each request. If the transaction
     * has been given a {@linkplain Transaction#host host}, they are those that {@link #inject(String, BiConsumer)} writes for
     * it. Without one, as for a queue, the receiver is taken for one of the company's own services.
     */
    public void inject(@Nullable BiConsumer<String, String> headers) {
        Call.Extras extras = call == null || call.isIncoming() ? null : call.extras;
        write(extras == null || extras.host.isEmpty() ? null : extras.host, headers);
    }

    /**
     * Writes the headers for a request to this address. A third party gets W3C's {@code traceparent} alone. The company's
     * {@linkplain CatamountBuilder#ownHosts own hosts} also get CAT's ids and this service's name.
     *
     * @param address a host, with or without a port, or a URL. Null is a third party
     */
    public void inject(@Nullable String address, @Nullable BiConsumer<String, String> headers) {
        write(address == null ? "" : address, headers);
    }

    private void write(@Nullable String address, @Nullable BiConsumer<String, String> headers) {
        if (call != null && headers != null) {
            try {
                Propagation.inject(call, address == null || tracer.ownHosts.has(address), headers);
            } catch (Throwable e) {
                ClientLog.rethrowIfFatal(e);
                tracer.log.failed("writing trace headers", e);
            }
        }
    }
}
