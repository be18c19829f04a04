package io.catamount.consumer.internal.log.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.internal.MemoryPlan;
import io.catamount.common.time.ManualClock;
import io.catamount.consumer.Blocks;
import io.catamount.consumer.internal.log.segment.AppendFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cuts the power at random moments, by keeping of each file only what was forced and some torn rest. */
class PowerLossTest {
    private final Map<Path, Long> forcedBytes = new HashMap<>();

    private AppendFile watched(Path path) throws IOException {
        AppendFile file;
        synchronized (this) {
            file = AppendFile.create(path);
            forcedBytes.put(path, 0L);
        }
        return new AppendFile() {
            @Override
            public void write(ByteBuffer bytes, long position) throws IOException {
                file.write(bytes, position);
            }

            @Override
            public void force() throws IOException {
                synchronized (PowerLossTest.this) {
                    forcedBytes.put(path, Files.size(path));
                }
            }

            @Override
            public void truncate(long size) throws IOException {
                file.truncate(size);
            }

            @Override
            public void close() throws IOException {
                file.close();
            }
        };
    }

    /** Indexes are never forced, so each is left as zeros. */
    private synchronized void copyWhatSurvives(Path into, Random random) throws IOException {
        Files.createDirectories(into);
        for (Map.Entry<Path, Long> file : forcedBytes.entrySet()) {
            byte[] bytes = Files.readAllBytes(file.getKey());
            byte[] torn = Arrays.copyOf(bytes, random.nextInt(file.getValue().intValue(), bytes.length + 1));
            Arrays.fill(torn, random.nextInt(file.getValue().intValue(), torn.length + 1), torn.length, (byte) 0);
            Path copy = Files.write(into.resolve(file.getKey().getFileName()), torn);
            Files.write(Path.of(copy.toString().replace(".log", ".idx")), new byte[100]);
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void everyAcknowledgedBlockSurvivesAndTheBooksHoldJustWhatDid(long seed, @TempDir Path folder) throws IOException {
        Random random = new Random(seed);
        ManualClock clock = new ManualClock(Blocks.TEN_O_CLOCK);
        List<CompletableFuture<Void>> acknowledgements = new ArrayList<>();
        try (FileMessageLog log =
                FileMessageLog.open(folder.resolve("live"), 2_000, MemoryPlan.ofThisJvm(), clock, this::watched)) {
            for (int cut = 0; cut < 8; cut++) {
                for (int more = random.nextInt(2, 12); more > 0; more--) {
                    acknowledgements.add(log.append(Blocks.numbered(acknowledgements.size(), 1)));
                }
                acknowledgements.get(random.nextInt(acknowledgements.size())).join();
                long acknowledged = acknowledgements.stream()
                        .takeWhile(CompletableFuture::isDone)
                        .count();
                copyWhatSurvives(folder.resolve("cut" + cut), random);

                try (FileMessageLog after =
                        FileMessageLog.open(folder.resolve("cut" + cut), 2_000, MemoryPlan.ofThisJvm(), clock)) {
                    long survived = after.totals().accepted();
                    assertThat(survived).isBetween(acknowledged, (long) acknowledgements.size());
                    for (int tree = 0; tree < acknowledgements.size(); tree++) {
                        assertThat(after.find(Blocks.numbered(tree, 1).tree(0).id(), 9))
                                .as("tree %d", tree)
                                .hasSize(tree < survived ? 1 : 0);
                    }
                }
            }
        }
    }
}
