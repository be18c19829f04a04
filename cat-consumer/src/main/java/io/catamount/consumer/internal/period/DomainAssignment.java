package io.catamount.consumer.internal.period;

import io.catamount.common.block.Block;
import io.catamount.common.block.Trees;
import io.catamount.consumer.internal.log.LogEntry;
import java.util.function.Function;

/**
 * The domain that each of a block's origins is reported under. All analyzers share
 * it, so they agree on which domains are over the cap. Immutable.
 */
final class DomainAssignment {
    final int[] treesOfOrigin;
    final String[] domains;

    private record Sorter(DomainRegistry registry, long receivedMillis) implements Function<Block, DomainAssignment> {
        @Override
        public DomainAssignment apply(Block block) {
            return new DomainAssignment(block.trees(), registry, receivedMillis);
        }
    }

    static DomainAssignment of(LogEntry entry, DomainRegistry registry) {
        return entry.block().derived(new Sorter(registry, entry.receivedMillis()));
    }

    private DomainAssignment(Trees trees, DomainRegistry registry, long receivedMillis) {

        treesOfOrigin = new int[trees.originCount()];
        for (int tree = 0; tree < trees.count(); tree++) {
            treesOfOrigin[trees.originNumber(tree)]++;
        }
        domains = new String[treesOfOrigin.length];
        for (int origin = 0; origin < domains.length; origin++) {
            domains[origin] =
                    registry.admit(trees.originByNumber(origin).domain(), treesOfOrigin[origin], receivedMillis);
        }
    }
}
