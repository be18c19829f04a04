package io.catamount.common.message;

/** The tags of a span's detail that have a meaning to reports. */
public final class Tags {
    /** On an aggregate, or the group that heads a part of a trace: the outermost transaction under which its calls ran. Absent when they were outermost. */
    public static final String ENTRY_TYPE = "entry.type";

    public static final String ENTRY_NAME = "entry.name";

    /** The service at the other end of a call. */
    public static final String PEER = "peer";

    /** The address of that end, with or without a port. */
    public static final String HOST = "host";

    public static final String DATABASE = "database";

    /** On a transaction that is named for a queue: {@link #SEND}, {@link #RECEIVE}, {@link #POLL} or {@link #SETTLE}. */
    public static final String QUEUE = "queue";

    public static final String SEND = "send";
    public static final String RECEIVE = "receive";

    /** Fetching messages, which another transaction may then handle. */
    public static final String POLL = "poll";

    /** The type of the empty group that is the last tree of a process which stops cleanly. */
    public static final String STOPPED_TYPE = "Stopped";

    /** An exchange with the broker that moves no message, such as an acknowledgement or an empty poll. */
    public static final String SETTLE = "settle";

    /** In a block of joins, the type of a span whose duration is the time that a message waited in its queue. */
    public static final String QUEUE_WAIT_TYPE = "Queue.wait";

    private Tags() {}
}
