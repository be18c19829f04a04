package io.catamount.consumer.internal.table;

import io.catamount.common.block.Block;
import io.catamount.common.block.Label;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.message.Origin;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;
import io.catamount.consumer.analyzer.TreeView;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.store.Resolution;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What one task has counted since the last checkpoint, by full key and minute. For one thread at a time.
 *
 * <p>A span thus updates a single cell; the stored views are derived at the checkpoint. No cap applies here either:
 * when this grows large the checkpoint comes early, and the caps are applied then, with whole counts to rank by.
 * But a checkpoint cannot come within a block, so a block that brings a flood of keys all at once has the rest folded.
 */
public final class ReportChanges<C extends Cell<C>> implements ReportWriter<C> {
    private static final int CELL_HEAP_BYTES = 340;
    private static final int MAX_CELL_HEAP_BYTES = 4_096;
    private static final int KEY_HEAP_BYTES = 240;
    private static final int UPDATE_HEAP_BYTES = 2;
    /** An aggregate brings a whole histogram, which is larger in the heap, and a cell may hold several before it adds them up. */
    private static final int HEAP_BYTES_PER_DETAIL_BYTE = 4;

    private static final int MAX_AGGREGATE_HEAP_BYTES = 32 << 10;
    private static final int[] NONE = {};

    private final ReportShape<C> shape;
    private final long blockGrowthBytes;
    private final BinaryOperator<String> peerOf;
    private final Map<String, Map<String, HostCells<C>>> byDomainAndHost = new HashMap<>();
    private final List<List<String>> subjects = new ArrayList<>();
    private final Map<List<String>, Integer> subjectNumbers = new HashMap<>();
    private final BitSet foldedSubjects = new BitSet();
    private long cellCount;
    private long updates;
    private long updatesBeforeBlock;
    private long aggregateBytes;
    private long keyBytes;
    private long bytesBeforeBlock;

    /** Whether the current block has used up its allowance. */
    private boolean flooded;

    /** By a label's number in the current block: its number here plus one, or zero until it is met. */
    private int[] subjectOfLabel = NONE;

    private final CodeMap subjectOfCode = new CodeMap();
    private @Nullable List<String> lastSubject;
    private int lastSubjectNumber;

    /** Trees come grouped by origin, so remembering one is enough. */
    private @Nullable Origin lastOrigin;

    private HostCells<C> lastHost = new HostCells<>("", "");

    private RunCells<C> runByLabel = new RunCells<>(0);
    private RunCells<C> runByCode = new RunCells<>(0);
    private @Nullable Origin runOrigin;
    private long runStart;
    private long runEnd;

    /** Once one block has added {@code blockGrowthBytes}, its further new keys are folded. {@code peerOf} is given a
     * domain and the name of its {@link #PEER}, and returns the peer's domain. */
    public ReportChanges(ReportShape<C> shape, long blockGrowthBytes, BinaryOperator<String> peerOf) {
        this.peerOf = peerOf;
        this.blockGrowthBytes = blockGrowthBytes;
        this.shape = shape;
    }

    /** Forgets what it knew of the previous block's dictionaries. */
    public void endBlock(Block block) {
        double shareUsed = Math.min(1, (double) (updates - updatesBeforeBlock) / Math.max(1, block.spanCount()));
        aggregateBytes += (long) (shareUsed * HEAP_BYTES_PER_DETAIL_BYTE * block.detailBytes());
        updatesBeforeBlock = updates;
        // Late data can leave thousands of tasks idle.
        runByLabel = new RunCells<>(0);
        runByCode = new RunCells<>(0);
        subjectOfLabel = NONE;
        subjectOfCode.clear();
        lastOrigin = null;
        runOrigin = null;
        bytesBeforeBlock = heapBytes();
        flooded = false;
    }

    @Override
    public C cellOf(TreeView tree, int span) {
        int label = tree.spans().labelNumber(span);
        C cell = isInRun(tree, span) ? runByLabel.get(label) : null;
        updates++;
        return cell != null ? cell : newInRun(tree, span, label);
    }

