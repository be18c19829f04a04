package io.catamount.client.internal.trace;

import io.catamount.client.internal.profile.SampledThread;
import org.jspecify.annotations.Nullable;

/** One thread's current transaction. Only that thread changes it. */
public final class ThreadContext extends SampledThread<Call> {
    /** Entries that are never closed would otherwise each keep the one before. */
    private static final int MAX_SUSPENDED = 8;

    public final ErrorDeduplicator errors = new ErrorDeduplicator();

    private @Nullable Call current;

    /** The call of the innermost scope. It stays a parent even once closed, as work may outlive its request. */
    private @Nullable Call pinned;

    private @Nullable Suspended suspended;

    /** What was current when an entry began, and will be again when it ends. */
    private static final class Suspended {
        final Call entry;
        final Call outer;
        final @Nullable Suspended earlier;
        final int count;

        Suspended(Call entry, Call outer, @Nullable Suspended earlier) {
            this.entry = entry;
            this.outer = outer;
            this.earlier = earlier;
            this.count = earlier == null ? 1 : earlier.count + 1;
        }
    }

    public @Nullable Call current() {
        Call call = current;
        // Another thread may have closed it.
        while (call != null && !call.isOpen() && call != pinned) {
            call = stepOutOf(call);
            current = call;
        }
        return call;
    }

    @Override
    protected @Nullable Call span() {
        Call call = current;
        while (call != null && !call.isOpen()) {
            call = call.parent;
        }
        return call;
    }

    @Override
    protected Call requestOf(Call span) {
        Call request = span;
        for (Call above = span.parent; above != null; above = above.parent) {
            request = above.isOpen() ? above : request;
        }
        return request;
    }

    /** Makes the root of a new trace current, whatever this thread is inside. */
    void setEntry(Call entry) {
        Call outer = current();
        Suspended earlier = suspended != null && suspended.count < MAX_SUSPENDED ? suspended : null;
        suspended = outer == null ? null : new Suspended(entry, outer, earlier);
        current = entry;
    }

    void setCurrent(Call call) {
        current = call;
    }

    /** Steps out of the call, and out of any descendant that was left open, if this thread is inside it. */
    public void leave(Call call) {
        Call inside = current;
        while (inside != null && inside.depth > call.depth && inside != pinned) {
            inside = inside.parent;
        }
        if (inside == call && call != pinned) {
            current = stepOutOf(call);
        }
    }

    private @Nullable Call stepOutOf(Call call) {
        if (call.parent != null) {
            return call.parent;
        }
        Suspended latest = suspended;
        if (latest == null || latest.entry != call) {
            return pinned;
        }
        suspended = latest.earlier;
        return latest.outer;
    }

    /** Pins a call as the thread's current one, until it is closed on the same thread. */
    public abstract static class PinnedScope {
        private final ThreadContext thread;
        private final @Nullable Call outerCurrent;
        private final @Nullable Call outerPinned;
        private final @Nullable Suspended outerSuspended;
        private final Thread owner = Thread.currentThread();
        private boolean closed;

        protected PinnedScope(ThreadContext thread, @Nullable Call call) {
            this.thread = thread;
            outerCurrent = thread.current;
            outerPinned = thread.pinned;
            outerSuspended = thread.suspended;
            thread.current = call;
            thread.pinned = call;
            thread.suspended = null;
        }

        public void close() {
            if (!closed && Thread.currentThread().equals(owner)) {
                closed = true;
                thread.current = outerCurrent;
                thread.pinned = outerPinned;
                thread.suspended = outerSuspended;
            }
        }
    }
}
