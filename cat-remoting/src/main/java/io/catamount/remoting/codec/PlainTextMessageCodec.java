package io.catamount.remoting.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.common.block.TreeWriter;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.message.MessageId;
import io.catamount.common.message.SpanKind;

/**
 * PT1, CAT's text tree. With {@code |} for a tab:
 *
 * <pre>
 * PT1|domain|hostName|ip|threadGroup|threadId|threadName|id|parentId|rootId|session
 * t&lt;time&gt;|type|name|                        a transaction begins
 * T&lt;time&gt;|type|name|status|1234us|data|     it ends
 * A&lt;time&gt;|type|name|status|1234us|data|     a transaction without children
 * E&lt;time&gt;|type|name|status|data|            likewise M, H and L
 * </pre>
 *
 * The C client escapes nothing, so a record runs to the next line that opens with a tag, a time and a tab, and its last
 * field takes any surplus tabs.
 */
public final class PlainTextMessageCodec implements MessageCodec {
    private static final int FIELDS_START = 1 + TextTime.LENGTH + 1;
    private static final int MAX_KEPT_SCRATCH = 1 << 20;

    private final TextTime times = new TextTime();
    private final TextFields fields = new TextFields();
    private ByteSink scratch = new ByteSink();
    private long lastDurationMicros;

    @Override
    public String magic() {
        return "PT1";
    }

    @Override
    public int domainHash(byte[] frame, int from, int to) {
        int hash = 0;
        for (int at = from + 1; at < to && frame[at] != '\t'; at++) {
            hash = 31 * hash + frame[at];
        }
        return hash;
    }

    @Override
    public void decode(byte[] frame, int from, int to, long nowMillis, TreeWriter tree) {
        try {
            lastDurationMicros = 0;
            int record = nextRecord(frame, from, to);
            MessageId id = readHeader(frame, from, record, tree);
            while (record < to) {
                int end = nextRecord(frame, record, to);
                readRecord(frame, record, end, tree);
                record = end;
            }
            long localMillis = tree.startMillis();
            // The root ends last.
            long durationMillis = Math.max(0, lastDurationMicros) / 1_000;
            tree.shift(-ClientZone.offsetMillis(localMillis, durationMillis, id.hourMillis(), nowMillis));
        } finally {
            fields.release();
            if (scratch.array().length > MAX_KEPT_SCRATCH) {
                scratch = new ByteSink();
            }
        }
    }

    private MessageId readHeader(byte[] frame, int from, int to, TreeWriter tree) {
        int end = to > from && frame[to - 1] == '\n' ? to - 1 : to;
        if (end == from || frame[from] != '\t') {
            throw new MalformedException("no tab follows PT1");
        }
        fields.start(frame, from + 1, end, 10);
        packHeaderFields(3);
        tree.begin(scratch.array(), 0, scratch.size(), true);
        packHeaderFields(3);
        tree.thread(scratch.array(), 0, scratch.size());
        packHeaderFields(1);
        int idFrom = new ByteSource(scratch.array(), 0, scratch.size()).skipSized();
        tree.id(scratch.array(), idFrom, scratch.size());
        MessageId id = MessageId.parse(new String(scratch.array(), idFrom, scratch.size() - idFrom, UTF_8));
        packHeaderFields(3);
        tree.links(scratch.array(), 0, scratch.size());
        return id;
    }

    private void packHeaderFields(int count) {
        scratch.truncate(0);
        for (int i = 0; i < count; i++) {
            fields.next().packVerbatim(scratch);
        }
    }

    private void readRecord(byte[] frame, int from, int to, TreeWriter tree) {
        int tag = frame[from];
        boolean timed = tag == 'T' || tag == 'A';
        int end = to - from >= FIELDS_START + 2 && frame[to - 1] == '\n' && frame[to - 2] == '\t' ? to - 2 : to;
        fields.start(frame, from + FIELDS_START, end, tag == 't' ? 2 : timed ? 5 : 4);
        scratch.truncate(0);
        fields.next().pack(scratch);
        fields.next().pack(scratch);
        if (tag != 'T') {
            SpanKind kind = tag == 't' || tag == 'A' ? SpanKind.TRANSACTION : RecordTags.leafKind(tag);
            tree.open(kind, times.parse(frame, from + 1), scratch.array(), 0, scratch.size());
        }
        if (tag == 't') {
            return;
        }
        scratch.truncate(0);
        fields.next().unescape(scratch);
        int split = scratch.size();
        if (timed) {
            lastDurationMicros = fields.next().micros();
            fields.next().unescape(scratch);
            tree.close(scratch.array(), 0, split, split, scratch.size(), lastDurationMicros);
        } else {
            fields.next().unescape(scratch);
            tree.finishLeaf(scratch.array(), 0, split, split, scratch.size());
        }
    }

    /** Where the first record after {@code from} starts, or {@code to}. */
    private static int nextRecord(byte[] frame, int from, int to) {
        for (int at = from + 1; at <= to - FIELDS_START; at++) {
            if (frame[at - 1] == '\n'
                    && "tTAEMHL".indexOf(frame[at]) >= 0
                    && frame[at + FIELDS_START - 1] == '\t'
                    && TextTime.isAt(frame, at + 1)) {
                return at;
            }
        }
        return to;
    }
}