    private C newInRun(TreeView tree, int span, int label) {
        if (label >= subjectOfLabel.length || subjectOfLabel[label] == 0 || flooded) {
            return cellOfNewLabel(tree, span, label);
        }
        C cell = find(enterRun(tree, span), subjectOfLabel[label] - 1);
        runByLabel.put(label, cell);
        return cell;
    }

    private C cellOfNewLabel(TreeView tree, int span, int label) {
        Label folded = tree.label(span);
        List<String> subject = List.of(folded.type(), folded.name());
        if (!flooded) {
            subjectOfLabel = subjectOfLabel.length == 0 ? new int[tree.spans().labelCount()] : subjectOfLabel;
            subjectOfLabel[label] = 1 + numberOf(subject);
        }
        return cell(tree, tree.timeOf(span), subject);
    }

    @Override
    public C cellOf(TreeView tree, int span, long code, SubjectOfCode subject) {
        C cell = isInRun(tree, span) ? runByCode.get(code) : null;
        updates++;
        return cell != null ? cell : newInRun(tree, span, code, subject);
    }

    private C newInRun(TreeView tree, int span, long code, SubjectOfCode subject) {
        int number = subjectOfCode.get(code);
        if (number == CodeMap.ABSENT || flooded) {
            return cellOfNewCode(tree, span, code, subject.apply(tree, span, code));
        }
        C cell = find(enterRun(tree, span), number);
        runByCode.put(code, cell);
        return cell;
    }

    @SuppressWarnings("ReferenceEquality") // A block makes each of its origins once.
    private boolean isInRun(TreeView tree, int span) {
        long millis = tree.timeOf(span);
        return tree.origin() == runOrigin && millis >= runStart && millis < runEnd;
    }

    private CellMap<C> enterRun(TreeView tree, int span) {
        if (runOrigin == null) {
            runByLabel = new RunCells<>(tree.spans().labelCount());
            runByCode = new RunCells<>(tree.spans().labelCount());
        }
        if (!isInRun(tree, span)) {
            runOrigin = tree.origin();
            runStart = Resolution.MINUTE.floor(tree.timeOf(span));
            runEnd = runStart + Resolution.MINUTE.millis();
            runByLabel.clear();
            runByCode.clear();
        }
        return hostOf(tree).at(runStart);
    }

    private C cellOfNewCode(TreeView tree, int span, long code, List<String> subject) {
        if (!flooded) {
            subjectOfCode.add(code, numberOf(subject));
        }
        return cell(tree, tree.timeOf(span), subject);
    }

    @Override
    public C cell(TreeView tree, long millis, List<String> subject) {
        return find(hostOf(tree).at(millis), subject);
    }

    @Override
    public C cell(String domain, String host, long millis, List<String> subject) {
        return find(hostOf(domain, host).at(millis), subject);
    }

    /** An estimate, which takes a cell to be a few counters and a histogram. */
    public long heapBytes() {
        return Math.min(cellCount * CELL_HEAP_BYTES + updates * UPDATE_HEAP_BYTES, cellCount * MAX_CELL_HEAP_BYTES)
                + Math.min(aggregateBytes, cellCount * MAX_AGGREGATE_HEAP_BYTES)
                + keyBytes;
    }

    /** Shows each change once for each of these domains that it is filed under. */
    public void forEach(Predicate<String> domains, Consumer<CellChange<C>> action) {
        byDomainAndHost.forEach((domain, hosts) -> {
            String all =
                    ServiceKey.allOf(ServiceKey.parse(domain).environment()).toString();
            boolean forAll = shape.isAcrossDomains() && domains.test(all);
            Consumer<CellChange<C>> filing = change -> {
                if (domains.test(domain)) {
                    action.accept(change);
                }
                if (forAll) {
                    action.accept(change.under(all));
                }
                for (String other : shape.otherDomains(change.subject())) {
                    if (!other.equals(domain) && domains.test(other) && !ReportQuery.isAll(other)) {
                        action.accept(change.under(other));
                    }
                }
            };
            if (forAll || shape.isShared() || domains.test(domain)) {
                hosts.values().forEach(host -> forEachOf(host, filing));
            }
        });
    }

