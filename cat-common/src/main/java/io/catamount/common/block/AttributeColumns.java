package io.catamount.common.block;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.schema.AttributeColumn;
import io.catamount.common.schema.BlockRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The attributes of a block being written. Values are numbered in a dictionary for each key, and wait in the order of their
 * spans, so that a tree can be taken back. They are dealt out to their keys' columns when the block is sealed.
 */
final class AttributeColumns {
    /** Dictionaries beyond these are let go with their block, so that a flood of keys leaves nothing behind. */
    private static final int KEPT_DICTIONARIES = 128;

    private static final byte[] DROPPED = TreeWriter.DROPPED_ATTRIBUTES.getBytes(UTF_8);

    private final Dictionary keys = new Dictionary();
    private final Dictionary keySets = new Dictionary();
    private final List<Dictionary> values = new ArrayList<>();
    private final SparseColumn spanKeySets = new SparseColumn();
    private final ByteSink keySet = new ByteSink();

    /** A key's number and then its value's, for each attribute. */
    private int[] uses = new int[256];

    private int useCount;
    private int markedUses;
    private int inSpan;
    private int dropped;
    private int valueBytes;

    void add(byte[] key, int keyFrom, int keyTo, AttributeType type, byte[] value, int from, int to) {
        if (inSpan < TreeWriter.MAX_ATTRIBUTES
                && keyTo - keyFrom <= TreeWriter.MAX_KEY_BYTES
                && (keys.size() < TreeWriter.MAX_KEYS || isKnown(key, keyFrom, keyTo))) {
            int end = Math.min(to, from + TreeWriter.MAX_VALUE_BYTES);
            while (end < to && end > from && (value[end] & 0xC0) == 0x80) {
                end--;
            }
            put(keys.intern(key, keyFrom, keyTo), type, value, from, end);
        } else {
            dropped++;
        }
    }

    private boolean isKnown(byte[] key, int from, int to) {
        int before = keys.size();
        boolean known = keys.intern(key, from, to) < before;
        keys.truncate(before);
        return known;
    }

    private void put(int key, AttributeType type, byte[] value, int from, int to) {
        if (key == values.size()) {
            values.add(new Dictionary());
        }
        if (useCount == uses.length) {
            uses = Arrays.copyOf(uses, 2 * useCount);
        }
        Dictionary ofKey = values.get(key);
        int known = ofKey.size();
        uses[useCount++] = key;
        uses[useCount++] = ofKey.intern(value, from, to);
        valueBytes += ofKey.size() > known ? to - from : 0;
        keySet.writeVarint(key << AttributeType.BITS | type.code);
        inSpan++;
    }

    /** Gives the attributes added since the last call to the span at this place. */
    void endSpan(int place) {
        if (dropped > 0) {
            byte[] count = Integer.toString(dropped).getBytes(UTF_8);
            put(keys.intern(DROPPED, 0, DROPPED.length), AttributeType.INTEGER, count, 0, count.length);
        }
        if (inSpan > 0) {
            spanKeySets.valueOf(place).writeVarint(keySets.intern(keySet.array(), 0, keySet.size()));
        }
        forgetSpan();
    }

    private void forgetSpan() {
        keySet.truncate(0);
        inSpan = 0;
        dropped = 0;
    }

    int keyCount() {
        return keys.size();
    }

    int sizeBytes() {
        return valueBytes
                + useCount / 2
                + keys.entries().size()
                + keySets.entries().size();
    }

    void mark() {
        markedUses = useCount;
        spanKeySets.mark();
    }

    /** The dictionaries keep what an abandoned tree added. No span refers to it. */
    void fallBack() {
        useCount = markedUses;
        spanKeySets.fallBack();
        forgetSpan();
    }

    void clear() {
        values.subList(Math.min(values.size(), KEPT_DICTIONARIES), values.size())
                .clear();
        values.forEach(ofKey -> ofKey.truncate(0));
        keys.truncate(0);
        keySets.truncate(0);
        spanKeySets.clear();
        markedUses = 0;
        valueBytes = 0;
        fallBack();
    }

    void writeTo(BlockRecord.Builder record) {
        if (useCount == 0) {
            return;
        }
        ByteSink[] columns = new ByteSink[keys.size()];
        Arrays.setAll(columns, key -> new ByteSink());
        int[] nextNew = new int[columns.length];
        for (int at = 0; at < useCount; at += 2) {
            int key = uses[at];
            int value = uses[at + 1];
            // Ids are all new, and a run of zeros compresses to nothing.
            columns[key].writeVarint(value == nextNew[key] ? 0 : value + 1);
            nextNew[key] = Math.max(nextNew[key], value + 1);
        }
        for (int key = 0; key < columns.length; key++) {
            ByteSource name = keys.entry(key);
            record.addAttributes(AttributeColumn.newBuilder()
                    .setKey(ByteString.copyFrom(keys.entries().array(), name.position(), name.remaining()))
                    .setValues(BlockColumns.view(values.get(key).entries()))
                    .setUses(BlockColumns.view(columns[key])));
        }
        record.setKeySets(BlockColumns.view(keySets.entries())).setSpanKeySets(BlockColumns.view(spanKeySets.bytes));
    }
}
