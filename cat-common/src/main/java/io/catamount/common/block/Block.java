package io.catamount.common.block;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.UnsafeByteOperations;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.mask.Masker;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.BlockRecord;
import io.catamount.common.schema.ClientDrop;
import io.catamount.common.schema.Join;
import io.catamount.common.schema.SpanDetail;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A batch of trees as dictionaries and columns: what the log stores and analyzers read. Immutable, and safe for any
 * thread.
 *
 * <p>Columns are decoded on first use and then shared, so the log can index a block without touching its spans, and any
 * number of analyzers decode it once. Whatever decodes throws {@link MalformedException} on bad bytes.
 */
public final class Block {
    /** The newest format. A block is written in the oldest that can hold it. */
    public static final int VERSION = 2;

    /** A block that is just short of full, and then the largest tree. */
    static final int MAX_SPANS = BlockBuilder.FULL_SPANS + TreeWriter.MAX_SPANS;

    private final byte[] bytes;
    private final BlockRecord record;
    private final long detailBytes;
    private final List<Refusal> refusals = new ArrayList<>();
    private final Map<Function<Block, ?>, Derived> derived = new ConcurrentHashMap<>();
    private @Nullable Trees trees;
    private @Nullable Spans spans;

    private Block(byte[] bytes, BlockRecord record) {
        this.bytes = bytes;
        this.record = record;
        this.detailBytes = record.getSpanDetailsMap().values().stream()
                        .mapToLong(SpanDetail::getSerializedSize)
                        .sum()
                + record.getSharedDetails().size();
        record.getRefusalsList().forEach(refusal -> refusals.add(new Refusal(refusal)));
    }

    /** Reads a block. It keeps the array, which must not change afterwards. */
    public static Block parse(byte[] bytes) {
        BlockRecord record;
        try {
            CodedInputStream input = UnsafeByteOperations.unsafeWrap(bytes).newCodedInput();
            input.enableAliasing(true);
            record = BlockRecord.parseFrom(input);
        } catch (IOException e) {
            throw new MalformedException("not a block: " + e.getMessage());
        }
        if (record.getVersion() < 1 || record.getVersion() > VERSION) {
            throw new MalformedException(
                    "the block has format " + record.getVersion() + ", and this release reads up to format " + VERSION);
        }
        // Each tree and span takes at least a byte of its column, which bounds what decoding can allocate.
        if (record.getTreeCount() != record.getTreeFlags().size()
                || record.getSpanCount() < record.getTreeCount()
                || record.getSpanCount() > MAX_SPANS
                || record.getSpanCount() > record.getShape().size()) {
            throw new MalformedException("the block's counts do not match its columns");
        }
        return new Block(bytes, record);
    }

    /** Throws {@link MalformedException} unless every part of it can be read, as a block from outside must be. */
    public void check() {
        BlockCheck.run(this, record);
    }

    /** The serialized form. Do not change it. */
    public byte[] bytes() {
        return bytes;
    }

    /** The trees, refusals and repeats that it adds to the server's count of received trees. */
    public long treesAndRefusals() {
        return receivedTrees()
                + repeats()
                + refusals.stream().mapToLong(Refusal::count).sum();
    }

    /** The number of its trees, or 0 if they only repeat those of other blocks. */
    public int receivedTrees() {
        return join() == Join.JOIN_NONE ? treeCount() : 0;
    }

    /** Why the server made this block, if it repeats spans of other blocks. */
    public Join join() {
        return record.getJoin();
    }

    /** See {@link BlockBuilder#totals}. */
    public ByteSource totals() {
        return Trees.source(record.getTotals());
    }

    /** See {@link BlockBuilder#bucketTotals}. */
    public ByteSource bucketTotals() {
        return Trees.source(record.getBucketTotals());
    }

    /** See {@link BlockBuilder#addRepeat}. */
    public int repeats() {
        return record.getRepeats();
    }

    public int version() {
        return record.getVersion();
    }

    /** The spans of other traces that its spans link to. It decodes no span. */
    public List<W3cIds> linkedSpans() {
        List<W3cIds> linked = new ArrayList<>();
        for (ByteSource column = Trees.source(record.getSpanLinks()); column.remaining() > 0; ) {
            column.readVarint();
            for (long left = column.readVarint(); left > 0; left--) {
                linked.add(SpanAttributes.readLink(column));
            }
        }
        return linked;
    }

