package io.catamount.server.dispatch;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** A dispatcher's name, senders and lifecycle. Safe for any thread. */
public abstract class AbstractDispatcher<E> implements Dispatcher<E> {
    private final String name;
    private final List<Sender<E>> senders;
    private final Deque<Sender<E>> running = new ArrayDeque<>();

    protected AbstractDispatcher(String name, List<? extends Sender<E>> senders) {
        this.name = name;
        this.senders = List.copyOf(senders);
    }

    @Override
    public final String name() {
        return name;
    }

    @Override
    public final List<Sender<E>> senders() {
        return senders;
    }

    /** Starts the senders in order. If one throws, those before it are stopped again. */
    @Override
    public synchronized void start() {
        if (!running.isEmpty()) {
            return;
        }
        try {
            for (Sender<E> sender : senders) {
                sender.start();
                running.push(sender);
            }
        } catch (RuntimeException | Error e) {
            stopRunning().forEach(e::addSuppressed);
            throw e;
        }
    }

    /** Stops every sender, the last first, and only then throws if any did. */
    @Override
    public synchronized void stop() {
        List<Throwable> failures = stopRunning();
        if (!failures.isEmpty()) {
            IllegalStateException all = new IllegalStateException("some senders of " + name + " failed to stop");
            failures.forEach(all::addSuppressed);
            throw all;
        }
    }

    private List<Throwable> stopRunning() {
        List<Throwable> failures = new ArrayList<>();
        while (!running.isEmpty()) {
            try {
                running.pop().stop();
            } catch (RuntimeException | Error e) {
                failures.add(e);
            }
        }
        return failures;
    }

    protected static void throwExceptionIfNeeded(List<DispatcherException.Failure> failures)
            throws DispatcherException {
        if (!failures.isEmpty()) {
            throw new DispatcherException(failures);
        }
    }
}
