package io.catamount.remoting.codec;

import static io.catamount.testkit.Call.event;
import static io.catamount.testkit.Call.transaction;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.testkit.Sender;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the frames written out here, a bar stands for a tab. */
class PlainTextMessageCodecTest extends CodecContract {
    private static final long MINUTE = 60_000;
    private static final long HOUR = 60 * MINUTE;
    private static final long ELEVEN = NOW + 30 * MINUTE;
    private static final String HEADER = "PT1|shop|web-1|10.0.0.1|main|7|worker|id-3|id-2|id-1|session\n";
    private static final String TIME = "2026-03-10 10:30:00.000";

    PlainTextMessageCodecTest() {
        super(new PlainTextMessageCodec());
    }

    @Override
    byte[] randomFrame(Random random, List<List<?>> lines) {
        return new Sender("shop").text(randomCall(random, 0, lines), ZoneOffset.ofHours(random.nextInt(-12, 15)));
    }

    @ParameterizedTest
    @CsvSource({"E,EVENT", "M,METRIC", "H,HEARTBEAT", "L,LOG"})
    void aLoneRecordIsARoot(String tag, SpanKind kind) {
        MessageTree tree = decode(frame(HEADER + tag + TIME + "|a|b|0|d|\n"), NOW);

        assertThat(header(tree))
                .containsExactly("shop", "web-1", "10.0.0.1", "main", "7", "worker", "id-3", "id-2", "id-1", "session");
        assertThat(lines(tree)).containsExactly(List.of(0, kind, "a", "b", NOW, 0L, "0", "d"));
    }

    @Test
    void theWordNullInAHeaderIsAMissingValue() {
        MessageTree tree = decode(
                frame("PT1|shop|null|10.0.0.1|null|7|nullable|id-3|null|null|null\nE" + TIME + "|a|null|0||\n"), NOW);

        assertThat(header(tree)).containsExactly("shop", "", "10.0.0.1", "", "7", "nullable", "id-3", "", "", "");
        assertThat(tree.root().name()).isEqualTo("null");
    }

    @Test
    void aBackslashBeforeAnythingElseIsItself() {
        Span event = decode(frame(HEADER + "E" + TIME + "|a\\tb|C:\\dir\\|0|\\r\\n\\\\n\\x\\|\n"), NOW)
                .root();
        assertThat(List.of(event.type(), event.name(), event.data()))
                .containsExactly("a\tb", "C:\\dir\\", "\r\n\\n\\x\\");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Error: boom\n\tat a()\n\tat b()\n",
                "\t",
                "\n",
                "a\t\nb",
                "\nE2026-03-10 not a time\t",
                "\n" + TIME + "\tlog line"
            })
    void dataThatTheCClientLeftUnescapedStaysData(String data) {
        Span root = decode(
                        frame(HEADER + "t" + TIME + "|URL|/|\nE" + TIME + "|Exception|e|ERROR|" + data + "|\nT" + TIME
                                + "|URL|/|0|12us|" + data + "|\n"),
                        NOW)
                .root();

        assertThat(root.data()).isEqualTo(data);
        assertThat(root.durationMicros()).isEqualTo(12);
        assertThat(root.children()).extracting(Span::status, Span::data).containsExactly(tuple("ERROR", data));
    }

    @Test
    void aBadLineIsNamed() {
        assertMalformed(frame("PT1"), "no tab");
        assertMalformed(frame("PT1|shop|web-1\n"), "too few fields");
        assertMalformed(frame(HEADER), "no root");
        assertMalformed(frame(HEADER + "t" + TIME + "|a|b|\n"), "never ends");
        assertMalformed(frame(HEADER + "E" + TIME + "|a|\n"), "too few fields");
        assertMalformed(frame(HEADER + "A" + TIME + "|a|b|0|12ms||\n"), "12ms");
        assertMalformed(frame(HEADER + "E2026-02-30 10:30:00.000|a|b|0||\n"), "2026-02-30");
        assertMalformed(frame(HEADER + "E2026-03-10 24:30:00.000|a|b|0||\n"), "24:30");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Z", "+08:00", "+05:30", "+05:45", "-07:00", "-03:30", "+14:00"})
    void aLiveTreeGetsItsTrueTimeInAnyZoneAndAtAnyPointOfTheHour(ZoneOffset zone) {
        for (long offset : new long[] {-30 * MINUTE, -5_000, -1, 0, 1, 5_000, 29 * MINUTE}) {
            for (long duration : new long[] {0, 2_000, 50 * MINUTE}) {
                // The client's clock may be ahead, or it may hold a tree back for a while.
                for (long delay : new long[] {-2 * MINUTE, 0, 30_000, 5 * MINUTE}) {
                    assertTrueTime(zone, ELEVEN + offset, duration, delay);
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"Z", "+08:00", "-07:00"})
    void aLateTreeGetsItsTrueTimeFromItsIdInAWholeHourZone(ZoneOffset zone) {
        for (long offset : new long[] {-30 * MINUTE, -15_000, -1, 0, 5_000, 15_000}) {
            for (long delay : new long[] {20 * MINUTE, 70 * MINUTE, 2 * HOUR, 26 * HOUR, 240 * HOUR}) {
                assertTrueTime(zone, ELEVEN + offset, 100, delay);
            }
        }
    }

    @Test
    void aLateTreeFromAHalfHourZoneStillLandsInItsOwnHour() {
        for (long offset : new long[] {0, 29 * MINUTE, 31 * MINUTE, HOUR - 1}) {
            byte[] frame = new Sender("shop").text(event("a", "b", ELEVEN + offset), ZoneOffset.of("+05:30"));
            assertThat(decode(frame, ELEVEN + 48 * HOUR).root().startMillis()).isBetween(ELEVEN, ELEVEN + HOUR - 1);
        }
    }

    @ParameterizedTest
    @CsvSource({"2026-03-10 11:00:00.020", "2026-03-10 16:30:00.020", "2026-03-10 19:00:00.020"})
    void aLiveTreeWhoseCallerMintedItsIdInTheHourBeforeKeepsItsTime(String localTime) {
        String header = HEADER.replace("id-3", "shop-0a000001-" + NOW / HOUR + "-9");
        assertThat(decode(frame(header + "E" + localTime + "|a|b|0||\n"), ELEVEN + 100)
                        .root()
                        .startMillis())
                .isEqualTo(ELEVEN + 20);
    }

    @Test
    void withNoClueTheZoneIsCats() {
        assertThat(decode(frame(HEADER + "E" + TIME + "|a|b|0||\n"), NOW + 240 * HOUR)
                        .root()
                        .startMillis())
                .isEqualTo(NOW - 8 * HOUR);
    }

    private void assertTrueTime(ZoneOffset zone, long start, long duration, long delay) {
        byte[] frame = new Sender("shop")
                .text(transaction("a", "b", start, duration * 1_000).with(event("c", "d", start + duration)), zone);
        Span root = decode(frame, start + duration + delay).root();
        assertThat(List.of(root.startMillis(), root.children().get(0).startMillis()))
                .as("%d ms from %s, %d ms late", duration, Instant.ofEpochMilli(start), delay)
                .containsExactly(start, start + duration);
    }

    private static byte[] frame(String text) {
        return Sender.frame(text.replace('|', '\t').getBytes(UTF_8));
    }
}
