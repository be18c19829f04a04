package io.catamount.common.bytes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BytesTest {
    private final ByteSink sink = new ByteSink();

    @Test
    void aSourceReadsWhatASinkWrote() {
        Random random = new Random(1);
        long[] values = LongStream.concat(
                        LongStream.of(0, 127, 128, Long.MIN_VALUE, Long.MAX_VALUE),
                        LongStream.generate(() -> random.nextLong() >> random.nextInt(64))
                                .limit(2_000))
                .toArray();
        for (long value : values) {
            sink.writeVarint(value);
            sink.writeSigned(value);
            sink.writeLong(value);
            sink.writeDouble((double) value / 3);
            sink.writeString("店🛒".repeat((int) (value & 63)));
            sink.writeByte((int) value);
        }

        ByteSource source = new ByteSource(sink.toByteArray());
        for (long value : values) {
            assertThat(List.of(source.readVarint(), source.readSigned(), source.readLong()))
                    .containsOnly(value);
            assertThat(source.readDouble()).isEqualTo((double) value / 3);
            assertThat(source.readString()).isEqualTo("店🛒".repeat((int) (value & 63)));
            assertThat(source.readByte()).isEqualTo(value & 0xFF);
        }
        assertThat(source.remaining()).isZero();
    }

    @Test
    void theLayoutIsThatOfCatAndProtobuf() {
        sink.writeString("taken back");
        sink.truncate(0);
        sink.writeVarint(1_000);
        sink.writeSigned(-2);
        sink.writeString("a");

        assertThat(sink.toByteArray()).containsExactly(0xE8, 0x07, 0x03, 0x01, 0x61);
    }

    @ParameterizedTest
    @ValueSource(longs = {2, -1, Integer.MAX_VALUE, (1L << 32) + 1, Long.MIN_VALUE})
    void aLengthBeyondTheBytesLeftIsMalformed(long length) {
        sink.writeVarint(length);
        sink.writeByte('a');

        assertThatThrownBy(() -> new ByteSource(sink.array(), 0, sink.size()).readString())
                .isInstanceOf(MalformedException.class);
        assertThatThrownBy(() -> new ByteSource(sink.toByteArray()).readBelow(2))
                .isInstanceOf(MalformedException.class);
    }

    @Test
    void aNumberThatDoesNotEndInItsRangeIsMalformed() {
        byte[] bytes = new byte[12];
        Arrays.fill(bytes, 0, 10, (byte) 0x80);

        assertThatThrownBy(() -> new ByteSource(bytes).readVarint()).isInstanceOf(MalformedException.class);
        assertThatThrownBy(() -> new ByteSource(bytes, 8, 10).readVarint()).isInstanceOf(MalformedException.class);
        assertThatThrownBy(() -> new ByteSource(bytes, 0, 7).readLong()).isInstanceOf(MalformedException.class);
    }

    @Test
    void timesAndDurationsAreOrdinaryVarints() {
        Random random = new Random(2);
        for (int i = 0; i < 5_000; i++) {
            long value = random.nextLong() >>> random.nextInt(64);
            sink.truncate(0);
            sink.writeVarint(value);
            int length = sink.size();
            sink.writeDuration(value);
            sink.writeLong(random.nextLong());
            ByteSource source = new ByteSource(sink.toByteArray());
            assertThat(source.readTime()).isEqualTo(value);
            assertThat(source.readDuration()).isEqualTo(value);
            assertThat(source.position()).isEqualTo(2 * length);
            assertThatThrownBy(() -> new ByteSource(sink.array(), 0, length - 1).readDuration())
                    .isInstanceOf(MalformedException.class);
            assertThatThrownBy(() -> new ByteSource(sink.array(), 0, length - 1).readTime())
                    .isInstanceOf(MalformedException.class);
        }
    }
}
