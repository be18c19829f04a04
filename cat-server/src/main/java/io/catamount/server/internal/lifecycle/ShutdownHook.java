package io.catamount.server.internal.lifecycle;

import io.catamount.common.lifecycle.Disposable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** The one ordered shutdown: lower priorities first, and equal ones as they were added. Safe for any thread. */
public final class ShutdownHook {
    public static final int DEFAULT_PRIORITY = 10;

    private record Step(Disposable disposable, int priority) {}

    private final List<Step> steps = new ArrayList<>();
    private boolean destroyed;

    public void addDisposable(Disposable disposable) {
        addDisposable(disposable, DEFAULT_PRIORITY);
    }

    public synchronized void addDisposable(Disposable disposable, int priority) {
        if (destroyed) {
            throw new IllegalStateException("the shutdown has already run");
        }
        steps.add(new Step(disposable, priority));
    }

    /**
     * Runs every step, whatever the earlier ones threw, and returns what they threw. A second call waits for the first
     * and does nothing.
     */
    public synchronized List<Throwable> destroyAll() {
        destroyed = true;
        steps.sort(Comparator.comparingInt(Step::priority));
        List<Throwable> failures = new ArrayList<>();
        for (Step step : steps) {
            try {
                step.disposable.destroy();
            } catch (Throwable e) {
                failures.add(e);
                Collections.addAll(failures, e.getSuppressed());
            }
        }
        steps.clear();
        return failures;
    }
}
