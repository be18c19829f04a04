package io.catamount.client.internal.trace;

import io.catamount.client.internal.safety.ClientLog;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the error that one thread recorded last. An exception is often both logged and given to a transaction, in either
 * order, and must count as one problem. The same object in another request is another problem, as the JVM reuses some
 * exceptions.
 */
public final class ErrorDeduplicator {
    private static final int MAX_CAUSES = 20;

    private @Nullable WeakReference<Throwable> error;
    /** The trace's start, which identifies the trace without keeping it alive. */
    private long traceNanos;

    private int depth;
    private boolean logged;
    /** The error was passed to {@code fail} or {@code error}, and has not been logged outside a trace since. */
    private boolean given;

    /** For an error that is given to the client. False if the log or a deeper call has recorded it in this trace. */
    public boolean isNewToRecord(Throwable thrown, @Nullable Call parent) {
        if (parent != null && (logged || parent.depth < depth) && isInTrace(parent) && isOrWraps(thrown)) {
            depth = parent.depth;
            given = true;
            return false;
        }
        remember(thrown, parent, false);
        return true;
    }

    /** For an error that is logged. Containers log what a request threw just after its transaction has ended. */
    public boolean isNewToLog(Throwable thrown, @Nullable Call parent) {
        if ((parent == null ? given : isInTrace(parent)) && isOrWraps(thrown)) {
            logged = true;
            given &= parent != null;
            return false;
        }
        remember(thrown, parent, true);
        return true;
    }

    private boolean isInTrace(Call call) {
        return call.part.startNanos == traceNanos;
    }

    private void remember(Throwable thrown, @Nullable Call parent, boolean fromLog) {
        error = new WeakReference<>(thrown);
        traceNanos = parent == null ? 0 : parent.part.startNanos;
        depth = parent == null ? 0 : parent.depth;
        logged = fromLog;
        given = !fromLog;
    }

    private boolean isOrWraps(Throwable thrown) {
        Throwable last = error == null ? null : error.get();
        // A container may log the cause of what it was thrown.
        return last != null && (leadsTo(thrown, last) || leadsTo(last, thrown));
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean leadsTo(Throwable outer, Throwable inner) {
        try {
            Throwable cause = outer;
            for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++, cause = cause.getCause()) {
                if (cause == inner) {
                    return true;
                }
            }
        } catch (Throwable e) {
            ClientLog.rethrowIfFatal(e);
        }
        return false;
    }
}
