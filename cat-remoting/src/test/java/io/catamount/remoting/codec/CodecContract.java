package io.catamount.remoting.codec;

import static io.catamount.testkit.Call.event;
import static io.catamount.testkit.Call.transaction;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.SpanKind;
import io.catamount.testkit.Call;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** What every codec must do, whatever bytes it is given. */
abstract class CodecContract {
    static final long NOW = Instant.parse("2026-03-10T10:30:00Z").toEpochMilli();

    private static final int HEAD_BYTES = 4 + MessageCodec.MAGIC_BYTES;
    private static final List<String> WORDS = List.of(
            "",
            "0",
            "URL",
            "ERROR",
            "下单",
            "🛒",
            "a\tb\r\n",
            "\\",
            "\\t\\\\n",
            "null",
            "@alice",
            "x".repeat(255),
            "\nE2026-03-10 10:30:00.000\ta\tb\t0\t\t\n");

    private final MessageCodec codec;

    CodecContract(MessageCodec codec) {
        this.codec = codec;
    }

    /** A whole frame, and the {@link #lines} that it stands for. */
    abstract byte[] randomFrame(Random random, List<List<?>> lines);

    @Test
    void randomTreesComeOutAsTheyWentIn() {
        for (int seed = 0; seed < 1_000; seed++) {
            List<List<?>> sent = new ArrayList<>();
            byte[] frame = randomFrame(new Random(seed), sent);
            assertThat(lines(decode(frame, NOW))).as("seed %d", seed).isEqualTo(sent);
        }
    }

    @Test
    void aDamagedFrameIsReadOrRefusedAsMalformedAndHarmsNoOther() {
        int refused = 0;
        BlockBuilder builder = new BlockBuilder();
        for (int seed = 0; seed < 10_000; seed++) {
            Random random = new Random(seed);
            List<List<?>> sent = new ArrayList<>();
            byte[] sound = randomFrame(random, sent);
            byte[] damaged = damage(sound, random);
            Throwable thrown = catchThrowable(() -> write(damaged, NOW, builder));
            if (thrown != null) {
                assertThat(thrown).as("seed %d", seed).isInstanceOf(MalformedException.class);
                builder.writer().abandon();
                refused++;
            }
            write(sound, NOW, builder);

            Block block = builder.seal();
            assertThat(block.treeCount()).isEqualTo(thrown == null ? 2 : 1);
            assertThatCode(() -> block.tree(0)).as("seed %d", seed).doesNotThrowAnyException();
            assertThat(lines(block.tree(block.treeCount() - 1)))
                    .as("seed %d", seed)
                    .isEqualTo(sent);
        }
        assertThat(refused).isBetween(500, 9_500);
    }

    private static byte[] damage(byte[] frame, Random random) {
        if (random.nextInt(4) == 0) {
            return Arrays.copyOf(frame, random.nextInt(HEAD_BYTES, frame.length));
        }
        byte[] telling = "\t\n\\tTAE09-\0\u00ff".getBytes(ISO_8859_1);
        byte[] damaged = frame.clone();
        for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
            damaged[random.nextInt(HEAD_BYTES, frame.length)] =
                    random.nextBoolean() ? (byte) random.nextInt() : telling[random.nextInt(telling.length)];
        }
        return damaged;
    }

    final MessageTree decode(byte[] frame, long nowMillis) {
        BlockBuilder builder = new BlockBuilder();
        write(frame, nowMillis, builder);
        return builder.seal().tree(0);
    }

    final void assertMalformed(byte[] frame, String cause) {
        assertThatThrownBy(() -> decode(frame, NOW))
                .isInstanceOf(MalformedException.class)
                .hasMessageContaining(cause);
    }

    private void write(byte[] frame, long nowMillis, BlockBuilder builder) {
        codec.decode(frame, HEAD_BYTES, frame.length, nowMillis, builder.writer());
        builder.writer().commit();
    }

    /** A line for each span. */
    static List<List<?>> lines(MessageTree tree) {
        List<List<?>> lines = new ArrayList<>();
        tree.walk((span, depth) -> lines.add(
                span.detail() == null
                        ? List.of(
                                depth,
                                span.kind(),
                                span.type(),
                                span.name(),
                                span.startMillis(),
                                span.durationMicros(),
                                span.status(),
                                span.data())
                        : List.of(
                                span.kind(),
                                span.name(),
                                span.startMillis(),
                                span.detail().getMetric().getCount(),
                                span.detail().getMetric().getSum())));
        return lines;
    }

    static Call randomCall(Random random, int depth, List<List<?>> lines) {
        String type = word(random);
        String name = word(random);
        String status = word(random);
        String data = word(random);
        long start = NOW - random.nextInt(60_000);
        boolean timed = random.nextInt(3) > 0;
        long micros = timed ? random.nextInt(60_000_000) : 0;
        lines.add(
                List.of(depth, timed ? SpanKind.TRANSACTION : SpanKind.EVENT, type, name, start, micros, status, data));
        Call call = timed ? transaction(type, name, start, micros) : event(type, name, start);
        for (int children = timed && depth < 3 ? random.nextInt(3) : 0; children > 0; children--) {
            call.with(randomCall(random, depth + 1, lines));
        }
        return call.status(status).data(data);
    }

    static String word(Random random) {
        return WORDS.get(random.nextInt(WORDS.size()));
    }

    static List<String> header(MessageTree tree) {
        return List.of(
                tree.origin().domain(),
                tree.origin().hostName(),
                tree.origin().address(),
                tree.thread().group(),
                tree.thread().id(),
                tree.thread().name(),
                tree.id(),
                tree.parentId(),
                tree.rootId(),
                tree.session());
    }
}
