package io.catamount.server.internal.prometheus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.consumer.report.BadQueryException;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SnappyBlockTest {
    @Test
    void whatIsWrittenAndAppendedInAnyPartsComesBack() {
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            SnappyBlock block = new SnappyBlock();
            ByteArrayOutputStream whole = new ByteArrayOutputStream();
            for (int parts = random.nextInt(5); parts > 0; parts--) {
                byte[] part = bytes(random, random.nextInt(1 << random.nextInt(18)));
                SnappyBlock apart = new SnappyBlock();
                (random.nextBoolean() ? block : apart).write(part);
                block.append(apart);
                whole.writeBytes(part);
            }
            assertThat(SnappyBlock.decompress(block.toBytes(), whole.size())).isEqualTo(whole.toByteArray());
        }
    }

    @Test
    void aDamagedBlockIsRefusedOrHasItsDeclaredLength() {
        Random random = new Random(2);
        byte[] sound = RemoteReads.compress(bytes(random, 1_000));
        for (int round = 0; round < 5_000; round++) {
            byte[] damaged =
                    Arrays.copyOf(sound, random.nextBoolean() ? sound.length : 3 + random.nextInt(sound.length));
            damaged[2 + random.nextInt(damaged.length - 2)] = (byte) random.nextInt();
            try {
                assertThat(SnappyBlock.decompress(damaged, 1_000)).hasSize(1_000);
            } catch (BadQueryException refused) {
                assertThat(refused).hasMessageContaining("Snappy");
            }
        }
    }

    /** Nothing; a length alone; too many bytes; too few; a copy from before the start; a negative length. */
    @ParameterizedTest
    @ValueSource(strings = {"", "05", "01046162", "05046162", "0800610d09", "ffffffffffffffffff01"})
    void aBlockThatDoesNotAddUpIsRefused(String hex) {
        assertThatThrownBy(() -> SnappyBlock.decompress(HexFormat.of().parseHex(hex), 100))
                .hasMessageContaining("not in Snappy's block format");
    }

    private static byte[] bytes(Random random, int length) {
        byte[] bytes = new byte[length];
        int alphabet = 1 << random.nextInt(9);
        for (int i = 0; i < length; i++) {
            bytes[i] = (byte) random.nextInt(alphabet);
        }
        return bytes;
    }
}
