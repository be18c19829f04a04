package io.catamount.client.internal.trace;

import io.catamount.client.internal.flow.FlowDecision;
import io.catamount.client.internal.safety.ClientLog;
import io.catamount.client.internal.safety.SafeText;
import io.catamount.common.message.Span;
import io.catamount.common.schema.LimitRule;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Asks flow control to admit a call, and records the decision in its trace. */
public final class CallAdmission {
    static final String BLOCKED = "Limit.blocked";
    static final String SHADOW = "Limit.shadow";
    public static final String SEEN = "Limit.seen";
    public static final String OPEN = "Limit.open";

    private CallAdmission() {}

    /** Waits for the call's turn, if a rule gave it one. An interrupt ends the wait, and the call goes ahead. */
    public static void admit(Call call, @Nullable Object @Nullable [] arguments, boolean urgent, long nanos) {
        long wait = call.decision == null ? decide(call, call.name, arguments, urgent, nanos) : 0;
        if (wait > 0) {
            call.part.tracer.pause.accept(wait);
        }
    }

    /**
     * Applies the rules on this name that the call has not passed yet. It does not wait, but returns the nanoseconds by which
     * the call must be delayed.
     */
    public static long admitAs(Call call, String name, @Nullable Object... arguments) {
        return decide(call, name, arguments, false, call.part.tracer.clock.nanos());
    }

    private static long decide(
            Call call, String name, @Nullable Object @Nullable [] arguments, boolean urgent, long nanos) {
        Tracer tracer = call.part.tracer;
        FlowDecision decision = call.isOpen() && !call.isBlocked()
                ? tracer.flow.admit(call, name, arguments, urgent, nanos, call.decision)
                : null;
        if (decision == null) {
            return 0;
        }
        call.decision = decision;
        LimitRule refusedBy = decision.refusedBy();
        if (refusedBy != null) {
            tracer.event(call, BLOCKED, refusedBy.getName(), Span.SUCCESS, null);
            return 0;
        }
        for (int i = 0; i < decision.shadowRefusals().size(); i++) {
            tracer.event(call, SHADOW, decision.shadowRefusals().get(i), Span.SUCCESS, null);
        }
        if (decision.waitNanos() > 0) {
            call.addData("queuedMs", TimeUnit.NANOSECONDS.toMillis(decision.waitNanos()));
        }
        return decision.waitNanos();
    }

    static void park(long nanos) {
        long until = System.nanoTime() + nanos;
        for (long left = nanos; left > 0 && !Thread.currentThread().isInterrupted(); left = until - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }

    /** An index counts from the end if it is negative. A name is looked up in a first argument that is a map or a function. */
    @SuppressWarnings("unchecked")
    static @Nullable String parameter(@Nullable Object @Nullable [] arguments, String indexOrName, ClientLog log) {
        if (arguments == null || arguments.length == 0) {
            return null;
        }
        try {
            Object value;
            if (isIndex(indexOrName)) {
                int index = Integer.parseInt(indexOrName);
                index += index < 0 ? arguments.length : 0;
                value = index >= 0 && index < arguments.length ? arguments[index] : null;
            } else if (arguments[0] instanceof Function) {
                value = ((Function<String, ?>) arguments[0]).apply(indexOrName);
            } else {
                value = arguments[0] instanceof Map ? ((Map<?, ?>) arguments[0]).get(indexOrName) : null;
            }
            return value == null ? null : SafeText.of(value);
        } catch (Throwable e) {
            ClientLog.rethrowIfFatal(e);
            log.failed("reading the parameter " + indexOrName, e);
            return null;
        }
    }

    private static boolean isIndex(String text) {
        char first = text.charAt(0);
        return text.length() <= 3
                && (first == '-' || Character.isDigit(first))
                && Character.isDigit(text.charAt(text.length() - 1));
    }
}
