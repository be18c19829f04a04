package io.catamount.common.block;

import io.catamount.common.bytes.MalformedException;

/** Why a frame or tree was received and not accepted. */
public enum RefusalReason {
    /** The bytes are of no protocol that the server speaks. */
    UNKNOWN_PROTOCOL(1, "unknownProtocol"),
    NEGATIVE_LENGTH(2, "negativeLength"),
    /** Too many bytes in the frame, or too many spans in the tree. */
    OVERSIZED(3, "oversized"),
    /** The connection ended or stalled inside a frame. */
    TRUNCATED(4, "truncated"),
    MALFORMED(5, "malformed"),
    TOO_DEEP(6, "tooDeep"),
    /** Dated before the oldest report that is kept. */
    TOO_OLD(7, "tooOld"),
    /** Dated too far in the future. */
    TOO_EARLY(8, "tooEarly");

    private final int code;
    private final String label;

    RefusalReason(int code, String label) {
        this.code = code;
        this.label = label;
    }

    /** The number that stands for this reason in stored data. */
    public int code() {
        return code;
    }

    /** The word for it in the API. */
    public String label() {
        return label;
    }

    /** Whether the tree was sound and only its time was not, which CAT calls a network time error. */
    public boolean isTimeError() {
        return this == TOO_OLD || this == TOO_EARLY;
    }

    public static RefusalReason ofCode(long code) {
        for (RefusalReason reason : values()) {
            if (reason.code == code) {
                return reason;
            }
        }
        throw new MalformedException("unknown refusal reason " + code);
    }
}
