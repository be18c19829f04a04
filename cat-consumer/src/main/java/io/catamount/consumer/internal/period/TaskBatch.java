package io.catamount.consumer.internal.period;

import io.catamount.common.block.Refusal;
import io.catamount.common.schema.ClientDrop;
import io.catamount.consumer.internal.log.LogEntry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** One task's share of a block. The block itself is decoded once and shared by all. */
final class TaskBatch {
    final LogEntry entry;

    final DomainAssignment sorting;

    final List<Map.Entry<String, Refusal>> refusals = new ArrayList<>();
    final List<Map.Entry<String, ClientDrop>> drops = new ArrayList<>();

    /** The reports that have not counted the block yet. */
    List<CountedReport<?>> reports = List.of();

    private int[] trees = new int[64];
    private int size;

    TaskBatch(LogEntry entry, DomainAssignment sorting) {
        this.entry = entry;
        this.sorting = sorting;
    }

    void add(int tree) {
        if (size == trees.length) {
            trees = Arrays.copyOf(trees, size * 4);
        }
        trees[size++] = tree;
    }

    int size() {
        return size;
    }

    int tree(int place) {
        return trees[place];
    }
}
