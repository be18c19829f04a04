package io.catamount.remoting.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.common.block.TreeWriter;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.MetricValue;
import io.catamount.common.schema.SpanDetail;

/**
 * NM1, the bag of metrics that CAT's Java client 4.0 sends. It becomes a tree with no id, whose root is a group.
 *
 * <pre>
 * frame  = "NM1" domain hostName ip count metric*     a header string that is missing is the byte FF
 * metric = millis name kind count sumAsDoubleBits totalMillis
 * </pre>
 */
public final class MetricBagCodec implements MessageCodec {
    private static final byte MISSING = (byte) 0xFF;

    @Override
    public String magic() {
        return "NM1";
    }

    @Override
    public void decode(byte[] frame, int from, int to, long nowMillis, TreeWriter tree) {
        ByteSource in = new ByteSource(frame, from, to);
        ByteSink packed = new ByteSink();
        for (int field = 0; field < 3; field++) {
            if (in.remaining() > 0 && frame[in.position()] == MISSING) {
                in.readByte();
                packed.writeString("");
            } else {
                packed.writeSized(frame, in.skipSized(), in.position());
            }
        }
        tree.begin(packed.array(), 0, packed.size(), true);
        byte[] emptyStrings = new byte[3];
        tree.thread(emptyStrings, 0, 3);
        tree.id(emptyStrings, 0, 0);
        tree.links(emptyStrings, 0, 3);

        int count = in.readBelow(in.remaining());
        long startMillis = count == 0 ? nowMillis : new ByteSource(frame, in.position(), to).readVarint();
        tree.open(SpanKind.GROUP, startMillis, emptyStrings, 0, 2);
        for (int i = 0; i < count; i++) {
            readMetric(frame, in, packed, tree);
        }
        tree.close(Span.SUCCESS.getBytes(UTF_8), 0, 1, 1, 1, 0);
        if (in.remaining() > 0) {
            throw new MalformedException(in.remaining() + " bytes follow the last metric");
        }
    }

    private static void readMetric(byte[] frame, ByteSource in, ByteSink label, TreeWriter tree) {
        long millis = in.readVarint();
        label.truncate(0);
        label.writeString("");
        label.writeSized(frame, in.skipSized(), in.position());
        tree.open(SpanKind.METRIC, millis, label.array(), 0, label.size());
        int kindFrom = in.skipSized();
        int kindTo = in.position();
        tree.finishLeaf(frame, kindFrom, kindTo, kindTo, kindTo);

        String kind = new String(frame, kindFrom, kindTo - kindFrom, UTF_8);
        long count = in.readVarint();
        double sum = Double.longBitsToDouble(in.readVarint());
        long totalMillis = in.readVarint();
        if (!kind.equals("SUM")) {
            sum = (double) (kind.equals("DURATION") ? totalMillis : count);
        }
        tree.detail(SpanDetail.newBuilder()
                .setMetric(MetricValue.newBuilder().setCount(count).setSum(sum))
                .build());
    }
}
