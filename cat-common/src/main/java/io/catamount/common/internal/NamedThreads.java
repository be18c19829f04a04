package io.catamount.common.internal;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes daemon threads called {@code cat-<role>-<n>}. */
public final class NamedThreads implements ThreadFactory {
    private final String role;
    private final AtomicInteger made = new AtomicInteger();

    public NamedThreads(String role) {
        this.role = role;
    }

    @Override
    public Thread newThread(Runnable work) {
        Thread thread = new Thread(work, "cat-" + role + "-" + made.incrementAndGet());
        thread.setDaemon(true);
        return thread;
    }
}
