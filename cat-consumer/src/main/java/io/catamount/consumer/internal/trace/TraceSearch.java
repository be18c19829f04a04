package io.catamount.consumer.internal.trace;

import io.catamount.common.block.Trees;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.internal.ConnectionStrings;
import io.catamount.consumer.internal.log.BlockQuery;
import io.catamount.consumer.internal.log.BlockVisitor;
import io.catamount.consumer.internal.log.LogEntry;
import io.catamount.consumer.internal.log.StoredBlock;
import io.catamount.consumer.internal.log.TraceLog;
import io.catamount.consumer.internal.log.UnreachableException;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.trace.SearchPage;
import io.catamount.consumer.trace.SearchPosition;
import io.catamount.consumer.trace.TraceQuery;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The making of one page of a search. For one thread. */
final class TraceSearch implements BlockVisitor {
    /** What a block costs beside its bytes, so that many tiny ones use up the budget too. */
    private static final int BLOCK_OVERHEAD_BYTES = 1_000;
    /** Sifting an index is much quicker than decoding as many bytes of blocks. */
    private static final int INDEX_DISCOUNT = 4;
    /** Ids and hosts are given whole, and a client can make them as long as it likes. */
    private static final int MAX_HEADER_CHARS = 2 << 20;
    /** A name that a rule has changed has a placeholder in it, and one that was shortened an ellipsis. */
    private static final Pattern MARKS_OF_FOLDING = Pattern.compile("[{*?…]");

    private final TraceQuery query;
    private final LongFunction<NameRules> rules;
    private final SearchPosition start;
    private final List<SearchPage.Hit> hits = new ArrayList<>();
    private SearchPosition reached;
    private long bytesLeft;
    private long headerChars;
    private boolean full;
    private boolean stoppedEarly;
    private int damagedBlocks;
    private @Nullable Caveat unreachable;

    TraceSearch(TraceQuery query, LongFunction<NameRules> rules, long budgetBytes) {
        this.query = query;
        this.rules = rules;
        this.bytesLeft = budgetBytes;
        start = Objects.requireNonNullElse(query.after(), SearchOrder.past(Long.MAX_VALUE));
        reached = start;
    }

    SearchPage run(TraceLog log) throws IOException {
        log.search(forIndex(), start.offset(), this);

        return new SearchPage(List.copyOf(hits), full || stoppedEarly ? reached : null, stoppedEarly, caveats(log));
    }

    /** The index knows names as they were sent, since rules can change. It cannot help with one that a rule made. */
    private BlockQuery forIndex() {
        String name = query.name();
        boolean mayBeFolded = name != null
                && (MARKS_OF_FOLDING.matcher(name).find() || ConnectionStrings.mayHaveLostSecrets(query.type(), name));
        boolean knowsNoLabel = query.type() == null && (name == null || mayBeFolded);
        return new BlockQuery(
                query.domain(),
                query.fromMillis(),
                query.toMillis(),
                query.host(),
                query.type(),
                mayBeFolded ? null : name,
                Boolean.TRUE.equals(query.failed()),
                knowsNoLabel && TreeMatcher.isAboutOneSpan(query) ? 0 : query.minMicros(),
                TreeMatcher.spansTrees(query));
    }

    @Override
    public boolean visit(StoredBlock stored) {
        if (isOutOfBudget()) {
            return false;
        }
        try {
            LogEntry entry = stored.read();
            bytesLeft -= entry.block().bytes().length + BLOCK_OVERHEAD_BYTES;
            if (entry.block().receivedTrees() > 0) {
                collect(entry);
            }
        } catch (UnreachableException e) {
            unreachable = new Caveat(Caveat.Reason.UNREACHABLE, String.valueOf(e.getMessage()));
        } catch (IOException | MalformedException e) {
            damagedBlocks++;
        }
        return !full;
    }

    @Override
    public boolean passed(long offset, long indexBytes) {
        bytesLeft -= indexBytes / INDEX_DISCOUNT;
        reached = SearchOrder.past(offset);
        return !isOutOfBudget();
    }

    private boolean isOutOfBudget() {
        stoppedEarly = bytesLeft <= 0 && reached.offset() < start.offset();
        return stoppedEarly;
    }

    private void collect(LogEntry entry) {
        Trees trees = entry.block().trees();
        TreeMatcher matcher = new TreeMatcher(query, rules.apply(entry.receivedMillis()), entry.block());
        NavigableMap<SearchPosition, Integer> matches = new TreeMap<>(SearchOrder.NEWEST_FIRST);
        for (int tree = 0; tree < trees.count(); tree++) {
            if (matcher.nominates(tree)) {
                matches.put(new SearchPosition(entry.offset(), trees.startMillis(tree), matcher.tieBreak(tree)), tree);
            }
        }
        for (Map.Entry<SearchPosition, Integer> match :
                matches.tailMap(start, false).entrySet()) {
            // A page is full only once another hit is seen, so that the last one does not promise more.
            full = hits.size() == query.limit() || headerChars > MAX_HEADER_CHARS;
            if (full) {
                return;
            }
            SearchPage.Hit hit = matcher.describe(match.getValue(), match.getKey());
            hits.add(hit);
            headerChars += (long) hit.id().length()
                    + hit.origin().domain().length()
                    + hit.origin().hostName().length()
                    + hit.origin().address().length();
            reached = match.getKey();
        }
        reached = SearchOrder.past(entry.offset());
    }

    private List<Caveat> caveats(TraceLog log) {
        List<Caveat> caveats = new ArrayList<>();
        long expiredBefore = log.expiredBeforeMillis().orElse(Long.MIN_VALUE);
        if (query.fromMillis() < expiredBefore) {
            caveats.add(new Caveat(
                    Caveat.Reason.EXPIRED,
                    "Traces are kept in full only from " + Instant.ofEpochMilli(expiredBefore)
                            + ". Of earlier ones, some failed, slow and linked ones may remain."));
        }
        if (unreachable != null) {
            caveats.add(unreachable);
        }
        if (damagedBlocks > 0) {
            caveats.add(new Caveat(
                    Caveat.Reason.DAMAGED_LOG,
                    "Blocks of the log that may hold matches are damaged: " + damagedBlocks + " on this page."));
        }
        return caveats;
    }
}
