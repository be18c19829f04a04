package io.catamount.consumer.internal.table;

import io.catamount.common.block.Spans;
import io.catamount.common.internal.Keys;
import io.catamount.common.message.Origin;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;
import io.catamount.consumer.analyzer.TreeView;
import java.util.ArrayList;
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
 */
public final class ReportChanges<C extends Cell<C>> implements ReportWriter<C> {
    private static final int CELL_HEAP_BYTES = 320;
    private static final int KEY_HEAP_BYTES = 240;
    private static final int UPDATE_HEAP_BYTES = 3;
    private static final long MINUTE_MILLIS = 60_000;
    private static final int[] NONE = {};

    private final ReportShape<C> shape;
    private final Supplier<C> newCell;
    private final List<CellMap<C>> cellsBySource = new ArrayList<>();
    private int cellCount;
    private final Numbering sources = new Numbering();
    private final Numbering subjects = new Numbering();
    private long updates;
    private long keyBytes;

    /** By a label's number in the current block: its number here plus one, or zero until it is met. */
    private int[] subjectOfLabel = NONE;

    /** Trees come grouped by origin, so remembering one is enough. */
    private @Nullable Origin lastOrigin;

    private CellMap<C> lastCells = new CellMap<>();

    public ReportChanges(ReportShape<C> shape) {
        this.shape = shape;
        this.newCell = () -> {
            cellCount++;
            return shape.newCell().get();
        };
    }

    /** Forgets what it knew of the previous block's dictionaries. */
    public void endBlock() {
        subjectOfLabel = NONE;

        lastOrigin = null;
    }

    @Override
    public C cellOf(TreeView tree, int span) {
        Spans spans = tree.spans();
        int label = spans.labelNumber(span);
        if (subjectOfLabel.length == 0) {
            subjectOfLabel = new int[spans.labelCount()];
        }
        if (subjectOfLabel[label] == 0) {
            subjectOfLabel[label] = 1
                    + subject(
                            List.of(spans.label(span).type(), spans.label(span).name()));
        }
        return find(cellsOf(tree), subjectOfLabel[label] - 1, tree.timeOf(span));
    }

    @Override
    public C cell(TreeView tree, long millis, List<String> subject) {
        return find(cellsOf(tree), subject(subject), millis);
    }

    @Override
    public C cell(String domain, String host, long millis, List<String> subject) {
        return find(cellsOf(domain, host), subject(subject), millis);
    }

    /** An estimate, which takes a cell to be a few counters and a histogram. */
    public long heapBytes() {
        return (long) cellCount * CELL_HEAP_BYTES + updates * UPDATE_HEAP_BYTES + keyBytes;
    }

    public void forEach(Predicate<String> domains, Consumer<Change<C>> action) {
        for (int source = 0; source < cellsBySource.size(); source++) {
            List<String> from = sources.keys.get(source);
            if (domains.test(from.get(0))) {
                cellsBySource
                        .get(source)
                        .forEach((subject, minute, cell) -> action.accept(new Change<>(
                                from.get(0), from.get(1), subjects.keys.get(subject), minute * MINUTE_MILLIS, cell)));
            }
        }
    }

    private C find(CellMap<C> cells, int subject, long millis) {
        updates++;
        return cells.computeIfAbsent(subject, (int) (millis / MINUTE_MILLIS), newCell);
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

    private int subject(List<String> values) {
        if (values.size() != shape.subject().size()) {
            throw new IllegalArgumentException(values + " does not fit the dimensions " + shape.subject());
        }
        return subjects.numberOf(values);
    }

    private final class Numbering {
        final List<List<String>> keys = new ArrayList<>();
        private final Map<List<String>, Integer> numbers = new HashMap<>();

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
