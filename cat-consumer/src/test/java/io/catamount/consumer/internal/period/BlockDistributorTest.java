package io.catamount.consumer.internal.period;

import static io.catamount.consumer.Blocks.HOUR;
import static io.catamount.consumer.Blocks.TEN_O_CLOCK;
import static io.catamount.consumer.Blocks.call;
import static io.catamount.consumer.Blocks.tree;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.block.Block;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.SpanKind;
import io.catamount.consumer.Blocks;
import io.catamount.consumer.internal.log.LogEntry;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BlockDistributorTest {
    private final BlockDistributor distributor = new BlockDistributor(
            3, EnumSet.allOf(SpanKind.class), Set.of(), new DomainRegistry(100, Map.of(), TEN_O_CLOCK));

    @Test
    void aDomainKeepsToOneTaskEvenWhenItsHashIsTheMostNegativeNumber() {
        assertThat(tasksGiven("polygenelubricants", 10)).containsExactly(Math.floorMod(Integer.MIN_VALUE, 3));
    }

    @Test
    void aHotDomainGoesRoundEveryTask() {
        assertThat(tasksGiven("shop", 2_000)).containsExactly(0, 1, 2);
    }

    @Test
    void eachTreeGoesToThePeriodOfItsRoot() {
        Block block = Blocks.of(LongStream.of(TEN_O_CLOCK - 1, TEN_O_CLOCK, TEN_O_CLOCK + HOUR - 1, TEN_O_CLOCK - 2)
                .mapToObj(
                        millis -> tree("", "shop", "h", call("URL", "/", millis).build()))
                .toList());
        Map<Long, Integer> sizes = new HashMap<>();
        distributor
                .distribute(entryOf(block), incident -> {})
                .forEach((start, batches) ->
                        Stream.of(batches).filter(Objects::nonNull).forEach(batch -> sizes.put(start, batch.size())));
        assertThat(sizes).isEqualTo(Map.of(TEN_O_CLOCK - HOUR, 2, TEN_O_CLOCK, 2));
    }

    private Set<Integer> tasksGiven(String domain, int treesPerBlock) {
        MessageTree tree = tree("", domain, "h", call("URL", "/", TEN_O_CLOCK).build());
        Set<Integer> tasks = new TreeSet<>();
        for (int block = 0; block < 16; block++) {
            TaskBatch[] batches = distributor
                    .distribute(entryOf(Blocks.of(Collections.nCopies(treesPerBlock, tree))), incident -> {})
                    .get(TEN_O_CLOCK);
            IntStream.range(0, batches.length)
                    .filter(task -> batches[task] != null)
                    .forEach(tasks::add);
        }
        return tasks;
    }

    private static LogEntry entryOf(Block block) {
        return new LogEntry(0, 0, TEN_O_CLOCK, 0, block);
    }
}
