package io.catamount.common.window;

/** What a {@link MetricBucket} adds up. */
public enum MetricEvent {
    /** Calls admitted. */
    PASS,
    /** Calls refused, which never ran. */
    BLOCK,
    /** Calls that ran and failed. */
    EXCEPTION,
    /** Calls completed, whether or not they failed. */
    SUCCESS,
    /** The durations of the completed calls, in microseconds. */
    RT,
    /** Calls admitted on the quota of a later bucket. */
    OCCUPIED_PASS,
    /** Microseconds that calls spent running within the bucket. Over its length, that is the mean concurrency. */
    BUSY
}