    private void forEachOf(HostCells<C> host, Consumer<CellChange<C>> action) {
        host.byMinuteStart.forEach((minute, cells) -> cells.forEach((subject, cell) -> action.accept(new CellChange<>(
                host.domain,
                host.host,
                filledIn(subjects.get(subject), host),
                minute,
                cell,
                foldedSubjects.get(subject),
                true))));
    }

    private List<String> filledIn(List<String> subject, HostCells<?> own) {
        List<String> filled = null;
        for (int place = 0; place < subject.size(); place++) {
            String value = subject.get(place);
            if (value.startsWith("\0")) {
                filled = filled == null ? new ArrayList<>(subject) : filled;
                filled.set(
                        place,
                        value.equals(OWN_DOMAIN)
                                ? own.domain
                                : value.equals(OWN_HOST)
                                        ? own.host
                                        : value.startsWith(PEER)
                                                ? peerOf.apply(own.domain, value.substring(PEER.length()))
                                                : value);
            }
        }
        return filled == null ? subject : filled;
    }

    private C find(CellMap<C> cells, List<String> subject) {
        updates++;
        Integer known = flooded ? subjectNumbers.get(subject) : null;
        if (!flooded || subject.isEmpty() || (known != null && cells.get(known) != null)) {
            return find(cells, numberOf(subject));
        }
        // The first dimension goes last, so that the totals by type stay whole unless the types are the flood.
        boolean foldAll = heapBytes() - bytesBeforeBlock > blockGrowthBytes * 5 / 4;
        List<String> folded = new ArrayList<>(subject);
        folded.subList(foldAll || subject.size() == 1 ? 0 : 1, folded.size())
                .replaceAll(
                        value -> value.equals(OWN_DOMAIN) || value.equals(OWN_HOST) ? value : ReportLimits.OVERFLOW);
        int number = numberOf(folded);
        foldedSubjects.set(number, foldedSubjects.get(number) || !folded.equals(subject));
        return find(cells, number);
    }

    private C find(CellMap<C> cells, int subject) {
        C cell = cells.get(subject);
        return cell != null ? cell : addCell(cells, subject);
    }

    private C addCell(CellMap<C> cells, int subject) {
        C cell = shape.newCell();
        cells.add(subject, cell);
        cellCount++;
        flooded = heapBytes() - bytesBeforeBlock > blockGrowthBytes;
        return cell;
    }

    @SuppressWarnings("ReferenceEquality") // A block makes each of its origins once.
    private HostCells<C> hostOf(TreeView tree) {
        if (tree.origin() != lastOrigin) {
            visit(tree);
        }
        return lastHost;
    }

    private void visit(TreeView tree) {
        lastOrigin = tree.origin();
        lastHost = hostOf(tree.domain(), tree.origin().host());
        lastHost.beginVisit();
    }

    private HostCells<C> hostOf(String domain, String host) {
        return byDomainAndHost
                .computeIfAbsent(domain, added -> new HashMap<>())
                .computeIfAbsent(KeyLength.shorten(host), added -> {
                    keyBytes += 2L * (KEY_HEAP_BYTES + added.length());
                    return new HostCells<>(domain, added);
                });
    }

    @SuppressWarnings("ReferenceEquality") // The same list is often asked for twice running.
    private int numberOf(List<String> subject) {
        if (subject != lastSubject) {
            Integer known = subjectNumbers.get(subject);
            lastSubjectNumber = known != null ? known : addSubject(subject);
            // The copy is the list itself unless the analyzer could change it.
            lastSubject = List.copyOf(subject);
        }
        return lastSubjectNumber;
    }

    private int addSubject(List<String> subject) {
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
