package io.catamount.consumer.internal.table;

import io.catamount.consumer.analyzer.Cell;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A report as a tree with a level for each dimension and cells at the leaves. For one thread.
 *
 * <p>A node is <i>capped</i> once some of its children have been folded into its overflow child. A key that one side of
 * a merge lacks, where that side is capped, may have calls hidden in the overflow, so it becomes a <i>lower bound</i>.
 * Sums over a whole level stay exact whatever was folded.
 */
final class ReportNode<C extends Cell<C>> {
    /** Immutable until it has two children, as most nodes never do. */
    private Map<String, ReportNode<C>> children = Map.of();

    @Nullable
    C cell;

    boolean capped;
    boolean lowerBound;

    Map<String, ReportNode<C>> children() {
        return children;
    }

    void put(String key, ReportNode<C> child) {
        if (children.isEmpty()) {
            children = Map.of(key, child);
        } else {
            children = children instanceof HashMap ? children : new HashMap<>(children);
            children.put(key, child);
        }
    }

    ReportNode<C> child(String key) {
        ReportNode<C> child = children.get(key);
        if (child == null) {
            child = new ReportNode<>();
            put(key, child);
        }
        return child;
    }

    /** Merges the other into this one, taking over its nodes and cells. */
    void absorb(ReportNode<C> other) {
        lowerBound |= other.lowerBound;
        if (other.cell != null) {
            absorb(other.cell);
        }
        if (other.capped) {
            children.forEach((key, child) -> child.lowerBound |= !other.children.containsKey(key));
        }
        other.children.forEach((key, theirs) -> {
            ReportNode<C> ours = children.get(key);
            if (ours == null) {
                theirs.lowerBound |= capped;
                put(key, theirs);
            } else {
                ours.absorb(theirs);
            }
        });
        capped |= other.capped;
    }

    void absorb(C other) {
        if (cell == null) {
            cell = other;
        } else {
            cell.merge(other);
        }
    }

    /** Gives the keys at this depth below it other names, and merges the nodes that then have the same. */
    void rename(int depth, UnaryOperator<String> names) {
        if (depth > 0) {
            children.values().forEach(child -> child.rename(depth - 1, names));
            return;
        }
        Map<String, ReportNode<C>> old = children;
        children = Map.of();
        old.forEach((key, child) -> {
            String name = names.apply(key);
            ReportNode<C> same = children.get(name);
            if (same == null) {
                put(name, child);
            } else {
                same.absorb(child);
            }
        });
    }

    /** Whether it says nothing at all. */
    boolean isBlank() {
        return cell == null && children.isEmpty() && !capped && !lowerBound;
    }

    /** Whether a cap has touched it or anything under it. */
    boolean isMarked() {
        return capped || lowerBound || children.values().stream().anyMatch(ReportNode::isMarked);
    }

    void forEachCell(Consumer<C> action) {
        if (cell != null) {
            action.accept(cell);
        }
        children.values().forEach(child -> child.forEachCell(action));
    }
}
