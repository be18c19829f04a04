package com.dianping.cat.message;

/** What {@link com.dianping.cat.Cat}'s methods of the same names call. */
public interface MessageProducer {
    String createMessageId();

    String createRpcServerId(String domain);

    boolean isEnabled();

    void logError(Throwable error);

    void logError(String message, Throwable error);

    void logEvent(String type, String name);

    void logEvent(String type, String name, String status, String data);

    void logHeartbeat(String type, String name, String status, String data);

    /** The kind is {@code C} for a count, {@code T} for milliseconds, {@code S} for an amount, or {@code S,C} for a count and their sum. */
    void logMetric(String name, String kind, String value);

    void logTrace(String type, String name);

    void logTrace(String type, String name, String status, String data);

    Event newEvent(String type, String name);

    ForkedTransaction newForkedTransaction(String type, String name);

    Heartbeat newHeartbeat(String type, String name);

    Metric newMetric(String type, String name);

    TaggedTransaction newTaggedTransaction(String type, String name, String tag);

    Trace newTrace(String type, String name);

    Transaction newTransaction(String type, String name);
}
