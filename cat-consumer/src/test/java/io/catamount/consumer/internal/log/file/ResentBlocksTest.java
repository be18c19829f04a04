package io.catamount.consumer.internal.log.file;

import static io.catamount.consumer.Blocks.TEN_O_CLOCK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.internal.MemoryPlan;
import io.catamount.common.time.ManualClock;
import io.catamount.consumer.Blocks;
import io.catamount.consumer.internal.log.TreeTotals;
import io.catamount.testkit.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResentBlocksTest {
    private static final long PRODUCER = -7;
    private static final long OTHER_PRODUCER = 8;

    @TempDir
    Path directory;

    private final ManualClock clock = new ManualClock(TEN_O_CLOCK);
    private final FaultyDisk disk = new FaultyDisk();
    private FileMessageLog log;

    @BeforeEach
    void open() throws IOException {
        log = FileMessageLog.open(directory, 8_000, MemoryPlan.ofThisJvm(), clock, disk);
    }

    @AfterEach
    void close() throws IOException {
        disk.mend();
        log.close();
    }

    @Test
    void aResentBlockIsStoredOnceAndBookedAsADuplicate() throws IOException {
        append(PRODUCER, 1);
        append(PRODUCER, 2);
        append(PRODUCER, 1);
        append(PRODUCER, 2);
        assertBooks(2, 2);
        assertThat(log.find("id-1", 10)).hasSize(1);
    }

    @Test
    void producersAreToldApartAndBlocksWithoutOneAreNeverRepeats() {
        append(PRODUCER, 5);
        append(OTHER_PRODUCER, 5);
        append(0, 5);
        append(0, 5);
        assertBooks(4, 0);
    }

    @Test
    void aRepeatIsKnownAfterEveryRestart() throws IOException {
        append(PRODUCER, 1);
        for (int restarts = 1; restarts <= 3; restarts++) {
            reopen();
            append(PRODUCER, 1);
            assertBooks(1, restarts);
        }
        append(PRODUCER, 2);
        assertBooks(2, 3);
    }

    @Test
    void aRepeatIsKnownAfterItsSegmentHasRolledAndBeenRemoved() throws IOException {
        append(PRODUCER, 1);
        log.append(Blocks.numbered(1_000, 1_000)).join();
        // The roll follows the force, so it is over once a later block is durable.
        append(OTHER_PRODUCER, 2);
        try (Stream<Path> files = Files.list(directory)) {
            assertThat(files.filter(file -> file.toString().endsWith(".log"))).hasSize(2);
        }
        log.expireBefore(Long.MAX_VALUE);
        reopen();
        assertThat(log.find("id-1", 10)).isEmpty();

        append(PRODUCER, 1);
        append(OTHER_PRODUCER, 2);
        assertBooks(1_002, 2);
    }

    @Test
    void aRepeatIsAcknowledgedOnlyOnceItsOriginalIsDurable() {
        disk.failForces();
        CompletableFuture<Void> original = log.append(block(PRODUCER, 1));
        CompletableFuture<Void> repeat = log.append(block(PRODUCER, 1));
        CompletableFuture<Boolean> originalWasDurable = repeat.thenApply(done -> original.isDone());
        Await.until(() -> log.failedWrites() >= 2);
        assertThat(repeat).isNotDone();

        disk.mend();
        assertThat(originalWasDurable.join()).isTrue();
        assertBooks(1, 1);
    }

    @Test
    void aBlockThatNeverReachedTheDiskIsNoRepeatAfterARestart() throws IOException {
        disk.fill();
        CompletableFuture<Void> original = log.append(block(PRODUCER, 1));
        CompletableFuture<Void> repeat = log.append(block(PRODUCER, 1));
        assertThatThrownBy(log::close).isInstanceOf(IOException.class);
        assertThat(original).isCompletedExceptionally();
        assertThat(repeat).isCompletedExceptionally();

        disk.mend();
        open();
        append(PRODUCER, 1);
        assertBooks(1, 0);
    }

    private void reopen() throws IOException {
        log.close();
        clock.advance(Duration.ofSeconds(1));
        open();
    }

    private void append(long producer, long sequence) {
        log.append(block(producer, sequence)).join();
    }

    private void assertBooks(long accepted, long duplicates) {
        assertThat(log.totals()).isEqualTo(new TreeTotals(accepted, duplicates, Map.of()));
    }

    /** One tree, whose id ends in the sequence. */
    private static Block block(long producer, long sequence) {
        return new BlockBuilder()
                .add(Blocks.numbered((int) sequence, 1).tree(0))
                .seal(producer, sequence);
    }
}
