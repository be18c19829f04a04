package io.catamount.consumer.internal.table;

import io.catamount.common.block.Label;
import io.catamount.common.block.Spans;
import io.catamount.common.internal.Keys;
import io.catamount.common.message.Origin;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;
import io.catamount.consumer.analyzer.TreeView;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.report.ReportQuery;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one task has counted since the last checkpoint, by full key and minute. For one thread at a time.
 *
 * <p>A span thus updates a single cell; the stored views are derived at the checkpoint. No cap applies here either:
 * when this grows large the checkpoint comes early, and the caps are applied then, with whole counts to rank by.
 * But a checkpoint cannot come within a block, so a block that brings a flood of keys all at once has the rest folded.
 */
public final class ReportChanges<C extends Cell<C>> implements ReportWriter<C> {
    private static final int CELL_HEAP_BYTES = 320;
    private static final int KEY_HEAP_BYTES = 240;
    private static final int UPDATE_HEAP_BYTES = 3;
    private static final int MAX_CELL_HEAP_BYTES = 4_096;
    private static final long MINUTE_MILLIS = 60_000;
    private static final int[] NONE = {};
    private static final long BLOCK_GROWTH_BYTES =
            Math.max(12 << 20, Runtime.getRuntime().maxMemory() / 24);

    private final ReportShape<C> shape;
    private final Supplier<C> newCell;
    private final List<CellMap<C>> cellsBySource = new ArrayList<>();
    private int cellCount;
    private final Numbering sources = new Numbering();
    private final Numbering subjects = new Numbering();
    private long updates;
    private long keyBytes;
    private long bytesBeforeBlock;

    /** Whether the current block has used up its allowance. */
    private boolean flooded;

    private final BitSet foldedSubjects = new BitSet();

    /** By a label's number in the current block: its number here plus one, or zero until it is met. */
    private int[] subjectOfLabel = NONE;

    private CodeMap subjectOfCode = new CodeMap();

    /** Trees come grouped by origin, so remembering one is enough. */
    private @Nullable Origin lastOrigin;

    private @Nullable List<String> lastSubject;
    private int lastSubjectNumber;
    private CellMap<C> lastCells = new CellMap<>();

    public ReportChanges(ReportShape<C> shape) {
        this.shape = shape;
        this.newCell = () -> {
            cellCount++;
            flooded = heapBytes() - bytesBeforeBlock > BLOCK_GROWTH_BYTES;
            return shape.newCell();
        };
    }

    /** Forgets what it knew of the previous block's dictionaries. */
    public void endBlock() {
        subjectOfLabel = NONE;
        subjectOfCode = new CodeMap();
        lastOrigin = null;
        bytesBeforeBlock = heapBytes();
        flooded = false;
    }

    @Override
    public C cellOf(TreeView tree, int span) {
        Spans spans = tree.spans();
        if (flooded) {
            return cell(tree, tree.timeOf(span), subjectOf(tree.label(span)));
        }
        int label = spans.labelNumber(span);
        if (subjectOfLabel.length == 0) {
            subjectOfLabel = new int[spans.labelCount()];
        }
        if (subjectOfLabel[label] == 0) {
            subjectOfLabel[label] = 1 + subject(subjectOf(tree.label(span)));
        }
        return find(cellsOf(tree), subjectOfLabel[label] - 1, tree.timeOf(span));
    }

    @Override
    public C cellOf(TreeView tree, int span, long code, SubjectOfCode subject) {
        if (flooded) {
            return cell(tree, tree.timeOf(span), subject.apply(tree, span, code));
        }
        int number = subjectOfCode.get(code);
        if (number == CodeMap.ABSENT) {
            number = subject(subject.apply(tree, span, code));
            subjectOfCode.add(code, number);
        }
        return find(cellsOf(tree), number, tree.timeOf(span));
    }

    @Override
    public C cell(TreeView tree, long millis, List<String> subject) {
        return find(cellsOf(tree), subject, millis);
    }

    @Override
    public C cell(String domain, String host, long millis, List<String> subject) {
        return find(cellsOf(domain, host), subject, millis);
    }

    /** An estimate, which takes a cell to be a few counters and a histogram. */
    public long heapBytes() {
        return Math.min(
                        (long) cellCount * CELL_HEAP_BYTES + updates * UPDATE_HEAP_BYTES,
                        (long) cellCount * MAX_CELL_HEAP_BYTES)
                + keyBytes;
    }

