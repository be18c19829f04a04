package io.catamount.analyzers.node;

import io.catamount.common.window.MetricBucket;
import io.catamount.common.window.MetricEvent;

/**
 * Calls to add to one moment of a node, all at once.
 *
 * @param completed each counts as a pass and as a success
 * @param rtMicros their durations together
 * @param busyMicros the time that calls, whenever they completed, were running in that moment's bucket
 */
public record PastCalls(long completed, long failed, long blocked, long rtMicros, long minRtMicros, long busyMicros) {
    void addTo(MetricBucket bucket) {
        if (completed > 0) {
            bucket.add(MetricEvent.PASS, completed);
            bucket.addCompleted(completed, rtMicros, minRtMicros);
        }
        bucket.add(MetricEvent.EXCEPTION, failed);
        bucket.add(MetricEvent.BLOCK, blocked);
        bucket.add(MetricEvent.BUSY, busyMicros);
    }
}
