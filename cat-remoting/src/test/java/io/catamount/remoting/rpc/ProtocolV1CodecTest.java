package io.catamount.remoting.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.catamount.common.block.RefusalReason;
import io.catamount.common.block.RefusedException;
import io.catamount.common.bytes.MalformedException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ProtocolV1CodecTest {
    private static final List<String> TEXTS = List.of("", "key", "猫", "🐈", "x".repeat(300));

    private final Random random = new Random(1);

    @ParameterizedTest
    @EnumSource
    void messagesComeBackWholeHoweverTheStreamIsSplit(Compressor compressor) {
        for (int round = 0; round < 100; round++) {
            List<RpcMessage> sent =
                    Stream.generate(() -> randomMessage(compressor)).limit(4).toList();
            ByteArrayOutputStream stream = new ByteArrayOutputStream();
            sent.forEach(message -> stream.writeBytes(Frames.encode(message)));

            List<RpcMessage> read = Frames.decode(split(stream.toByteArray(), 1 << (round % 12)));

            assertThat(read.stream().map(ProtocolV1CodecTest::describe))
                    .containsExactlyElementsOf(
                            sent.stream().map(ProtocolV1CodecTest::describe).toList());
        }
    }

    @Test
    void theHeadMapTellsNullFromEmpty() {
        RpcMessage sent = RpcMessage.of(1, new byte[0]).withHead("null", null).withHead("", "");
        assertThat(Frames.decode(Frames.encode(sent)).get(0).head())
                .hasSize(2)
                .containsEntry("null", null)
                .containsEntry("", "");
    }

    @ParameterizedTest
    @EnumSource
    void aMutatedFrameIsReadOrMalformedAndNothingElse(Compressor compressor) {
        int refused = 0;
        for (int round = 0; round < 2_000; round++) {
            byte[] frame = Frames.encode(randomMessage(compressor));
            for (int left = 1 + random.nextInt(3); left > 0; left--) {
                frame[random.nextInt(frame.length)] = (byte) random.nextInt();
            }
            Throwable thrown = catchThrowable(() -> Frames.decode(frame));
            if (thrown != null) {
                assertThat(thrown).as("round %d", round).isInstanceOf(MalformedException.class);
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }

    @ParameterizedTest
    @CsvSource({
        "47, DA DA",
        "DA00, DA DA",
        "DADA02, version 2",
        "DADA01 00800001, the limit is 8388608",
        "DADA01 FFFFFFFF, claims -1 bytes",
        "DADA01 0000000F, does not fit",
        "DADA01 00000020 000F, does not fit",
        "DADA01 00000020 0021, does not fit",
        "DADA01 00010000 8000, does not fit",
        "DADA01 00000012 0010 09 02 00 00000001 0001, message type 9",
        "DADA01 00000012 0010 00 04 00 00000001 0001, codec 4",
        "DADA01 00000012 0010 00 02 02 00000001 0001, compressor 2",
        "DADA01 00000011 0010 00 02 00 00000001 00, no type",
        "DADA01 00000016 0014 00 02 00 00000001 FFFF0000 0001, null key",
        "DADA01 00000016 0014 00 02 00 00000001 00000002 0001, past the head"
    })
    void aBadFieldIsRefusedWithoutWaitingForMore(String hex, String why) {
        byte[] start = HexFormat.of().parseHex(hex.replace(" ", ""));
        assertThatThrownBy(() -> Frames.decode(start))
                .isInstanceOf(MalformedException.class)
                .hasMessageContaining(why);
    }

    @ParameterizedTest
    @EnumSource(names = {"GZIP", "LZ4"})
    void aBodyInflatesUpToTheLimitAndNoFurther(Compressor compressor) throws IOException {
        byte[] largest = Frames.withPackedBody(compressor, compressor.compress(new byte[ProtocolV1.MAX_BYTES]));
        assertThat(Frames.decode(largest).get(0).body().length).isEqualTo(ProtocolV1.MAX_BYTES - 2);

        byte[] bomb = Frames.withPackedBody(compressor, compressor.compress(new byte[ProtocolV1.MAX_BYTES + 1]));
        assertThatThrownBy(() -> Frames.decode(bomb))
                .isInstanceOfSatisfying(
                        RefusedException.class, e -> assertThat(e.reason()).isEqualTo(RefusalReason.OVERSIZED));
    }

    @Test
    void aFewBytesOfLz4CannotClaimMegabytes() {
        byte[] packed = new byte[8];
        ByteBuffer.wrap(packed).putInt(4 << 20);
        assertThatThrownBy(() -> Frames.decode(Frames.withPackedBody(Compressor.LZ4, packed)))
                .hasMessageContaining("claims 4194304 bytes");
    }

    private RpcMessage randomMessage(Compressor compressor) {
        byte[] body = new byte[random.nextInt(1 << random.nextInt(10))];
        for (int i = 0; i < body.length; i++) {
            body[i] = (byte) random.nextInt(4);
        }
        MessageType type = MessageType.ofCode(random.nextInt(MessageType.values().length));
        if (!type.hasBody()) {
            return RpcMessage.heartbeat(type, random.nextInt());
        }
        RpcMessage message = RpcMessage.of(random.nextInt(1 << 16), body).compressedBy(compressor);
        for (int left = random.nextInt(3); left > 0; left--) {
            message = message.withHead(randomText(), random.nextInt(4) == 0 ? null : randomText());
        }
        return message.as(type, random.nextInt());
    }

    private String randomText() {
        return TEXTS.get(random.nextInt(TEXTS.size()));
    }

    private byte[][] split(byte[] bytes, int maxPiece) {
        List<byte[]> pieces = new ArrayList<>();
        int at = 0;
        while (at < bytes.length) {
            int end = Math.min(bytes.length, at + 1 + random.nextInt(maxPiece));
            pieces.add(Arrays.copyOfRange(bytes, at, end));
            at = end;
        }
        return pieces.toArray(byte[][]::new);
    }

    private static String describe(RpcMessage message) {
        return List.of(
                        message.id(),
                        message.type(),
                        message.compressor(),
                        message.head(),
                        message.bodyType(),
                        HexFormat.of().formatHex(message.body()))
                .toString();
    }
}
