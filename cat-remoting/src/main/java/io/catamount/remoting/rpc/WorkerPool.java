package io.catamount.remoting.rpc;

import io.catamount.common.internal.NamedThreads;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Makes executors for processors that must not run on an I/O thread. */
public final class WorkerPool {
    private WorkerPool() {}

    /** It starts all its threads before it queues, and refuses when the queue is full, which callers see as busy. */
    public static ExecutorService bounded(String name, int threads, int queued) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threads, threads, 1, TimeUnit.MINUTES, new ArrayBlockingQueue<>(queued), new NamedThreads(name));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
