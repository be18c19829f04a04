package io.catamount.consumer.internal.trace;

import static java.util.Objects.requireNonNull;

import io.catamount.common.block.Block;
import io.catamount.common.block.TreeWriter;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.message.MessageTree;
import io.catamount.consumer.internal.log.LogEntry;
import io.catamount.consumer.internal.log.StoredBlock;
import io.catamount.consumer.internal.log.TreeKeys;
import io.catamount.consumer.internal.log.UnreachableException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Finds the trees of one trace, in rounds: each asks the log for all that the trees so far name, or that names them.
 * No key is sought twice, so cycles end. For one thread.
 */
final class TraceCollector implements AutoCloseable {
    static final int MAX_TREES = 20_000;

    private static final int MAX_SPANS = TreeWriter.MAX_SPANS;
    private static final long MAX_CHARS = 16 << 20;
    private static final int MAX_KEYS = 20_000;
    private static final long MAX_READ_BYTES = 256 << 20;
    // Past these a lookup takes so much heap that it must be the only one to.
    private static final int LARGE_SPANS = 20_000;
    private static final int LARGE_BYTES = 2 << 20;
    /** A tree's header takes about as much heap as so many spans. */
    private static final int SPANS_IN_A_TREE = 4;

    private static final int RECENT_BLOCKS = 3;
    /** What going through a block again costs, beside reading it. */
    private static final int REVISIT_DISCOUNT = 8;

    private final TraceSource log;
    private final Semaphore largeLookups;
    private final List<TraceMember> members = new ArrayList<>();

    /** The trees of stack samples, which are no members. */
    final List<MessageTree> profiles = new ArrayList<>();

    private final Frontier ids = new Frontier();
    private final Frontier ancestorIds = new Frontier();
    private final Frontier w3cTraceIds = new Frontier();
    private final Map<Long, Taken> takenByOffset = new HashMap<>();
    private final Map<Object, LogEntry> recent = new LinkedHashMap<>();
    private int spans;
    private long chars;
    private long readBytes;
    private boolean large;
    private @Nullable String limit;
    private @Nullable IOException damage;

    private record Taken(Object blockKey, BitSet trees) {}

    /** The keys of one kind that have been met, and those of them that are yet to be sought. */
    private static final class Frontier {
        private final Set<String> met = new HashSet<>();
        private Set<String> waiting = new HashSet<>();
        boolean overflowed;

        void add(String key) {
            if (key.isEmpty() || met.contains(key)) {
                return;
            }
            if (met.size() < MAX_KEYS) {
                met.add(key);
                waiting.add(key);
            } else {
                overflowed = true;
            }
        }

        Set<String> take() {
            Set<String> taken = waiting;
            waiting = new HashSet<>();
            return taken;
        }
    }

    TraceCollector(TraceSource log, Semaphore largeLookups) {
        this.log = log;
        this.largeLookups = largeLookups;
    }

    /** The trees that have the id come first, newest first. Throws if there are none because of damage. */
    List<TraceMember> gather(String id) throws IOException {
        ids.add(id);
        seek(TreeKeys.ofIds(ids.take()));
        if (members.isEmpty() && id.matches("\\p{XDigit}{32}")) {
            w3cTraceIds.add(id.toLowerCase(Locale.ROOT));
        }
        // Parents are sought before children, so that a truncated trace still has its root.
        for (int known = -1; known < members.size() && limit == null; ) {
            known = members.size();
            seek(TreeKeys.ofIds(ids.take()));
            seek(new TreeKeys(Set.of(), ancestorIds.take(), w3cTraceIds.take(), Set.of()));
        }
        if (members.isEmpty() && damage != null) {
            throw damage;
        }
        return members;
    }

