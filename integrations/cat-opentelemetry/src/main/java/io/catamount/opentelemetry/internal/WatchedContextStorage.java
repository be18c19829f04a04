package io.catamount.opentelemetry.internal;

import io.catamount.client.internal.profile.SampledThread;
import io.catamount.client.internal.profile.ThreadRegistry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextStorage;
import io.opentelemetry.context.Scope;
import io.opentelemetry.instrumentation.api.instrumenter.LocalRootSpan;
import io.opentelemetry.sdk.trace.ReadableSpan;
import org.jspecify.annotations.Nullable;

/** Keeps each thread's current context where the sampler can see it. The agent carries contexts across executors itself. */
final class WatchedContextStorage implements ContextStorage {
    private final ContextStorage storage;
    private final ThreadRegistry<ReadableSpan> registry = new ThreadRegistry<>();

    @SuppressWarnings("ThreadLocalUsage") // There is one instance.
    private final ThreadLocal<WatchedThread> threads = ThreadLocal.withInitial(() -> registry.add(new WatchedThread()));

    private static final class WatchedThread extends SampledThread<ReadableSpan> {
        @Nullable
        Context context;

        /** Null too for a span that is not sampled, as it records nothing. */
        @Override
        protected @Nullable ReadableSpan span() {
            Context known = context;
            Span span = known == null ? null : Span.fromContext(known);
            return span instanceof ReadableSpan ? (ReadableSpan) span : null;
        }

        @Override
        protected ReadableSpan requestOf(ReadableSpan span) {
            Context known = context;
            Span root = known == null ? null : LocalRootSpan.fromContextOrNull(known);
            return root instanceof ReadableSpan
                            && !((ReadableSpan) root).hasEnded()
                            && root.getSpanContext()
                                    .getTraceId()
                                    .equals(span.getSpanContext().getTraceId())
                    ? (ReadableSpan) root
                    : span;
        }
    }

    WatchedContextStorage(ContextStorage storage, long slowNanos) {
        this.storage = storage;
        new AgentSpans().newSampler(registry, slowNanos).start();
    }

    @Override
    @SuppressWarnings("MustBeClosedChecker")
    public Scope attach(Context context) {
        Scope scope = storage.attach(context);
        WatchedThread thread = threads.get();
        thread.context = context;
        return () -> {
            scope.close();
            thread.context = storage.current();
        };
    }

    @Override
    public @Nullable Context current() {
        return storage.current();
    }

    @Override
    public Context root() {
        return storage.root();
    }
}
