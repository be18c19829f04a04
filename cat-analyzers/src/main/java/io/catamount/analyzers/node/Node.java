package io.catamount.analyzers.node;

import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;

/**
 * The recent calls of something, with the methods of Sentinel's {@code Node}. Safe for any thread. Reading changes nothing.
 *
 * <p>Totals are over the <i>minute</i>: the running second and the 59 before it. Rates are over the <i>second window</i>,
 * whose newest bucket is still filling, so with two buckets steady traffic reads up to half low. For a chart or an alert,
 * take finished seconds from {@link #metricsSince}. Durations are milliseconds unless the name says otherwise.
 */
public interface Node {
    /** What {@link #tryOccupyNext} answers to mean no. Every real wait is shorter. */
    long OCCUPY_TIMEOUT_MILLIS = 500;

    /**
     * The finished seconds that a reader had not seen.
     *
     * @param seconds those with anything in them, oldest first
     * @param nextMillis what to ask with next time
     * @param missedSeconds how many seconds were no longer kept, because the reader came too late
     */
    record Page(List<MetricNode> seconds, long nextMillis, long missedSeconds) {}

    /** Passed and blocked. */
    long totalRequest();

    long totalPass();

    /** Calls completed, the failed ones included. */
    long totalSuccess();

    long blockRequest();

    /** Calls that ran and failed. */
    long totalException();

    double passQps();

    double blockQps();

    double totalQps();

    double successQps();

    /** The rate of completions in the best bucket of the second window. */
    double maxSuccessQps();

    double exceptionQps();

    double occupiedPassQps();

    /** 0 when no call has completed in the second window. */
    double avgRt();

    /** 0 when no call has completed in the second window. */
    double minRt();

    /** Calls in flight. */
    int curThreadNum();

    /** In the last finished second. */
    double previousBlockQps();

    /** In the last finished second. */
    double previousPassQps();

    /** The finished seconds of the minute that have anything in them, by their start. */
    Map<Long, MetricNode> metrics();

    /** Hands each finished second to a reader once. Begin with 0, which misses nothing. */
    Page metricsSince(long fromMillis);

    /** The seconds whose start passes the test and that have anything in them, the running one too, oldest first. */
    List<MetricNode> rawMetricsInMin(LongPredicate startMillis);

    void addPassRequest(int count);

    /** Adds completed calls, which took this long together. */
    void addRtAndSuccess(long rtMillis, int count);

    void addRtMicrosAndSuccess(long rtMicros, int count);

    void increaseBlockQps(int count);

    void increaseExceptionQps(int count);

    void increaseThreadNum();

    void decreaseThreadNum();

    /** The wait until the passes would fit under a threshold per second, or {@link #OCCUPY_TIMEOUT_MILLIS}. */
    long tryOccupyNext(long nowMillis, int count, double threshold);

    /** The passes booked for buckets that have not begun. */
    long waiting();

    /** Books passes for a time at most a second ahead. They count in the second window from then. */
    void addWaitingRequest(long futureMillis, int count);

    /** Counts booked passes in the minute, now. */
    void addOccupiedPass(int count);

    /** Empties the second window and drops the bookings. The minute stays. */
    void reset();

    /** The buckets of the second window, as text. */
    String debug();
}
