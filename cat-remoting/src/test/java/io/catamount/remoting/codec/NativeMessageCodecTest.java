package io.catamount.remoting.codec;

import static io.catamount.testkit.Call.transaction;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.message.MessageTree;
import io.catamount.common.message.SpanKind;
import io.catamount.testkit.Sender;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NativeMessageCodecTest extends CodecContract {
    private static final String[] HEADER = {
        "商店", "web-1", "10.0.0.1", "main", "7", "worker", "id-3", "id-2", "id-1", "session"
    };
    /** A time of 1000 ms, type a and name b. */
    private static final String LABEL = "e80701610162";
    /** Status 0 and no data. */
    private static final String OUTCOME = "013000";

    NativeMessageCodecTest() {
        super(new NativeMessageCodec());
    }

    @Override
    byte[] randomFrame(Random random, List<List<?>> lines) {
        return new Sender("shop").binary(randomCall(random, 0, lines));
    }

    @ParameterizedTest
    @CsvSource({"45,EVENT", "4d,METRIC", "48,HEARTBEAT", "4c,LOG"})
    void aLoneRecordIsARoot(String tag, SpanKind kind) {
        MessageTree tree = decode(frame(tag + LABEL + OUTCOME), NOW);

        assertThat(header(tree)).containsExactly(HEADER);
        assertThat(tree.followsCatConventions()).isTrue();
        assertThat(lines(tree)).containsExactly(List.of(0, kind, "a", "b", 1_000L, 0L, "0", ""));
    }

    @Test
    void aNegativeDurationIsZero() {
        assertThat(decode(new Sender("shop").binary(transaction("a", "b", NOW, -5)), NOW)
                        .root()
                        .durationMicros())
                .isZero();
    }

    @Test
    void bytesThatAreNotUtf8DoNotLoseTheTree() {
        assertThat(decode(frame("45e807016102ff62" + OUTCOME), NOW).root().name())
                .endsWith("b");
    }

    @Test
    void aFrameMustHoldExactlyOneWholeTree() {
        assertMalformed(frame(""), "no root");
        assertMalformed(frame("74" + LABEL), "never ends");
        assertMalformed(frame("54" + OUTCOME + "01"), "never began");
        assertMalformed(frame(("45" + LABEL + OUTCOME).repeat(2)), "second root");
        assertMalformed(frame("58" + LABEL + OUTCOME), "0x58");
        assertMalformed(frame("45e807ffffffff07"), "2147483647");
    }

    private static byte[] frame(String recordsInHex) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.writeBytes("NT1".getBytes(UTF_8));
        Sender.writeStrings(out, HEADER);
        out.writeBytes(HexFormat.of().parseHex(recordsInHex));
        return Sender.frame(out.toByteArray());
    }
}
