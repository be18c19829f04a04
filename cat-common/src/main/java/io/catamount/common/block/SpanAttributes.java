package io.catamount.common.block;

import io.catamount.common.bytes.ByteSource;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.AttributeColumn;
import io.catamount.common.schema.BlockRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The attributes and links of a finished block's spans. Counting reads neither, so they are decoded only when asked for. Immutable. */
public final class SpanAttributes {
    private static final int[] NO_KEYS = {};

    private final String[] keys;
    private final List<DictionaryEntries<String>> values = new ArrayList<>();

    /** Filled without a lock. Every span that has a value then shares one string, however long that is. */
    private final @Nullable String[][] strings;

    private final int[][] keySetOfSpan;
    private final int[] firstUse;
    private final int[] uses;
    private final Map<Integer, List<W3cIds>> links = new HashMap<>();

    /** {@code spanAt} gives the number of the span that was written at each place. */
    SpanAttributes(BlockRecord record, int[] spanAt) {
        int count = record.getAttributesCount();
        if (count > TreeWriter.MAX_KEYS + 1) {
            throw new MalformedException("the block has over " + TreeWriter.MAX_KEYS + " attribute keys");
        }
        keys = new String[count];
        strings = new String[count][];
        ByteSource[] columns = new ByteSource[count];
        int useBytes = 0;
        for (int key = 0; key < count; key++) {
            AttributeColumn column = record.getAttributes(key);
            keys[key] = column.getKey().toStringUtf8();
            values.add(DictionaryEntries.ofText(column.getValues()));
            strings[key] = new String[values.get(key).size()];
            columns[key] = Trees.source(column.getUses());
            useBytes += columns[key].remaining();
        }
        keySetOfSpan = new int[spanAt.length][];
        firstUse = new int[spanAt.length];
        uses = new int[useBytes];
        readUses(record, spanAt, columns);
        readLinks(record, spanAt);
    }

    private void readUses(BlockRecord record, int[] spanAt, ByteSource[] columns) {
        DictionaryEntries<int[]> keySets = DictionaryEntries.ofPacked(record.getKeySets(), this::readKeySet);
        SparseColumn.Reader spanKeySets = new SparseColumn.Reader(record.getSpanKeySets());
        int[] nextNew = new int[keys.length];
        for (int place = 0, used = 0; place < spanAt.length; place++) {
            int[] keySet = spanKeySets.has(place) ? keySets.get(spanKeySets.values.readBelow(keySets.size())) : NO_KEYS;
            keySetOfSpan[spanAt[place]] = keySet;
            firstUse[spanAt[place]] = used;
            for (int typedKey : keySet) {
                int key = typedKey >> AttributeType.BITS;
                int coded = columns[key].readSmallBelow(strings[key].length + 1);
                int value = coded == 0 ? nextNew[key] : coded - 1;
                if (value >= strings[key].length) {
                    throw new MalformedException("an attribute's value is not in its dictionary");
                }
                nextNew[key] = Math.max(nextNew[key], value + 1);
                uses[used++] = value;
            }
        }
    }

    private int[] readKeySet(ByteSource entry) {
        int[] typedKeys = new int[Math.min(entry.remaining(), TreeWriter.MAX_ATTRIBUTES + 1)];
        int count = 0;
        while (entry.remaining() > 0 && count < typedKeys.length) {
            typedKeys[count++] = entry.readBelow(keys.length << AttributeType.BITS);
        }
        return Arrays.copyOf(typedKeys, count);
    }

    private void readLinks(BlockRecord record, int[] spanAt) {
        SparseColumn.Reader column = new SparseColumn.Reader(record.getSpanLinks());
        for (int place = 0; place < spanAt.length && !record.getSpanLinks().isEmpty(); place++) {
            if (column.has(place)) {
                List<W3cIds> ofSpan = new ArrayList<>();
                for (int left = column.values.readBelow(TreeWriter.MAX_LINKS + 1); left > 0; left--) {
                    ofSpan.add(readLink(column.values));
                }
                links.put(spanAt[place], Collections.unmodifiableList(ofSpan));
            }
        }
    }

    static W3cIds readLink(ByteSource column) {
        return new W3cIds(column.readLong(), column.readLong(), column.readLong(), 0);
    }

    Map<String, Object> of(int span) {
        int[] keySet = keySetOfSpan[span];
        if (keySet.length == 0) {
            return Collections.emptyMap();
        }
        Map<String, Object> attributes = new LinkedHashMap<>();
        for (int i = 0; i < keySet.length; i++) {
            int key = keySet[i] >> AttributeType.BITS;
            AttributeType type = AttributeType.ofCode(keySet[i] & ((1 << AttributeType.BITS) - 1));
            attributes.put(keys[key], type.parse(text(key, uses[firstUse[span] + i])));
        }
        return Collections.unmodifiableMap(attributes);
    }

    /** Keys are numbered below this, and each key's values below its {@link #valueCount}. */
    public int keyCount() {
        return keys.length;
    }

    public String key(int key) {
        return keys[key];
    }

    public int valueCount(int key) {
        return strings[key].length;
    }

    public int countOf(int span) {
        return keySetOfSpan[span].length;
    }

    /** The place is below the span's {@link #countOf}. */
    public int keyAt(int span, int place) {
        return keySetOfSpan[span][place] >> AttributeType.BITS;
    }

    public int valueAt(int span, int place) {
        return uses[firstUse[span] + place];
    }

    /** The number of the span's value for a key, or -1 if it has none. */
    public int valueOf(int span, int key) {
        for (int place = countOf(span) - 1; place >= 0; place--) {
            if (keyAt(span, place) == key) {
                return valueAt(span, place);
            }
        }
        return -1;
    }

    public String text(int key, int value) {
        String known = strings[key][value];
        if (known == null) {
            known = values.get(key).get(value);
            strings[key][value] = known;
        }
        return known;
    }

    List<W3cIds> linksOf(int span) {
        return links.getOrDefault(span, Collections.emptyList());
    }

    /** See {@link Spans#anyAttribute}. */
    IntPredicate any(BiPredicate<String, String> condition) {
        @Nullable Boolean[][] verdicts = new Boolean[keys.length][];
        Arrays.setAll(verdicts, key -> new Boolean[strings[key].length]);
        return span -> {
            for (int i = 0; i < keySetOfSpan[span].length; i++) {
                int key = keySetOfSpan[span][i] >> AttributeType.BITS;
                int value = uses[firstUse[span] + i];
                Boolean verdict = verdicts[key][value];
                if (verdict == null) {
                    verdict = condition.test(keys[key], values.get(key).get(value));
                    verdicts[key][value] = verdict;
                }
                if (verdict) {
                    return true;
                }
            }
            return false;
        };
    }
}
