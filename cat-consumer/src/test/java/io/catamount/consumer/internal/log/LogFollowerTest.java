package io.catamount.consumer.internal.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.block.Block;
import io.catamount.common.internal.MemoryPlan;
import io.catamount.common.time.ManualClock;
import io.catamount.consumer.Blocks;
import io.catamount.consumer.internal.log.file.FileMessageLog;
import java.nio.file.Path;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogFollowerTest {
    private final ManualClock clock = new ManualClock(Blocks.TEN_O_CLOCK);
    private final BlockingQueue<String> told = new LinkedBlockingQueue<>();

    @TempDir
    Path directory;

    @Test
    void itBeginsAtTheEndAndOutlivesAListenerThatThrows() throws Exception {
        try (FileMessageLog log = FileMessageLog.open(directory, 8_000, MemoryPlan.ofThisJvm(), clock)) {
            log.append(Blocks.numbered(0, 1)).get();
            LogFollower follower = follow(log, block -> {
                if (block.treeCount() == 3) {
                    throw new StackOverflowError("planted");
                }
            });
            for (int trees = 2; trees <= 4; trees++) {
                log.append(Blocks.numbered(10 * trees, trees)).get();
            }

            assertThat(new String[] {told.take(), told.take(), told.take()})
                    .containsExactly("took 2", "missed 3", "took 4");
            follower.destroy();
        }
    }

    @Test
    void theLogKeepsNothingForAFollowerThatIsStuck() throws Exception {
        CompletableFuture<Boolean> unstuck = new CompletableFuture<>();
        try (FileMessageLog log = FileMessageLog.open(directory, 8_000, MemoryPlan.ofThisJvm(), clock)) {
            LogFollower follower = follow(log, block -> unstuck.join());
            for (int block = 0; block < 12; block++) {
                log.append(Blocks.numbered(100 * block, 100)).get();
            }

            log.expireBefore(Blocks.TEN_O_CLOCK + Blocks.HOUR);

            assertThat(log.find("id-300", 1)).isEmpty();
            unstuck.complete(true);
            follower.destroy();
        }
    }

    private LogFollower follow(FileMessageLog log, Consumer<Block> work) {
        BlockListener listener = new BlockListener() {
            @Override
            public void accept(Block block, long receivedMillis) {
                work.accept(block);
                told.add("took " + block.treeCount());
            }

            @Override
            public void missed(long trees) {
                told.add("missed " + trees);
            }

            @Override
            public void idle() {}
        };
        return LogFollower.start("test", log, listener, clock);
    }
}
