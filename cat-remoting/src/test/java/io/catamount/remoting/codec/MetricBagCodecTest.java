package io.catamount.remoting.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.message.SpanKind;
import io.catamount.testkit.Sender;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MetricBagCodecTest extends CodecContract {
    MetricBagCodecTest() {
        super(new MetricBagCodec());
    }

    @Override
    byte[] randomFrame(Random random, List<List<?>> lines) {
        int metrics = random.nextInt(5);
        ByteArrayOutputStream out = bag(random.nextBoolean() ? "web-1" : null, metrics);
        lines.add(List.of(0, SpanKind.GROUP, "", "", metrics == 0 ? NOW : NOW - 900, 0L, "0", ""));
        for (int i = 0; i < metrics; i++) {
            String name = word(random);
            int kind = random.nextInt(3);
            long count = random.nextInt(1_000);
            double sum = random.nextGaussian();
            long totalMillis = random.nextInt(100_000);
            Sender.writeVarint(out, NOW - 900 + i);
            Sender.writeStrings(out, name, List.of("COUNT", "SUM", "DURATION").get(kind));
            LongStream.of(count, Double.doubleToLongBits(sum), totalMillis)
                    .forEach(value -> Sender.writeVarint(out, value));
            lines.add(List.of(
                    SpanKind.METRIC,
                    name,
                    NOW - 900 + i,
                    count,
                    List.of((double) count, sum, (double) totalMillis).get(kind)));
        }
        return Sender.frame(out.toByteArray());
    }

    @ParameterizedTest
    @CsvSource({"web-1,web-1", ",''"})
    void theHostNameMayBeMissing(String sent, String read) {
        assertThat(header(decode(Sender.frame(bag(sent, 0).toByteArray()), NOW)))
                .containsExactly("shop", read, "10.0.0.1", "", "", "", "", "", "", "");
    }

    @Test
    void theCountMustMatchWhatFollows() {
        assertMalformed(Sender.frame(bag("web-1", 2_000_000_000).toByteArray()), "2000000000");
        ByteArrayOutputStream surplus = bag("web-1", 0);
        surplus.write(1);
        assertMalformed(Sender.frame(surplus.toByteArray()), "follow the last metric");
    }

    private static ByteArrayOutputStream bag(String hostName, int metrics) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.writeBytes("NM1".getBytes(UTF_8));
        Sender.writeStrings(out, "shop");
        if (hostName == null) {
            out.write(0xFF);
        } else {
            Sender.writeStrings(out, hostName);
        }
        Sender.writeStrings(out, "10.0.0.1");
        Sender.writeVarint(out, metrics);
        return out;
    }
}
