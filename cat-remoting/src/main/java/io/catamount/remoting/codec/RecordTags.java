package io.catamount.remoting.codec;

import io.catamount.common.bytes.MalformedException;
import io.catamount.common.message.SpanKind;

/** The letters that NT1 and PT1 share. */
final class RecordTags {
    private RecordTags() {}

    static SpanKind leafKind(int tag) {
        switch (tag) {
            case 'E':
                return SpanKind.EVENT;
            case 'M':
                return SpanKind.METRIC;
            case 'H':
                return SpanKind.HEARTBEAT;
            case 'L':
                return SpanKind.LOG;
            default:
                throw new MalformedException("unknown record tag 0x" + Integer.toHexString(tag));
        }
    }
}
