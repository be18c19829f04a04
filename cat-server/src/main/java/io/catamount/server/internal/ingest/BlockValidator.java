package io.catamount.server.internal.ingest;

import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.block.RefusedException;
import io.catamount.common.block.Trees;
import io.catamount.common.message.Origin;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.retention.AcceptedTimes;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Checks a V1 client's block by the rules that the receiver applies to the frames of CAT's clients. */
final class BlockValidator {
    private final AcceptedTimes times;
    private final Clock clock;

    BlockValidator(AcceptedTimes times, Clock clock) {
        this.times = times;
        this.clock = clock;
    }

    /** The block, with any tree of an impossible time replaced by a refusal. Throws if it is malformed. */
    Block validate(Block block) {
        block.check();
        long now = clock.millis();
        long earliest = times.earliestMillis(now);
        long latest = times.latestMillis(now);
        Trees trees = block.trees();
        IntPredicate timely = tree -> trees.startMillis(tree) >= earliest && trees.startMillis(tree) <= latest;
        if (IntStream.range(0, trees.count()).allMatch(timely)) {
            return block;
        }
        BlockBuilder rest = new BlockBuilder();
        for (int tree = 0; tree < trees.count(); tree++) {
            if (timely.test(tree)) {
                rest.add(block.tree(tree));
            } else {
                RefusedException why = RefusedException.forTime(trees.startMillis(tree), now);
                Origin origin = trees.originByNumber(trees.originNumber(tree));
                rest.refuse(why.reason(), origin.domain(), origin.host(), "V1: " + why.getMessage());
            }
        }
        block.clientDrops().forEach(rest::addClientDrop);
        return rest.seal(block.producer(), block.sequence());
    }
}
