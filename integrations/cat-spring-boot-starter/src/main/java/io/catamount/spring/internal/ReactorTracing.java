package io.catamount.spring.internal;

import io.catamount.client.Catamount;
import io.catamount.client.TraceContext;
import io.catamount.client.Transaction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/** Begins transactions when a publisher is subscribed to, in the trace that the subscriber is in. */
final class ReactorTracing {
    private ReactorTracing() {}

    /** Starts a call in the subscriber's trace context, or else in the fallback. */
    static <T> T begin(Catamount cat, ContextView subscriber, TraceContext fallback, Supplier<T> start) {
        try (TraceContext.Scope scope = subscriber
                .<TraceContext>getOrEmpty(TraceContextAccessor.keyOf(cat))
                .orElse(fallback)
                .makeCurrent()) {
            return start.get();
        }
    }

    /** Makes a transaction of each subscription, closed before the subscriber gets the terminal signal. */
    static @Nullable Object timed(Catamount cat, String type, String name, @Nullable Object publisher) {
        TraceContext caller = cat.context();
        String key = TraceContextAccessor.keyOf(cat);
        Function<ContextView, Transaction> begin =
                subscriber -> begin(cat, subscriber, caller, () -> cat.transaction(type, name));
        if (publisher instanceof Mono<?> mono) {
            return Mono.deferContextual(subscriber -> {
                Transaction call = begin.apply(subscriber);
                return mono.doOnError(call::fail)
                        .doOnTerminate(call::close)
                        .doOnCancel(call::close)
                        .contextWrite(context -> context.put(key, call.context()));
            });
        }
        if (publisher instanceof Flux<?> flux) {
            return Flux.deferContextual(subscriber -> {
                Transaction call = begin.apply(subscriber);
                return flux.doOnError(call::fail)
                        .doOnTerminate(call::close)
                        .doOnCancel(call::close)
                        .contextWrite(context -> context.put(key, call.context()));
            });
        }
        return publisher;
    }
}
