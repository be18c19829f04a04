package io.catamount.consumer.internal.log.file;

import static io.catamount.consumer.Blocks.TEN_O_CLOCK;
import static io.catamount.consumer.Blocks.numbered;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.common.block.BlockBuilder;
import io.catamount.common.block.RefusalReason;
import io.catamount.common.block.Trees;
import io.catamount.common.internal.MemoryPlan;
import io.catamount.common.message.Span;
import io.catamount.common.time.ManualClock;
import io.catamount.consumer.Blocks;
import io.catamount.consumer.NewerFormatException;
import io.catamount.consumer.internal.log.LogCursor;
import io.catamount.consumer.internal.log.LogPosition;
import io.catamount.consumer.internal.log.TreeTotals;
import io.catamount.testkit.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileMessageLogTest {
    private static final long SEGMENT_BYTES = 8_000;

    @TempDir
    Path directory;

    private final ManualClock clock = new ManualClock(TEN_O_CLOCK);
    private final FaultyDisk disk = new FaultyDisk();
    private FileMessageLog log;

    @BeforeEach
    void open() throws IOException {
        log = FileMessageLog.open(directory, SEGMENT_BYTES, MemoryPlan.ofThisJvm(), clock, disk);
    }

    @AfterEach
    void close() throws IOException {
        disk.mend();
        log.close();
    }

    @Test
    void findsEveryTreeByIdInOpenAndSealedSegmentsAndAfterARestart() throws Exception {
        appendBlocks(0, 12);
        assertThat(files(".log").size()).isGreaterThan(2);
        assertThat(storedOf(0, 1_300)).isEqualTo(range(0, 1_200));
        reopen();
        assertThat(storedOf(0, 1_300)).isEqualTo(range(0, 1_200));
    }

    @Test
    void keepsEveryTreeOfARepeatedIdNewestFirst() throws Exception {
        for (String name : List.of("/first", "/second")) {
            Span root = Blocks.call("URL", name, TEN_O_CLOCK).build();
            log.append(Blocks.of(List.of(Blocks.tree("same-1", "shop", "h", root))))
                    .get();
        }
        assertThat(log.find("same-1", 10))
                .extracting(tree -> tree.root().name())
                .containsExactly("/second", "/first");
    }

    @Test
    void rebuildsAnIndexThatIsMissingOrDamaged() throws Exception {
        appendBlocks(0, 12);
        log.close();
        Files.delete(files(".idx").get(0));
        flipByte(files(".idx").get(0), 14);
        open();
        assertThat(storedOf(0, 1_200)).isEqualTo(range(0, 1_200));
    }

    @Test
    void aCursorResumesAtItsPositionAndMovesFromTheDiskToNewEntries() throws Exception {
        appendBlocks(0, 5);
        LogPosition afterFive = log.end();
        appendBlocks(5, 3);
        reopen();
        try (LogCursor cursor = log.openCursor(afterFive)) {
            assertThat(read(cursor, 300)).isEqualTo(range(500, 800));
            appendBlocks(8, 2);
            assertThat(read(cursor, 200)).isEqualTo(range(800, 1_000));
        }
    }

    @Test
    void cursorsThatKeepUpShareOneBlock() throws Exception {
        try (LogCursor first = log.openCursor(log.end());
                LogCursor second = log.openCursor(log.end())) {
            appendBlocks(0, 1);
            assertThat(first.poll(Duration.ZERO).block())
                    .isSameAs(second.poll(Duration.ZERO).block());
        }
    }

    @Test
    void cutsATornTailWhereverItIsTorn(@TempDir Path copies) throws Exception {
        log.append(numbered(0, 3)).get();
        long whole = Files.size(files(".log").get(0));
        log.append(numbered(3, 3)).get();
        log.close();
        Path segment = files(".log").get(0);
        byte[] bytes = Files.readAllBytes(segment);
        for (int length = 0; length < bytes.length; length += 7) {
            Path copy = Files.createDirectory(copies.resolve("cut" + length));
            Files.write(copy.resolve(segment.getFileName()), Arrays.copyOf(bytes, length));
            log = FileMessageLog.open(copy, SEGMENT_BYTES, MemoryPlan.ofThisJvm(), clock);
            log.append(numbered(100, 1)).get();
            List<Integer> expected = length < whole ? List.of(100) : List.of(0, 1, 2, 100);
            assertThat(storedOf(0, 101)).as("cut at %d", length).isEqualTo(expected);
            assertThat(log.totals().accepted()).isEqualTo(expected.size());
            log.close();
        }
    }

    @Test
    void aDamagedBlockLosesOnlyItselfAndIsNotMistakenForAnUnknownId() throws Exception {
        log.append(numbered(0, 10)).get();
        long secondStart = Files.size(files(".log").get(0));
        log.append(numbered(10, 10)).get();
        log.append(numbered(20, 10)).get();
        log.close();
        flipByte(files(".log").get(0), secondStart + 60);
        open();
        try (LogCursor cursor = log.openCursor(LogPosition.BEGINNING)) {
            assertThat(read(cursor, 20)).containsAll(range(0, 10)).containsAll(range(20, 30));
        }
        assertThat(log.find("id-25", 1)).hasSize(1);
        assertThatThrownBy(() -> log.find("id-15", 1)).hasMessageContaining("damaged");
    }

    @Test
    void showsNothingUntilItIsForcedAndWritesItOnceWhenTheDiskRecovers() throws Exception {
        try (LogCursor cursor = log.openCursor(log.end())) {
            int first = 0;
            for (Runnable fault : List.<Runnable>of(disk::fill, disk::failForces)) {
                fault.run();
                CompletableFuture<Void> durable = log.append(numbered(first, 10));
                Await.until(() -> log.problem().isPresent());
                assertThat(log.hasRoom()).isFalse();
                assertThat(durable).isNotDone();
                assertThat(log.find("id-" + first, 1)).isEmpty();
                assertThat(cursor.poll(Duration.ZERO)).isNull();

                disk.mend();
                durable.get();
                Await.until(log::hasRoom);
                assertThat(read(cursor, 10)).isEqualTo(range(first, first + 10));
                first += 10;
            }
        }
        assertThat(log.failedWrites()).isGreaterThanOrEqualTo(2);
        reopen();
        assertThat(storedOf(0, 30)).isEqualTo(range(0, 20));
    }

    @Test
    void closingOnAFullDiskSaysHowMuchWasLost() throws Exception {
        disk.fill();
        CompletableFuture<Void> durable = log.append(numbered(0, 7));
        assertThatThrownBy(log::close).hasMessageContaining("7 trees were lost").hasMessageContaining("No space left");
        assertThat(durable).isCompletedExceptionally();
        disk.mend();
        open();
        assertThat(log.totals().accepted()).isZero();
    }

    @Test
    void theLedgerOutlivesRestartsAndTheSegmentsThatItCounts() throws Exception {
        appendBlocks(0, 6);
        log.append(new BlockBuilder()
                        .refuse(RefusalReason.TOO_OLD, "shop", "h", "")
                        .seal())
                .get();
        reopen();
        clock.advance(Duration.ofDays(1));
        log.expireBefore(clock.millis());
        reopen();
        assertThat(storedOf(0, 600)).isEmpty();
        assertThat(log.totals()).isEqualTo(new TreeTotals(600, 0, Map.of(RefusalReason.TOO_OLD, 1L)));
        assertThat(log.expiredBeforeMillis()).hasValue(TEN_O_CLOCK);
    }

    @Test
    void removesNothingThatACursorStillNeeds() throws Exception {
        try (LogCursor cursor = log.openCursor(LogPosition.BEGINNING)) {
            appendBlocks(0, 12);
            log.expireBefore(Long.MAX_VALUE);
            assertThat(log.thinOldest(block -> new BitSet())).isFalse();
            assertThat(log.expiredBeforeMillis()).isEmpty();
            cursor.release(log.end());
            assertThat(log.thinOldest(block -> new BitSet())).isTrue();
            assertThat(log.find("id-0", 1)).isEmpty();
        }
    }

    @Test
    void thinningKeepsTheSelectedTreesUntilTheyAreDroppedToo() throws Exception {
        appendBlocks(0, 12);
        String data = log.find("id-1", 1).get(0).root().data();
        assertThat(log.thinOldest(block -> BitSet.valueOf(new long[] {block.treeCount() == 0 ? 0 : 2})))
                .isTrue();
        reopen();
        assertThat(storedOf(0, 200)).containsExactly(1, 101);
        assertThat(log.find("id-1", 10))
                .singleElement()
                .extracting(tree -> tree.root().data())
                .isEqualTo(data);
        assertThat(log.dropOldestKept()).isTrue();
        assertThat(storedOf(0, 200)).isEmpty();
    }

    @Test
    void aPositionFromADeletedLogHidesNothingOfTheNewOne(@TempDir Path fresh) throws Exception {
        appendBlocks(0, 5);
        LogPosition old = log.end();
        log.close();
        clock.advance(Duration.ofSeconds(1));
        log = FileMessageLog.open(fresh, SEGMENT_BYTES, MemoryPlan.ofThisJvm(), clock);
        appendBlocks(7, 1);
        try (LogCursor cursor = log.openCursor(old)) {
            assertThat(read(cursor, 100)).isEqualTo(range(700, 800));
        }
    }

    @Test
    void refusesASegmentOfANewerFormatUntouched() throws Exception {
        log.close();
        Path segment = files(".log").get(0);
        flipByte(segment, 6);
        byte[] before = Files.readAllBytes(segment);
        assertThatThrownBy(this::open)
                .isInstanceOf(NewerFormatException.class)
                .hasMessageContaining(segment.toString());
        assertThat(files(".log")).containsExactly(segment);
        assertThat(segment).hasBinaryContent(before);
    }

    private void reopen() throws IOException {
        log.close();
        open();
    }

    private void appendBlocks(int first, int count) throws Exception {
        CompletableFuture.allOf(IntStream.range(first, first + count)
                        .mapToObj(block -> log.append(numbered(block * 100, 100)))
                        .toArray(CompletableFuture<?>[]::new))
                .get();
    }

    /** The numbers of the ids that the log has, once for each copy. */
    private List<Integer> storedOf(int from, int to) throws IOException {
        List<Integer> stored = new ArrayList<>();
        for (int number = from; number < to; number++) {
            stored.addAll(Collections.nCopies(log.find("id-" + number, 10).size(), number));
        }
        return stored;
    }

    private static List<Integer> read(LogCursor cursor, int trees) throws Exception {
        List<Integer> numbers = new ArrayList<>();
        while (numbers.size() < trees) {
            Trees read = cursor.poll(Duration.ofMinutes(1)).block().trees();
            IntStream.range(0, read.count()).forEach(tree -> numbers.add((int) read.idNumber(tree)));
        }
        return numbers;
    }

    private static List<Integer> range(int from, int to) {
        return IntStream.range(from, to).boxed().toList();
    }

    private List<Path> files(String suffix) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        }
    }

    private static void flipByte(Path file, long at) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[(int) at] ^= 0x55;
        Files.write(file, bytes);
    }
}
