package io.catamount.analyzers.internal.live;

import io.catamount.analyzers.node.Resource;
import io.catamount.common.block.Label;
import io.catamount.common.internal.KeyLength;
import io.catamount.consumer.internal.records.CodeMap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Numbers the labels of the calls that wait in any {@link CallQueue}, so that those need not keep their blocks. One thread at a time. */
final class LabelTable {
    static final int NUMBER_BITS = 20;

    private static final int ENTRY_BYTES = 250;

    private final NodeKeys keys = new NodeKeys();
    private final CodeMap numbers = new CodeMap();
    private final List<Entry> entries = new ArrayList<>();
    private final long maxBytes;
    private long bytes;

    static final class Entry {
        final long key;
        final Resource resource;

        // For a resource that has no room: the counters last found, and for which domain and when.
        @Nullable
        CallCounters counters;

        String countersDomain = "";
        long countersMillis;

        Entry(long key, Resource resource) {
            this.key = key;
            this.resource = resource;
        }
    }

    LabelTable(long maxBytes) {
        this.maxBytes = Math.min(maxBytes, (long) ENTRY_BYTES << NUMBER_BITS);
    }

    int numberOf(Label label) {
        long key = keys.of(label);
        int known = numbers.get(key);
        return known != CodeMap.ABSENT ? known : newEntry(key, label);
    }

    private int newEntry(long key, Label label) {
        Resource resource = new Resource(KeyLength.shorten(label.type()), KeyLength.shorten(label.name()));
        bytes += ENTRY_BYTES + 2L * (resource.type().length() + resource.name().length());
        numbers.add(key, entries.size());
        entries.add(new Entry(key, resource));
        return entries.size() - 1;
    }

    Entry get(int number) {
        return entries.get(number);
    }

    boolean isFull() {
        return bytes >= maxBytes;
    }

    /** No queue may hold a call. */
    void clear() {
        numbers.clear();
        entries.clear();
        bytes = 0;
    }
}
