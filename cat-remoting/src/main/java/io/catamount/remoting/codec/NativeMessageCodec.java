package io.catamount.remoting.codec;

import io.catamount.common.block.TreeWriter;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.message.SpanKind;

/**
 * NT1, CAT's binary tree. Numbers are varints; a string is its byte count and its bytes.
 *
 * <pre>
 * frame  = "NT1" domain hostName ip  threadGroup threadId threadName  id  parentId rootId session  span
 * span   = 't' startMillis type name  span*  'T' status data durationMicros
 *        | ('E' | 'M' | 'H' | 'L') millis type name status data
 * </pre>
 */
public final class NativeMessageCodec implements MessageCodec {
    @Override
    public String magic() {
        return "NT1";
    }

    @Override
    public void decode(byte[] frame, int from, int to, long nowMillis, TreeWriter tree) {
        ByteSource in = new ByteSource(frame, from, to);
        tree.begin(frame, skipThreeStrings(in), in.position(), true);
        tree.thread(frame, skipThreeStrings(in), in.position());
        tree.id(frame, in.skipSized(), in.position());
        tree.links(frame, skipThreeStrings(in), in.position());
        while (in.remaining() > 0) {
            int tag = in.readByte();
            if (tag != 'T') {
                SpanKind kind = tag == 't' ? SpanKind.TRANSACTION : RecordTags.leafKind(tag);
                long startMillis = in.readTime();
                int labelFrom = in.position();
                in.skipSized();
                in.skipSized();
                tree.open(kind, startMillis, frame, labelFrom, in.position());
            }
            if (tag != 't') {
                int statusFrom = in.skipSized();
                int statusTo = in.position();
                int dataFrom = in.skipSized();
                int dataTo = in.position();
                if (tag == 'T') {
                    tree.close(frame, statusFrom, statusTo, dataFrom, dataTo, in.readDuration());
                } else {
                    tree.finishLeaf(frame, statusFrom, statusTo, dataFrom, dataTo);
                }
            }
        }
    }

    private static int skipThreeStrings(ByteSource in) {
        int from = in.position();
        in.skipSized();
        in.skipSized();
        in.skipSized();
        return from;
    }
}
