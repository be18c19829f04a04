package io.catamount.consumer.internal.log.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.common.internal.MemoryPlan;
import io.catamount.common.time.ManualClock;
import io.catamount.consumer.Blocks;
import io.catamount.consumer.internal.log.segment.AppendFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoppedWriterTest {
    @Test
    void anErrorInTheWriterIsAProblemAndHoldsIntakeBack(@TempDir Path directory) throws Exception {
        AtomicBoolean broken = new AtomicBoolean();
        FileMessageLog log = FileMessageLog.open(
                directory, 100, MemoryPlan.ofThisJvm(), new ManualClock(Blocks.TEN_O_CLOCK), path -> {
                    if (broken.get()) {
                        throw new UnsatisfiedLinkError("planted");
                    }
                    return AppendFile.create(path);
                });
        broken.set(true);
        log.append(Blocks.numbered(0, 100)).get();

        assertThatThrownBy(() -> log.append(Blocks.numbered(100, 1)).get()).hasCauseInstanceOf(IOException.class);
        assertThat(log.problem()).get().asString().contains("the log's writer has stopped", "planted");
        assertThat(log.hasRoom()).isFalse();
        assertThat(log.hasStopped()).isTrue();
        try {
            // Waits for the writer, which still saves an index into the directory as it ends.
            log.close();
        } catch (IOException lost) {
            // Only if the last tree was queued before the writer stopped.
            assertThat(lost).hasMessageContaining("trees were lost at shutdown");
        }
    }
}