    /** Why there may be more trees, or null. */
    @Nullable
    String cut() {
        if (limit != null) {
            return "The trace was cut at the limit of " + limit + ".";
        }
        if (ids.overflowed) {
            return "The trace names over " + MAX_KEYS + " trees, and only so many were sought.";
        }
        if (damage instanceof UnreachableException) {
            return damage.getMessage() + " The trace may have more trees there.";
        }
        return damage == null ? null : "A block of the log that may hold more of the trace is damaged.";
    }

    private void seek(TreeKeys keys) throws IOException {
        if (limit != null
                || (keys.ids().isEmpty()
                        && keys.ancestorIds().isEmpty()
                        && keys.w3cTraceIds().isEmpty())) {
            return;
        }
        log.locate(keys, stored -> {
            if (readBytes > MAX_READ_BYTES) {
                limit = (MAX_READ_BYTES >> 20) + " MB of blocks read";
                return false;
            }
            try {
                takeFrom(read(stored), stored.key(), keys);
            } catch (UnreachableException e) {
                damage = e;
            } catch (IOException | MalformedException e) {
                damage = new IOException(e.getMessage(), e);
            }
            return limit == null;
        });
    }

    /** A trace's trees mostly share a few blocks, which each round would otherwise decompress again. */
    private LogEntry read(StoredBlock stored) throws IOException {
        LogEntry entry = recent.remove(stored.key());
        int discount = entry == null ? 1 : REVISIT_DISCOUNT;
        entry = entry == null ? stored.read() : entry;
        int bytes = entry.block().bytes().length;
        readBytes += bytes / discount;
        if (bytes > LARGE_BYTES) {
            becomeLarge();
        } else {
            recent.put(stored.key(), entry);
        }
        if (recent.size() > RECENT_BLOCKS) {
            recent.remove(recent.keySet().iterator().next());
        }
        return entry;
    }

    private void takeFrom(LogEntry entry, Object blockKey, TreeKeys keys) {
        Taken taken = takenByOffset.computeIfAbsent(entry.offset(), offset -> new Taken(blockKey, new BitSet()));
        if (!taken.blockKey.equals(blockKey)) {
            // It has been thinned since an earlier round, and its trees would be taken for new ones.
            return;
        }
        Block block = entry.block();
        BitSet wanted = keys.select(block);
        wanted.andNot(taken.trees);
        taken.trees.or(wanted);
        for (int tree = wanted.length() - 1; tree >= 0 && limit == null; tree = wanted.previousSetBit(tree - 1)) {
            spans += block.spans().endOfTree(tree) - block.spans().root(tree);
            if (members.size() == MAX_TREES) {
                limit = MAX_TREES + " trees";
            } else if (spans > MAX_SPANS) {
                limit = MAX_SPANS + " spans";
            } else if (chars > MAX_CHARS) {
                limit = (MAX_CHARS >> 20) + " MB of text";
            } else {
                if (spans + SPANS_IN_A_TREE * members.size() > LARGE_SPANS || chars > LARGE_BYTES) {
                    becomeLarge();
                }
                if (block.spans().isProfile(tree)) {
                    MessageTree profile = block.tree(tree);
                    chars += requireNonNull(profile.root().detail()).getSerializedSize();
                    profiles.add(profile);
                } else {
                    add(new TraceMember(block, tree));
                }
            }
        }
    }

    private void add(TraceMember member) {
        members.add(member);
        chars += member.chars();
        for (String id : List.of(member.tree.id(), member.tree.parentId(), member.tree.rootId())) {
            ids.add(id);
            ancestorIds.add(id);
        }
        w3cTraceIds.add(member.w3cTraceId);
        for (ChildLink link : member.links) {
            ids.add(link.childId());
            // Its children name it, and so can be found even if it cannot.
            ancestorIds.add(link.childId());
        }
    }

    private void becomeLarge() {
        if (!large) {
            largeLookups.acquireUninterruptibly();
            large = true;
        }
    }

    @Override
    public void close() {
        if (large) {
            largeLookups.release();
        }
    }
}
