package io.catamount.client;

import org.jspecify.annotations.Nullable;

/** One thread's current transaction. Only that thread uses it. */
final class ThreadState {
    private @Nullable Call current;

    /** The call of the innermost scope. It stays a parent even once closed, as work may outlive its request. */
    private @Nullable Call pinned;

    @Nullable
    Call current() {
        Call call = current;
        // Another thread may have closed it.
        while (call != null && !call.isOpen() && call != pinned) {
            call = call.parent;
        }
        return call;
    }

    void setCurrent(Call call) {
        current = call;
    }

    /** Steps out of the call, and out of any descendant that was left open, if this thread is inside it. */
    void leave(Call call) {
        Call inside = current;
        while (inside != null && inside.depth > call.depth) {
            inside = inside.parent;
        }
        if (inside == call && call != pinned) {
            current = call.parent != null ? call.parent : pinned;
        }
    }

    TraceContext.Scope enter(@Nullable Call call) {
        Call outerCurrent = current;
        Call outerPinned = pinned;
        Thread owner = Thread.currentThread();
        current = call;
        pinned = call;
        return new TraceContext.Scope() {
            private boolean closed;

            @Override
            public void close() {
                if (!closed && Thread.currentThread().equals(owner)) {
                    closed = true;
                    current = outerCurrent;
                    pinned = outerPinned;
                }
            }
        };
    }
}
