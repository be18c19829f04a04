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

    /** On a transaction that is named for a queue: {@link #SEND} or {@link #RECEIVE}. */
    public static final String QUEUE = "queue";

    public static final String SEND = "send";
    public static final String RECEIVE = "receive";

    private Tags() {}
}
