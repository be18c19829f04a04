package io.catamount.consumer.period;

import io.catamount.common.block.Block;
import io.catamount.common.block.Trees;
import io.catamount.consumer.log.LogEntry;
import java.util.function.Function;

/**
 * A block's trees in the order of their origins, with the domain that each origin is reported under. All analyzers share
 * it, so they agree on which domains are over the cap. Immutable.
 */
final class Sorting {
    final int[] treesOfOrigin;
    final String[] domains;

    /** One host's trees touch the same few cells, so taking them together keeps those cells in the processor's cache. */
    final int[] byOrigin;

    private record Sorter(DomainRegistry registry, long receivedMillis) implements Function<Block, Sorting> {
        @Override
        public Sorting apply(Block block) {
            return new Sorting(block.trees(), registry, receivedMillis);
        }
    }

    static Sorting of(LogEntry entry, DomainRegistry registry) {
        return entry.block().derived(new Sorter(registry, entry.receivedMillis()));
    }

    private Sorting(Trees trees, DomainRegistry registry, long receivedMillis) {
        treesOfOrigin = new int[trees.originCount()];
        for (int tree = 0; tree < trees.count(); tree++) {
            treesOfOrigin[trees.originNumber(tree)]++;
        }
        domains = new String[treesOfOrigin.length];
        int[] next = new int[treesOfOrigin.length];
        for (int origin = 0; origin < next.length; origin++) {
            domains[origin] =
                    registry.admit(trees.originByNumber(origin).domain(), treesOfOrigin[origin], receivedMillis);
            next[origin] = origin == 0 ? 0 : next[origin - 1] + treesOfOrigin[origin - 1];
        }
        byOrigin = new int[trees.count()];
        for (int tree = 0; tree < byOrigin.length; tree++) {
            byOrigin[next[trees.originNumber(tree)]++] = tree;
        }
    }
}
