package io.catamount.common.message;

import io.catamount.common.bytes.MalformedException;

/** What a span records. */
public enum SpanKind {
    /** A timed call, which may have children. */
    TRANSACTION(1),
    /** Something that happened, with no duration. */
    EVENT(2),
    METRIC(3),
    HEARTBEAT(4),
    /** A log line; CAT calls it a trace record. */
    LOG(5),
    /** Holds spans that travel together, such as a bag of metrics. It is no call and is never counted. */
    GROUP(6);

    private static final SpanKind[] BY_CODE = {TRANSACTION, EVENT, METRIC, HEARTBEAT, LOG, GROUP};

    private final int code;

    SpanKind(int code) {
        this.code = code;
    }

    /** The number that stands for this kind in a block. */
    public int code() {
        return code;
    }

    public boolean canHaveChildren() {
        return this == TRANSACTION || this == GROUP;
    }

    public static SpanKind ofCode(int code) {
        if (code < 1 || code > BY_CODE.length) {
            throw new MalformedException("unknown span kind " + code);
        }
        return BY_CODE[code - 1];
    }
}
