package io.catamount.remoting.receiver;

import static io.catamount.testkit.Call.event;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.block.RefusalReason;
import io.catamount.common.time.ManualClock;
import io.catamount.testkit.Sender;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** A socket may join what was written apart, so only here are the cuts certain. */
class FrameSplitterTest {

    @Test
    void whereTheBytesAreCutChangesNothing() {
        Sender sender = new Sender("shop");
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        List.of(
                        sender.binary(event("a", "first", 1)),
                        Sender.frame(new byte[0]),
                        Sender.frame(new byte[2]),
                        sender.text(event("a", "second", 1), ZoneOffset.UTC),
                        Sender.frame("XYZ and more".getBytes(UTF_8)),
                        sender.binary(event("a", "b", 1).data("x".repeat(600))),
                        Sender.frame("NT1".getBytes(UTF_8)),
                        sender.binary(event("a", "third", 1)),
                        new byte[] {0, 0, 0})
                .forEach(stream::writeBytes);
        byte[] bytes = stream.toByteArray();

        for (int seed = 0; seed < 2_000; seed++) {
            Random random = new Random(seed);
            RecordingHandler handler = new RecordingHandler();
            BlockAssembler assembler = new BlockAssembler(handler, 0, new ManualClock(0));
            assembler.readClock();
            FrameSplitter splitter = new FrameSplitter(assembler, 500, "peer");
            for (int at = 0; at < bytes.length; ) {
                int size = Math.min(bytes.length - at, 1 + random.nextInt(1 << (seed % 12)));
                splitter.feed(Arrays.copyOfRange(bytes, at, at + size), size);
                at += size;
            }
            splitter.end("the test ended");
            assembler.seal();

            assertThat(handler.names).as("seed %d", seed).containsExactly("first", "second", "third");
            assertThat(handler.reasons())
                    .as("seed %d", seed)
                    .containsExactlyInAnyOrder(
                            RefusalReason.UNKNOWN_PROTOCOL,
                            RefusalReason.UNKNOWN_PROTOCOL,
                            RefusalReason.UNKNOWN_PROTOCOL,
                            RefusalReason.OVERSIZED,
                            RefusalReason.MALFORMED,
                            RefusalReason.TRUNCATED);
            assertThat(handler.announced).hasValue(9);
        }
    }

    @Test
    void memoryIsTakenOnlyForBytesThatHaveArrived() {
        FrameSplitter splitter =
                new FrameSplitter(new BlockAssembler(new RecordingHandler(), 0, new ManualClock(0)), 16 << 20, "peer");
        splitter.feed(
                ByteBuffer.allocate(100)
                        .putInt(16 << 20)
                        .put("NT1".getBytes(UTF_8))
                        .array(),
                100);
        splitter.feed(new byte[100], 100);

        assertThat(splitter.heldBytes()).isBetween(200, 1_000);
    }
}
