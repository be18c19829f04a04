package io.catamount.analyzers.internal.cells;

import static io.catamount.analyzers.TestEngine.HOUR;
import static io.catamount.analyzers.TestEngine.NOW;
import static io.catamount.analyzers.TestEngine.TEN;
import static io.catamount.analyzers.TestEngine.countsBy;
import static io.catamount.testkit.Call.transaction;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.analyzers.TestEngine;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.schema.Aggregate;
import io.catamount.testkit.Api;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TimedCallsTest {
    private static final long DAY = 24 * HOUR;

    private static TestEngine engine;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException {
        engine = new TestEngine(data, NOW);
    }

    @AfterAll
    static void stop() throws IOException {
        engine.close();
    }

    @Test
    void textAndBinaryTreesShareARow() throws IOException {
        Sender sender = new Sender("mixed");
        Call call = transaction("URL", "/pay", NOW, 1_000);
        engine.deliver(IntStream.range(0, 200)
                .mapToObj(i -> i % 2 == 0 ? sender.binary(call) : sender.text(call, ZoneOffset.ofHours(8)))
                .toList());

        assertThat(countsBy("name", engine.hour("mixed", TEN, "type", "URL"))).isEqualTo(Map.of("/pay", 200L));
    }

    @Test
    void countSumAndMeanAreTheSameFromEveryKindOfClient() throws IOException {
        Sender sender = new Sender("mean");
        List<byte[]> frames = new ArrayList<>();
        for (long micros : new long[] {100_000, 200_000, 300_000}) {
            frames.add(sender.binary(transaction("URL", "binary", NOW, micros)));
            frames.add(sender.text(transaction("URL", "text", NOW, micros), ZoneOffset.UTC));
        }
        frames.add(sender.binary(transaction("URL", "batch", NOW, 0).data("@3;0;600;100,1|200,1|300,1;")));
        engine.deliver(frames);

        assertThat(engine.hour("mean", TEN, "type", "URL").path("rows"))
                .hasSize(3)
                .allSatisfy(row -> assertThat(Stream.of("count", "sumMs", "meanMs", "minMs", "maxMs")
                                .map(field -> row.path(field).asDouble()))
                        .containsExactly(3.0, 600.0, 200.0, 100.0, 300.0));
    }

    @Test
    void percentilesAreWithinOnePercentAndNeverPastTheMaximum() throws IOException {
        engine.deliver(new Sender("ramp"), calls(1_000, i -> transaction("URL", "/", NOW, (i + 1) * 1_000L)));

        JsonNode row = engine.hour("ramp", TEN).at("/rows/0");
        assertThat(row.path("p50Ms").asDouble()).isCloseTo(500, withinPercentage(1));
        assertThat(row.path("p95Ms").asDouble()).isCloseTo(950, withinPercentage(1));
        assertThat(row.path("p99Ms").asDouble()).isCloseTo(990, withinPercentage(1));
        assertThat(row.path("p9999Ms").asDouble()).isBetween(990.0, 1_000.0);
    }

    @Test
    void aPercentileOverTwoHoursIsNoAverageOfTheirs() throws IOException {
        engine.deliver(
                new Sender("hours"),
                calls(
                        1_000,
                        i -> i < 990
                                ? transaction("URL", "/", NOW - HOUR, 10_000)
                                : transaction("URL", "/", NOW, 1_000_000)));

        JsonNode row =
                engine.report("transaction", "hours", TEN - HOUR, TEN + HOUR).at("/rows/0");
        assertThat(row.path("count").asLong()).isEqualTo(1_000);
        assertThat(row.path("p95Ms").asDouble()).isCloseTo(10, withinPercentage(1));
    }

    @Test
    void samplingLowersOnlyTheNumberOfTrees() throws IOException {
        Sender sender = new Sender("sampled");
        engine.deliver(
                sender, calls(100, i -> transaction("URL", "/", NOW, 5_000).status(i == 0 ? "ERROR" : "0")));
        engine.deliver(
                sender,
                transaction("System", "TransactionAggregator", NOW, 0)
                        .with(transaction("URL", "/", NOW, 0).data("@9900;99;49500;5,9900;")));

        JsonNode report = engine.hour("sampled", TEN, "type", "URL");
        assertThat(report.at("/rows/0/count").asLong()).isEqualTo(10_000);
        assertThat(report.at("/rows/0/failures").asLong()).isEqualTo(100);
        assertThat(Api.reasons(report)).containsExactly("coarseDurations");
        assertThat(engine.report("state", "sampled", TEN, TEN + HOUR)
                        .at("/total/trees")
                        .asLong())
                .isEqualTo(101);
    }

    @Test
    void aRareCallHasARateAboveZero() throws IOException {
        engine.deliver(new Sender("rare"), transaction("URL", "/", NOW, 1_000));

        JsonNode total =
                engine.report("transaction", "rare", TEN - 60 * DAY, TEN + HOUR).path("total");

        assertThat(total.path("perSecond").asDouble()).isEqualTo(1.93e-7);
    }

    @Test
    void aCellOfAFewCallsReadsBackTheSameAndMergesOn() {
        Random random = new Random(1);
        for (int run = 0; run < 2_000; run++) {
            TimedCalls whole = new TimedCalls();
            TimedCalls stored = new TimedCalls();
            for (int calls = random.nextInt(5); calls > 0; calls--) {
                CallRecord call = new CallRecord();
                call.idPrefix = "shop-" + random.nextInt(2) + "-";
                call.idNumber = calls;
                call.micros = random.nextLong(1L << random.nextInt(40));
                call.failed = random.nextBoolean();
                call.mayBeRepeated = random.nextInt(9) == 0;
                call.weight = random.nextInt(9) == 0 ? 2 : 1;
                call.aggregate = random.nextInt(9) > 0
                        ? null
                        : Aggregate.newBuilder()
                                .setCount(2)
                                .setSumMicros(900)
                                .setMinMicros(100)
                                .setMaxMicros(800)
                                .build();
                whole.record(call);
                stored.record(call);
                ByteSink bytes = new ByteSink();
                stored.writeTo(bytes);
                stored = TimedCalls.readFrom(new ByteSource(bytes.toByteArray()));
            }

            assertThat(fieldsOf(stored)).isEqualTo(fieldsOf(whole));
        }
    }

    private static Map<String, Object> fieldsOf(TimedCalls cell) {
        Map<String, Object> fields = new HashMap<>(Map.of("caveats", cell.caveats()));
        cell.describe(fields, 60);
        cell.describeInDetail(fields);
        return fields;
    }

    private static Call[] calls(int count, Function<Integer, Call> make) {
        return IntStream.range(0, count).boxed().map(make).toArray(Call[]::new);
    }
}