    /** Shows each change once for each of these domains that it is filed under. */
    public void forEach(Predicate<String> domains, Consumer<Change<C>> action) {
        boolean forAll = shape.isAcrossDomains() && domains.test(ReportQuery.ALL_DOMAINS);
        for (int source = 0; source < cellsBySource.size(); source++) {
            String domain = sources.keys.get(source).get(0);
            String host = sources.keys.get(source).get(1);
            boolean forOwn = domains.test(domain);
            if (forOwn || forAll || shape.isShared()) {
                cellsBySource.get(source).forEach((number, minute, cell) -> {
                    List<String> subject = filledIn(subjects.keys.get(number), domain, host);
                    Change<C> change = new Change<>(
                            domain, host, subject, minute * MINUTE_MILLIS, cell, foldedSubjects.get(number), true);
                    if (forOwn) {
                        action.accept(change);
                    }
                    if (forAll) {
                        action.accept(change.under(ReportQuery.ALL_DOMAINS));
                    }
                    for (String other : shape.otherDomains(subject)) {
                        if (!other.equals(domain) && !other.equals(ReportQuery.ALL_DOMAINS) && domains.test(other)) {
                            action.accept(change.under(other));
                        }
                    }
                });
            }
        }
    }

    private static List<String> filledIn(List<String> subject, String domain, String host) {
        if (!subject.contains(OWN_DOMAIN) && !subject.contains(OWN_HOST)) {
            return subject;
        }
        List<String> filled = new ArrayList<>(subject);
        filled.replaceAll(value -> value.equals(OWN_DOMAIN) ? domain : value.equals(OWN_HOST) ? host : value);
        return filled;
    }

    private C find(CellMap<C> cells, List<String> subject, long millis) {
        Integer known = flooded ? subjects.numbers.get(subject) : null;
        if (!flooded || subject.isEmpty() || (known != null && cells.contains(known, minuteOf(millis)))) {
            return find(cells, subject(subject), millis);
        }
        // What names multiply goes first, so that the totals by type stay whole unless the types are the flood.
        boolean foldAll = heapBytes() - bytesBeforeBlock > BLOCK_GROWTH_BYTES * 5 / 4;
        List<String> folded = new ArrayList<>(subject);
        folded.subList(foldAll || subject.size() == 1 ? 0 : 1, folded.size())
                .replaceAll(
                        value -> value.equals(OWN_DOMAIN) || value.equals(OWN_HOST) ? value : ReportLimits.OVERFLOW);
        int number = subject(folded);
        foldedSubjects.set(number);
        return find(cells, number, millis);
    }

    private C find(CellMap<C> cells, int subject, long millis) {
        updates++;
        return cells.computeIfAbsent(subject, minuteOf(millis), newCell);
    }

    @SuppressWarnings("ReferenceEquality") // A block makes each of its origins once.
    private CellMap<C> cellsOf(TreeView tree) {
        if (tree.origin() != lastOrigin) {
            lastCells = cellsOf(tree.domain(), tree.origin().host());
            lastOrigin = tree.origin();
        }
        return lastCells;
    }

    private CellMap<C> cellsOf(String domain, String host) {
        int source = sources.numberOf(List.of(domain, host));
        if (source == cellsBySource.size()) {
            cellsBySource.add(new CellMap<>());
        }
        return cellsBySource.get(source);
    }

    private static List<String> subjectOf(Label label) {
        return List.of(label.type(), label.name());
    }

    private static int minuteOf(long millis) {
        return (int) (millis / MINUTE_MILLIS);
    }

    @SuppressWarnings("ReferenceEquality") // An analyzer that has one subject keeps it in a constant.
    private int subject(List<String> values) {
        if (values == lastSubject) {
            return lastSubjectNumber;
        }
        if (values.size() != shape.dimensions().size() - 1) {
            throw new IllegalArgumentException(values + " and a host do not fit the dimensions " + shape.dimensions());
        }
        // The copy is the list itself unless the analyzer could change it.
        lastSubject = List.copyOf(values);
        lastSubjectNumber = subjects.numberOf(values);
        return lastSubjectNumber;
    }

    private final class Numbering {
        final List<List<String>> keys = new ArrayList<>();
        final Map<List<String>, Integer> numbers = new HashMap<>();

        int numberOf(List<String> key) {
            Integer known = numbers.get(key);
            if (known != null) {
                return known;
            }
            List<String> shortened = key.stream().map(Keys::shorten).toList();
            return numbers.computeIfAbsent(shortened, added -> {
                keys.add(added);
                keyBytes += KEY_HEAP_BYTES
                        + 2L * added.stream().mapToInt(String::length).sum();
                return keys.size() - 1;
            });
        }
    }
}
