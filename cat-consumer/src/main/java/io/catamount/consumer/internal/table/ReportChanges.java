package io.catamount.consumer.internal.table;

import io.catamount.common.block.Block;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.message.Origin;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;
import io.catamount.consumer.analyzer.TreeView;
import io.catamount.consumer.internal.records.CodeMap;
import io.catamount.consumer.internal.records.Recorder;
import io.catamount.consumer.store.Resolution;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The cells that one analyzer has counted in one task since the last checkpoint, by full key and minute. For one thread at a time.
 *
 * <p>No cap applies here: when this grows large the checkpoint comes early, and the caps are applied then, with whole counts to rank by.
 * But a checkpoint cannot come within a block, so a block that brings a flood of keys all at once has the rest folded.
 */
public final class ReportChanges<C extends Cell<C>> implements ReportWriter<C> {
    private static final int CELL_HEAP_BYTES = 340;
    private static final int MAX_CELL_HEAP_BYTES = 4_096;
    private static final int KEY_HEAP_BYTES = 240;

    /** An aggregate brings a whole histogram, which is larger in the heap, and a cell may hold several before it adds them up. */
    private static final int HEAP_BYTES_PER_DETAIL_BYTE = 4;

    private static final int MAX_AGGREGATE_HEAP_BYTES = 32 << 10;
    private static final int UPDATE_HEAP_BYTES = 2;
    private static final long MINUTE_MILLIS = 60_000;
    private static final SubjectOfCode LABEL = (tree, span, code) ->
            List.of(tree.label(span).type(), tree.label(span).name());

    private final ReportShape<C> shape;
    private final long blockGrowthBytes;
    private final Map<String, Map<String, HostCells<C>>> byDomainAndHost = new HashMap<>();
    private final List<List<String>> subjects = new ArrayList<>();
    private final Map<List<String>, Integer> subjectNumbers = new HashMap<>();
    private long cellCount;
    private long updates;
    private long updatesBeforeBlock;
    private long aggregateBytes;
    private long keyBytes;
    private long bytesBeforeBlock;

    /** Whether the current block has used up its allowance. */
    private boolean flooded;

    // These hold for the current block.
    private CodeMap subjectOfLabel = new CodeMap();
    private CodeMap subjectOfCode = new CodeMap();
    private @Nullable Origin lastOrigin;
    private HostCells<C> lastHost = new HostCells<>();

    private @Nullable List<String> lastSubject;
    private int lastSubjectNumber;

    private record Entry<C>(int subject, long minuteMillis, C cell) {}

    private static final class HostCells<C> {
        final CodeMap places = new CodeMap();
        final List<Entry<C>> entries = new ArrayList<>(2);

        /** A report with a cell for each host mostly wants the same again, and the map would cost it five cache misses. */
        private @Nullable C last;

        private long lastCode;

        @Nullable
        C get(int subject, long millis) {
            long code = codeOf(subject, millis);
            if (last == null || code != lastCode) {
                int place = places.get(code);
                last = place == CodeMap.ABSENT ? null : entries.get(place).cell;
                lastCode = code;
            }
            return last;
        }

        void add(int subject, long millis, C cell) {
            places.add(codeOf(subject, millis), entries.size());
            entries.add(new Entry<>(subject, Resolution.MINUTE.floor(millis), cell));
        }

        private static long codeOf(int subject, long millis) {
            return Math.floorDiv(millis, MINUTE_MILLIS) << Integer.SIZE | subject;
        }
    }

    /** Once one block has added {@code blockGrowthBytes}, its further new keys are folded. */
    public ReportChanges(ReportShape<C> shape, long blockGrowthBytes) {
        this.blockGrowthBytes = blockGrowthBytes;
        this.shape = shape;
    }

    /** Forgets what it knew of the block's dictionaries. */
    public void endBlock(Block block) {
        double shareUsed = Math.min(1, (double) (updates - updatesBeforeBlock) / Math.max(1, block.spanCount()));
        aggregateBytes += (long) (shareUsed * HEAP_BYTES_PER_DETAIL_BYTE * block.detailBytes());
        updatesBeforeBlock = updates;
        // New ones, as late data can leave thousands of tasks idle.
        subjectOfLabel = new CodeMap();
        subjectOfCode = new CodeMap();
        lastOrigin = null;
        bytesBeforeBlock = heapBytes();
        flooded = false;
    }

    @Override
    public C cellOf(TreeView tree, int span) {
        return cellOf(tree, span, subjectOfLabel, tree.spans().labelNumber(span), LABEL);
    }

    @Override
    public C cellOf(TreeView tree, int span, long code, SubjectOfCode subject) {
        return cellOf(tree, span, subjectOfCode, code, subject);
    }

