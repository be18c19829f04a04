package io.catamount.client.internal.profile;

import java.util.Iterator;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The live threads that have run a span, virtual ones included. Any thread may add itself, and one goes through them. */
public final class ThreadRegistry<S> {
    /** A thread that comes while there are so many is not sampled. */
    static final int MAX_THREADS = 20_000;

    /** By thread, as the common pool clears its threads' locals, and each then comes again. */
    private final ConcurrentHashMap<Thread, SampledThread<S>> threads = new ConcurrentHashMap<>();

    /** Until a sampler runs, nothing would forget the threads that end. */
    private volatile boolean open;

    public <T extends SampledThread<S>> T add(T thread) {
        if (open && threads.size() < MAX_THREADS) {
            threads.put(thread.thread, thread);
        }
        return thread;
    }

    void open() {
        open = true;
    }

    void close() {
        open = false;
        threads.clear();
    }

    void forEachLive(Consumer<SampledThread<S>> action) {
        Iterator<SampledThread<S>> all = threads.values().iterator();
        // Threads may come faster than they are gone through.
        for (int left = threads.size(); left > 0 && all.hasNext(); left--) {
            SampledThread<S> next = all.next();
            if (next.thread.isAlive()) {
                action.accept(next);
            } else {
                all.remove();
            }
        }
    }
}
