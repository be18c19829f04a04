package io.catamount.consumer.internal.period;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.common.block.Block;
import io.catamount.consumer.Blocks;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class InFlightBlocksTest {
    private final Block first = Blocks.numbered(0, 10);
    private final Block second = Blocks.numbered(10, 10);
    private final InFlightBlocks inWork = new InFlightBlocks(1);

    @Test
    @Timeout(10)
    void anotherBlockWaitsUntilEveryHolderOfTheFirstHasFinished() throws InterruptedException {
        inWork.take(first);
        inWork.take(first);
        inWork.release(first);

        // An interrupted thread fails only if it has to wait.
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> inWork.take(second)).isInstanceOf(InterruptedException.class);

        inWork.release(first);
        inWork.take(second);
    }
}
