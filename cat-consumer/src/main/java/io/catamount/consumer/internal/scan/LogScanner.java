package io.catamount.consumer.internal.scan;

/** Runs scans over one log, or over those of all the servers of a cluster. Safe for any thread. */
public interface LogScanner {
    /** Lets other servers ask for this job. Call it once, before the job is run. */
    default void offer(ScanJob<?, ?> job) {}

    <Q, A> ScanResult<A> run(ScanJob<Q, A> job, Q question, ScanBudget budget);
}
