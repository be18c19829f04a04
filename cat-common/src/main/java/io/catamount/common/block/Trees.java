package io.catamount.common.block;

import com.google.protobuf.ByteString;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.internal.ResourceAttributes;
import io.catamount.common.message.MessageId;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.ThreadInfo;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.BlockRecord;
import java.util.Collections;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The headers of a block's trees, by their place in the block. Immutable. */
public final class Trees {
    private static final int W3C_BYTES = 4 * Long.BYTES;

    private final BlockRecord record;
    private final DictionaryEntries<Origin> originEntries;
    private final DictionaryEntries<String> prefixEntries;
    private final byte[] flags;
    private final int[] origins;
    private final int[] idPrefixes;
    private final long[] idNumbers;
    private final long[] startMillis;
    private final DictionaryEntries<Map<String, String>> resourceEntries;

    /** Each tree's number plus one. Empty if none has any. */
    private final long[] resources;

    /** Each tree's weight plus one, or zero. Empty if none has any. */
    private final long[] weights;

    private @Nullable Rest rest;

    Trees(BlockRecord record) {
        this.record = record;
        int count = record.getTreeCount();
        originEntries = DictionaryEntries.ofPacked(record.getOrigins(), Trees::readOrigin);
        prefixEntries = DictionaryEntries.ofText(record.getIdPrefixes());
        flags = record.getTreeFlags().toByteArray();
        origins = readNumbers(record.getTreeOrigins(), count, originEntries.size());
        idPrefixes = readNumbers(record.getTreeIdPrefixes(), count, prefixEntries.size());
        resourceEntries = DictionaryEntries.ofPacked(record.getResources(), ResourceAttributes::read);
        resources = readSparse(record.getTreeResources(), count, resourceEntries.size());
        weights = readSparse(record.getTreeWeights(), count, Integer.MAX_VALUE);
        idNumbers = new long[count];
        startMillis = new long[count];
        ByteSource numberSteps = source(record.getTreeIdNumbers());
        ByteSource timeSteps = source(record.getTreeTimes());
        long[] lastNumbers = new long[prefixEntries.size()];
        long time = 0;
        for (int tree = 0; tree < count; tree++) {
            lastNumbers[idPrefixes[tree]] += numberSteps.readSigned();
            idNumbers[tree] = lastNumbers[idPrefixes[tree]];
            time += timeSteps.readSigned();
            startMillis[tree] = time;
        }
    }

    public int count() {
        return flags.length;
    }

    public long startMillis(int tree) {
        return startMillis[tree];
    }

    public int originCount() {
        return originEntries.size();
    }

    /** The tree's origin as a number below {@link #originCount}, so that a reader can resolve each origin once. */
    public int originNumber(int tree) {
        return origins[tree];
    }

    public Origin originByNumber(int number) {
        return originEntries.get(number);
    }

    /** The number of the tree's resource, so that a reader can resolve each once, or -1 if it has none. */
    public int resourceNumber(int tree) {
        return resources.length == 0 ? -1 : (int) resources[tree] - 1;
    }

    /** See {@link MessageTree#resource()}. */
    public Map<String, String> resource(int tree) {
        int number = resourceNumber(tree);
        return number < 0 ? Collections.emptyMap() : resourceEntries.get(number);
    }

    /** See {@link MessageTree#weight()}. */
    public long weight(int tree) {
        return weights.length == 0 ? 1 : Math.max(1, weights[tree] - 1);
    }

    public int idPrefixCount() {
        return prefixEntries.size();
    }

    public int idPrefixNumber(int tree) {
        return idPrefixes[tree];
    }

    public String idPrefixByNumber(int number) {
        return prefixEntries.get(number);
    }

    /** See {@link MessageId#number()}. */
    public long idNumber(int tree) {
        return idNumbers[tree];
    }

    public MessageId id(int tree) {
        return new MessageId(prefixEntries.get(idPrefixes[tree]), idNumbers[tree]);
    }

    /** Whether any tree may name another or have W3C ids. It decodes nothing. */
    public boolean hasLinks() {
        // A tree without links has three empty strings.
        return record.getTreeLinks().size() > 3 * count()
                || !record.getTreeW3CIds().isEmpty();
    }