    private C cellOf(TreeView tree, int span, CodeMap known, long code, SubjectOfCode subjectOf) {
        int number = flooded ? CodeMap.ABSENT : known.get(code);
        if (number != CodeMap.ABSENT) {
            return find(hostOf(tree), tree.timeOf(span), number);
        }
        List<String> subject = subjectOf.apply(tree, span, code);
        if (!flooded) {
            known.add(code, numberOf(subject));
        }
        return cell(tree, tree.timeOf(span), subject);
    }

    @Override
    public C cell(TreeView tree, long millis, List<String> subject) {
        return find(hostOf(tree), millis, subject);
    }

    @Override
    public C cell(String domain, String host, long millis, List<String> subject) {
        return find(hostOf(domain, host), millis, subject);
    }

    /** An estimate, which takes a cell to be a few counters and a histogram. */
    public long heapBytes() {
        return Math.min(cellCount * CELL_HEAP_BYTES + updates * UPDATE_HEAP_BYTES, cellCount * MAX_CELL_HEAP_BYTES)
                + Math.min(aggregateBytes, cellCount * MAX_AGGREGATE_HEAP_BYTES)
                + keyBytes;
    }

    /** Those that trees came from. */
    public Set<String> domains() {
        return byDomainAndHost.keySet();
    }

    /** Files what came from one domain. */
    public void file(String domain, ChangeFiler<C> filer) {
        byDomainAndHost.getOrDefault(domain, Map.of()).forEach((host, cells) -> {
            for (Entry<C> entry : cells.entries) {
                if (filer.scope.covers(entry.minuteMillis)) {
                    filer.file(filer.changeOf(
                            domain, host, subjects.get(entry.subject), entry.minuteMillis, entry.cell, false));
                }
            }
        });
    }

    private C find(HostCells<C> cells, long millis, List<String> subject) {
        Integer known = flooded ? subjectNumbers.get(subject) : null;
        if (!flooded || subject.isEmpty() || (known != null && cells.get(known, millis) != null)) {
            return find(cells, millis, numberOf(subject));
        }
        // The first dimension goes last, so that the totals by type stay whole unless the types are the flood.
        boolean foldAll = heapBytes() - bytesBeforeBlock > blockGrowthBytes * 5 / 4;
        List<String> folded = new ArrayList<>(subject);
        folded.subList(foldAll || subject.size() == 1 ? 0 : 1, folded.size())
                .replaceAll(value -> value.equals(OWN_DOMAIN) || value.equals(OWN_HOST) ? value : Recorder.FOLDED);
        return find(cells, millis, numberOf(folded));
    }

    private C find(HostCells<C> cells, long millis, int subject) {
        updates++;
        C cell = cells.get(subject, millis);
        return cell != null ? cell : newCell(cells, millis, subject);
    }

    private C newCell(HostCells<C> cells, long millis, int subject) {
        C cell = shape.newCell();
        cells.add(subject, millis, cell);
        cellCount++;
        flooded = heapBytes() - bytesBeforeBlock > blockGrowthBytes;
        return cell;
    }

    /** Trees come grouped by origin, so remembering one is enough. */
    @SuppressWarnings("ReferenceEquality") // A block makes each of its origins once.
    private HostCells<C> hostOf(TreeView tree) {
        if (tree.origin() != lastOrigin) {
            lastOrigin = tree.origin();
            lastHost = hostOf(tree.domain(), tree.origin().host());
        }
        return lastHost;
    }

    private HostCells<C> hostOf(String domain, String host) {
        Map<String, HostCells<C>> hosts = byDomainAndHost.get(domain);
        HostCells<C> known = hosts == null ? null : hosts.get(host);
        return known != null ? known : newHost(domain, KeyLength.shorten(host));
    }

    private HostCells<C> newHost(String domain, String host) {
        return byDomainAndHost.computeIfAbsent(domain, added -> new HashMap<>()).computeIfAbsent(host, added -> {
            keyBytes += 2L * (KEY_HEAP_BYTES + added.length());
            return new HostCells<>();
        });
    }

    @SuppressWarnings("ReferenceEquality") // The same list is often asked for twice running.
    private int numberOf(List<String> subject) {
        if (subject != lastSubject) {
            Integer known = subjectNumbers.get(subject);
            lastSubjectNumber = known != null ? known : newSubject(subject);
            // The copy is the list itself unless the analyzer could change it.
            lastSubject = List.copyOf(subject);
        }
        return lastSubjectNumber;
    }

    private int newSubject(List<String> subject) {
        if (subject.size() != shape.dimensions().size() - 1) {
            throw new IllegalArgumentException(subject + " and a host do not fit the dimensions " + shape.dimensions());
        }
        return subjectNumbers.computeIfAbsent(
                subject.stream().map(KeyLength::shorten).toList(), added -> {
                    subjects.add(added);
                    keyBytes += KEY_HEAP_BYTES
                            + 2L * added.stream().mapToInt(String::length).sum();
                    return subjects.size() - 1;
                });
    }
}