    public int spanCount() {
        return record.getSpanCount();
    }

    public int treeCount() {
        return record.getTreeCount();
    }

    /** About how much heap the block takes once it is decoded. */
    public long heapBytes() {
        return 2L * bytes.length
                + 48L * record.getTreeCount()
                + (record.getSpanW3CIds().isEmpty() ? 38L : 50L) * record.getSpanCount()
                + 10L
                        * (record.getSharedDetails().size()
                                + record.getResources().size())
                + 300L * record.getSpanDetailsCount()
                + 1_000;
    }

    /** The serialized size of its aggregates, tags and metrics. */
    public long detailBytes() {
        return detailBytes;
    }

    /** The id of the producer that may send the block again, or 0. */
    public long producer() {
        return record.getProducer();
    }

    public long sequence() {
        return record.getSequence();
    }

    public List<Refusal> refusals() {
        return Collections.unmodifiableList(refusals);
    }

    public List<ClientDrop> clientDrops() {
        return record.getClientDropsList();
    }

    public synchronized Trees trees() {
        if (trees == null) {
            trees = new Trees(record);
        }
        return trees;
    }

    public synchronized Spans spans() {
        if (spans == null) {
            spans = new Spans(record, trees());
        }
        return spans;
    }

    /**
     * What the function makes of this block. It runs once for all equal functions, so readers can share work. The result
     * must be safe for any thread.
     */
    @SuppressWarnings("unchecked") // Equal functions give the same type.
    public <T> T derived(Function<Block, T> function) {
        Derived slot = derived.computeIfAbsent(function, absent -> new Derived());
        synchronized (slot) {
            if (slot.value == null) {
                slot.value = function.apply(this);
            }
            return (T) slot.value;
        }
    }

    /** A lock of its own for each function, so that a slow one holds up only those who asked for it. */
    private static final class Derived {
        @Nullable
        Object value;
    }

    /** The block with its secrets masked, or this one if it has none. */
    public Block masked(Masker masker) {
        BlockRecord masked = new BlockMasking(masker, record).apply(this::spans);
        return masked == null ? this : parse(masked.toByteArray());
    }

    /** The block with other domains for its origins, or this one if the function changes none. It is given a domain and a host. */
    public Block withDomains(BinaryOperator<String> domainOf) {
        DictionaryEntries<Origin> origins = DictionaryEntries.ofPacked(record.getOrigins(), Trees::readOrigin);
        ByteSink entries = new ByteSink();
        ByteSink packed = new ByteSink();
        for (int number = 0; number < origins.size(); number++) {
            Origin origin = origins.get(number);
            packed.truncate(0);
            packed.writeString(domainOf.apply(origin.domain(), origin.host()));
            packed.writeString(origin.hostName());
            packed.writeString(origin.address());
            entries.writeSized(packed.array(), 0, packed.size());
        }
        BlockRecord.Builder copy = record.toBuilder().setOrigins(BlockColumns.view(entries));
        copy.getRefusalsBuilderList().forEach(one -> one.setDomain(domainOf.apply(one.getDomain(), one.getHost())));
        copy.getClientDropsBuilderList().forEach(one -> one.setDomain(domainOf.apply(one.getDomain(), one.getHost())));
        BlockRecord changed = copy.build();
        return changed.equals(record) ? this : parse(changed.toByteArray());
    }

    /** For a server that reads only format 1: attributes become data, keys become names, and resources and links are left out. */
    public Block inVersion1() {
        BlockBuilder builder = new BlockBuilder();
        for (int tree = 0; tree < treeCount(); tree++) {
            new TreeFlattener(builder.writer(), true).write(tree(tree));
            builder.writer().commit();
        }
        clientDrops().forEach(builder::addClientDrop);
        return builder.seal(producer(), sequence())
                .withDomains((domain, host) -> ServiceKey.parse(domain).name());
    }

    /** One tree as plain objects, exactly as it was sent. */
    public MessageTree tree(int tree) {
        return trees().describe(tree, spans().assemble(tree));
    }
}
