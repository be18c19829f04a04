package io.catamount.analyzers.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.internal.MemoryPlan;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.time.ManualClock;
import io.catamount.consumer.internal.log.PackedBlock;
import io.catamount.consumer.internal.log.TreeKeys;
import io.catamount.consumer.internal.log.TreeTotals;
import io.catamount.consumer.internal.log.partition.KafkaEnvelope;
import io.catamount.consumer.internal.log.partition.PartitionLog;
import io.catamount.consumer.internal.log.partition.SegmentArchive;
import io.catamount.consumer.store.FencedException;
import io.catamount.consumer.store.Store;
import io.catamount.store.internal.sql.SqlStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A partition's owners come and go at random, and each must work out what the first one did. */
class PartitionLogTest {
    private final Map<String, byte[]> files = new HashMap<>();

    private final SegmentArchive shelf = new SegmentArchive() {
        @Override
        public String put(Path segment, Path index, long endMillis, boolean thinned) throws IOException {
            String key = "key" + files.size();
            files.put(key + ".log", Files.readAllBytes(segment));
            files.put(key + ".idx", Files.readAllBytes(index));
            return key;
        }

        @Override
        public byte[] read(String file, long position, int length) {
            return Arrays.copyOfRange(
                    files.get(file), (int) position, (int) Math.min(files.get(file).length, position + length));
        }

        @Override
        public void delete(String key) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void expireBefore(long millis) {
            throw new UnsupportedOperationException();
        }
    };

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void everyOwnerHasTheSameOffsetsBooksAndTraces(long seed, @TempDir Path folder) throws Exception {
        Random random = new Random(seed);
        List<byte[]> records = new ArrayList<>();
        long sequence = 0;
        long resent = 0;
        while (records.size() < 120) {
            int what = records.isEmpty() ? 9 : random.nextInt(10);
            if (what == 0) {
                records.add(records.get(random.nextInt(records.size())));
                continue;
            }
            resent += what == 1 ? 1 : 0;
            long number = what == 1 ? random.nextLong(1, sequence + 1) : ++sequence;
            byte[] noise = new byte[random.nextInt(40) == 0 ? 400_000 : 300];
            random.nextBytes(noise);
            Block block = new BlockBuilder()
                    .add(MessageTree.builder(
                                    new Origin("shop", "", "h"),
                                    Span.builder(SpanKind.TRANSACTION, "URL", "/", 1_000_000)
                                            .data(Base64.getEncoder().encodeToString(noise))
                                            .build())
                            .id("tree-" + number)
                            .build())
                    .seal(9, number);
            // Servers' clocks differ, so times go back and forth.
            records.add(new KafkaEnvelope(
                            5,
                            records.size() + 1L,
                            1_000_000L + random.nextInt(3) + records.size() / 9,
                            PackedBlock.of(block))
                    .toBytes());
        }

        try (Store steady = SqlStore.inFile(folder.resolve("steady.db"));
                Store moving = SqlStore.inFile(folder.resolve("moving.db"));
                PartitionLog only = open(steady, folder.resolve("only"))) {
            PartitionLog owner = open(moving, folder.resolve("owner 0"));
            for (int offset = 0; offset < records.size(); offset++) {
                only.take(offset, records.get(offset));
                if (random.nextInt(12) == 0) {
                    PartitionLog former = owner;
                    owner = open(moving, folder.resolve("owner " + random.nextInt(3) + offset));
                    former.seal();
                    assertThat(catchThrowable(() -> former.archiveBefore(Long.MAX_VALUE)))
                            .satisfiesAnyOf(
                                    e -> assertThat(e).isInstanceOf(FencedException.class),
                                    e -> assertThat(former.sealedBytes()).isZero());
                    former.close();
                }
                while (owner.nextKafkaOffset() <= offset) {
                    owner.take(owner.nextKafkaOffset(), records.get((int) owner.nextKafkaOffset()));
                }
                if (random.nextInt(4) == 0) {
                    owner.archiveBefore(Long.MAX_VALUE);
                }
            }

            assertThat(files).isNotEmpty();
            assertThat(owner.totals()).isEqualTo(only.totals()).isEqualTo(new TreeTotals(sequence, resent, Map.of()));
            for (long number = 1; number <= sequence; number++) {
                assertThat(offsetsOf(owner, "tree-" + number)).hasSize(1).isEqualTo(offsetsOf(only, "tree-" + number));
            }
            owner.close();
        }
    }

    private PartitionLog open(Store store, Path folder) throws IOException {
        return new PartitionLog(
                3,
                folder,
                new PartitionLog.Config(store, shelf, "topic", 3_000, MemoryPlan.ofThisJvm(), new ManualClock(0)),
                () -> {});
    }

    private static List<Long> offsetsOf(PartitionLog log, String id) throws IOException {
        TreeKeys keys = TreeKeys.ofIds(Set.of(id));
        List<Long> offsets = new ArrayList<>();
        log.locate(
                keys,
                stored -> keys.select(stored.read().block()).isEmpty()
                        || offsets.add(stored.read().offset()));
        return offsets;
    }
}
