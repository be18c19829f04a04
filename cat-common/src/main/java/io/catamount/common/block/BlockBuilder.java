package io.catamount.common.block;

import com.google.protobuf.ByteString;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.message.MessageTree;
import io.catamount.common.schema.BlockRecord;
import io.catamount.common.schema.ClientDrop;
import io.catamount.common.schema.Join;
import io.catamount.common.schema.RefusalRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gathers trees and refusals into blocks, reusing its arrays from one block to the next. For one thread. */
public final class BlockBuilder {
    // Larger blocks compress little better, and make one trace slower to fetch.
    private static final int FULL_TREES = 4_096;
    static final int FULL_SPANS = 60_000;
    private static final int FULL_BYTES = 1 << 20;
    private static final int FULL_REFUSALS = 500;

    private final Map<List<Object>, RefusalRecord.Builder> refusals = new LinkedHashMap<>();
    private final List<ClientDrop> clientDrops = new ArrayList<>();
    private final ByteSink totals = new ByteSink();
    private final ByteSink bucketTotals = new ByteSink();
    private final Join join;
    private int repeats;
    private BlockColumns columns = new BlockColumns();
    private TreeWriter writer = new TreeWriter(columns);

    public BlockBuilder() {
        this(Join.JOIN_NONE);
    }

    /** For blocks that repeat spans, which only a server makes. */
    public BlockBuilder(Join join) {
        this.join = join;
    }

    /** Where a receiver records the cumulative totals from which it derived this block's metrics. */
    public ByteSink totals() {
        return totals;
    }

    /** The same for the buckets of histograms. */
    public ByteSink bucketTotals() {
        return bucketTotals;
    }

    /** Notes a span, a point or a line that was left out because it had come before. */
    public void addRepeat() {
        repeats++;
    }

    /** The writer for a parser, valid until the next {@link #seal}. */
    public TreeWriter writer() {
        return writer;
    }

    /** Adds a tree, or throws {@link RefusedException} and adds nothing. */
    public BlockBuilder add(MessageTree tree) {
        try {
            new TreeFlattener(writer, false).write(tree);
            writer.commit();
        } catch (MalformedException e) {
            writer.abandon();
            throw e;
        }
        return this;
    }

    /** Records one refused tree, so that the log accounts for every tree received. */
    public BlockBuilder refuse(RefusalReason reason, String domain, String host, String example) {
        return refuse(reason, domain, host, 0, example);
    }

    /** The same, for a tree whose start is known, so that the reports of that minute can be marked incomplete. */
    public BlockBuilder refuse(RefusalReason reason, String domain, String host, long startMillis, String example) {
        long minuteMillis = startMillis - Math.floorMod(startMillis, 60_000L);
        String shortDomain = KeyLength.shorten(domain);
        String shortHost = KeyLength.shorten(host);
        RefusalRecord.Builder record = refusals.computeIfAbsent(
                Arrays.asList(reason, shortDomain, shortHost, minuteMillis),
                key -> RefusalRecord.newBuilder()
                        .setReason(reason.code())
                        .setDomain(shortDomain)
                        .setHost(shortHost)
                        .setMinuteMillis(minuteMillis)
                        .setExample(example));
        record.setCount(record.getCount() + 1);
        return this;
    }

    public BlockBuilder addClientDrop(ClientDrop drop) {
        clientDrops.add(drop);
        return this;
    }

    public boolean isEmpty() {
        return columns.treeCount == 0 && refusals.isEmpty() && clientDrops.isEmpty() && repeats == 0;
    }

    /** Roughly the size of the trees so far. */
    public int sizeBytes() {
        return columns.markedBytes() + totals.size() + bucketTotals.size();
    }

    /** Whether it is time to seal. */
    public boolean isFull() {
        return columns.treeCount >= FULL_TREES
                || columns.spanCount >= FULL_SPANS
                || sizeBytes() >= FULL_BYTES
                || columns.attributes.keyCount() >= TreeWriter.MAX_KEYS / 4
                || refusals.size() >= FULL_REFUSALS;
    }

    /** Finishes the block and starts an empty one. */
    public Block seal() {
        return seal(0, 0);
    }

    /** Like {@link #seal()}, for a producer that may send the block again. */
    public Block seal(long producer, long sequence) {
        BlockRecord.Builder record = columns.toRecord()
                .setProducer(producer)
                .setSequence(sequence)
                .addAllClientDrops(clientDrops)
                .setJoin(join)
                .setTotals(ByteString.copyFrom(totals.array(), 0, totals.size()))
                .setBucketTotals(ByteString.copyFrom(bucketTotals.array(), 0, bucketTotals.size()))
                .setRepeats(repeats);
        repeats = 0;
        bucketTotals.truncate(0);
        totals.truncate(0);
        refusals.values().forEach(record::addRefusals);
        byte[] bytes = record.build().toByteArray();
        refusals.clear();
        clientDrops.clear();
        if (bytes.length > 4 * FULL_BYTES) {
            // One huge tree should not leave huge arrays behind.
            columns = new BlockColumns();
            writer = new TreeWriter(columns);
        } else {
            columns.clear();
            writer.startBlock();
        }
        return Block.parse(bytes);
    }
}
