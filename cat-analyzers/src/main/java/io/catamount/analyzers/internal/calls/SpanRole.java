package io.catamount.analyzers.internal.calls;

import java.net.URL;

/** What a span stands for: a request, an outgoing call of some kind, or a logged exception. */
public enum SpanRole {
    /** An ordinary event, or no call at all. */
    NONE,
    /** Holds spans that only travelled together, each of which is a root of its own. */
    WRAPPER,
    /** A transaction of no special type. */
    OTHER,
    URL,
    /** The serving side of a remote call. */
    SERVICE,
    /** The handling of a message from a queue. */
    RECEIVE,
    /** The fetching of messages, which is no request, as their handling may be one. */
    POLL,
    /** An exchange with a broker that moves no message. */
    SETTLE,
    /** The calling side of a remote call. */
    CALL,
    SQL,
    CACHE,
    SEND,
    /** An event that logs an exception. */
    ERROR;

    /** By CAT's naming conventions, plus two types for queues, which CAT lacks. */
    public static SpanRole ofTransaction(String type) {
        return switch (type) {
            case "System", "_CatMergeTree" -> WRAPPER;
            case "URL" -> URL;
            case "Service", "PigeonService" -> SERVICE;
            case "Call", "PigeonCall" -> CALL;
            case "SQL" -> SQL;
            case "Queue.send" -> SEND;
            case "Queue.receive" -> RECEIVE;
            default -> type.startsWith("Cache.") || type.startsWith("Squirrel.") ? CACHE : OTHER;
        };
    }

    public boolean isConsuming() {
        return this == RECEIVE || this == POLL;
    }

    public boolean isOutgoing() {
        return this == CALL || this == SQL || this == CACHE || this == SEND;
    }

    /** Whether it is work that the application does, rather than work that it asks for. */
    public boolean canBeRequest() {
        return this == URL || this == SERVICE || this == RECEIVE || this == OTHER;
    }
}