    /** See {@link MessageTree#parentId()}. */
    public String parentId(int tree) {
        return links(tree).readString();
    }

    /** See {@link MessageTree#rootId()}. */
    public String rootId(int tree) {
        ByteSource links = links(tree);
        links.skipSized();
        return links.readString();
    }

    public @Nullable W3cIds w3cIds(int tree) {
        if ((flags[tree] & BlockColumns.FLAG_W3C_IDS) == 0) {
            return null;
        }
        Rest more = rest();
        ByteSource ids = new ByteSource(more.w3cIds, more.w3cStarts[tree], more.w3cIds.length);
        return new W3cIds(ids.readLong(), ids.readLong(), ids.readLong(), ids.readLong());
    }

    private ByteSource links(int tree) {
        Rest more = rest();
        return new ByteSource(more.links, more.linkStarts[tree], more.links.length);
    }

    void check() {
        originEntries.check();
        resourceEntries.check();
        rest().threadEntries.check();
    }

    boolean followsCatConventions(int tree) {
        return (flags[tree] & BlockColumns.FLAG_CAT_CONVENTIONS) != 0;
    }

    MessageTree describe(int tree, Span root) {
        Rest more = rest();
        ByteSource links = links(tree);
        return MessageTree.builder(originByNumber(origins[tree]), root)
                .thread(more.threadEntries.get(more.threads[tree]))
                .id(id(tree).toString())
                .parentId(links.readString())
                .rootId(links.readString())
                .session(links.readString())
                .followsCatConventions(followsCatConventions(tree))
                .w3cIds(w3cIds(tree))
                .resource(resource(tree))
                .weight(weight(tree))
                .build();
    }

    private Rest rest() {
        Rest known = rest;
        if (known == null) {
            // Made without a lock: its fields are final, so a race only makes it twice.
            known = new Rest();
            rest = known;
        }
        return known;
    }

    static Origin readOrigin(ByteSource packed) {
        return new Origin(packed.readString(), packed.readString(), packed.readString());
    }

    static ByteSource source(ByteString column) {
        return new ByteSource(column.toByteArray());
    }

    private static long[] readSparse(ByteString column, int count, int bound) {
        long[] numbers = new long[column.isEmpty() ? 0 : count];
        SparseColumn.Reader reader = new SparseColumn.Reader(column);
        for (int tree = 0; tree < numbers.length; tree++) {
            numbers[tree] = reader.has(tree) ? reader.values.readBelow(bound) + 1L : 0;
        }
        return numbers;
    }

    static int[] readNumbers(ByteString column, int count, int bound) {
        ByteSource source = source(column);
        int[] numbers = new int[count];
        for (int i = 0; i < count; i++) {
            numbers[i] = source.readSmallBelow(bound);
        }
        return numbers;
    }

    /** The columns that counting never needs. */
    private final class Rest {
        final DictionaryEntries<ThreadInfo> threadEntries = DictionaryEntries.ofPacked(
                record.getThreads(),
                packed -> new ThreadInfo(packed.readString(), packed.readString(), packed.readString()));
        final int[] threads = readNumbers(record.getTreeThreads(), count(), threadEntries.size());
        final byte[] links = record.getTreeLinks().toByteArray();
        final byte[] w3cIds = record.getTreeW3CIds().toByteArray();
        final int[] linkStarts = new int[count()];
        final int[] w3cStarts = new int[count()];

        Rest() {
            ByteSource source = new ByteSource(links);
            int w3cAt = 0;
            for (int tree = 0; tree < count(); tree++) {
                linkStarts[tree] = source.position();
                source.skipSized();
                source.skipSized();
                source.skipSized();
                w3cStarts[tree] = w3cAt;
                w3cAt += (flags[tree] & BlockColumns.FLAG_W3C_IDS) == 0 ? 0 : W3C_BYTES;
            }
            if (w3cAt > w3cIds.length) {
                throw new MalformedException("the block has fewer W3C ids than its flags say");
            }
        }
    }
}
