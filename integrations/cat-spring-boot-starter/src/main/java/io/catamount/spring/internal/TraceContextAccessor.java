package io.catamount.spring.internal;

import io.catamount.client.Catamount;
import io.catamount.client.TraceContext;
import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ThreadLocalAccessor;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;

/** Makes a subscription's {@link TraceContext} current on whichever thread runs its operators. */
final class TraceContextAccessor implements ThreadLocalAccessor<TraceContext>, AutoCloseable {
    private final Catamount cat;
    private final String key;
    private final TraceContext nowhere;

    /** Each setting is undone by one restoring, in reverse order. */
    @SuppressWarnings("ThreadLocalUsage") // Each instance has its own traces.
    private final ThreadLocal<Deque<TraceContext.Scope>> scopes = ThreadLocal.withInitial(ArrayDeque::new);

    TraceContextAccessor(Catamount cat) {
        this.cat = cat;
        this.key = keyOf(cat);
        // This thread may be in a transaction, and a new one is in none.
        this.nowhere = CompletableFuture.supplyAsync(cat::context, task -> new Thread(task).start())
                .join();
        ContextRegistry.getInstance().registerThreadLocalAccessor(this);
    }

    /** The registry is one for the JVM, which may hold several applications. */
    static String keyOf(Catamount cat) {
        return "io.catamount." + System.identityHashCode(cat);
    }

    @Override
    public Object key() {
        return key;
    }

    @Override
    public TraceContext getValue() {
        return cat.context();
    }

    @Override
    public void setValue(TraceContext context) {
        scopes.get().push(context.makeCurrent());
    }

    @Override
    public void setValue() {
        setValue(nowhere);
    }

    @Override
    public void restore(TraceContext previous) {
        restore();
    }

    @Override
    public void restore() {
        TraceContext.Scope scope = scopes.get().poll();
        if (scope != null) {
            scope.close();
        }
    }

    @Override
    public void close() {
        ContextRegistry.getInstance().removeThreadLocalAccessor(key);
    }
}
