package io.catamount.analyzers.internal.state;

import static io.catamount.analyzers.TestEngine.HOUR;
import static io.catamount.analyzers.TestEngine.MINUTE;
import static io.catamount.analyzers.TestEngine.TEN;
import static io.catamount.testkit.Call.event;
import static io.catamount.testkit.Call.transaction;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.analyzers.TestEngine;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.Aggregate;
import io.catamount.common.schema.SpanDetail;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArrivalDelayTest {
    private static final long MINUTE_START = TestEngine.NOW;
    private static final long NOW = MINUTE_START + 45_000;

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
    void aClientThatSamplesIsPunctualThoughItsTotalsAreDatedByTheMinute() {
        JsonNode state = stateAfter("punctual", totals(MINUTE_START, 1), totals(MINUTE_START - 5 * MINUTE, 330_000));

        assertThat(state.path("meanDelayMs").asLong()).isZero();
        assertThat(state.path("timing").asText()).isEqualTo("inStep");
    }

    @Test
    void oneLateBatchShowsAmongManyPunctualTrees() {
        List<Span> roots = new ArrayList<>(List.of(totals(MINUTE_START - 11 * MINUTE, 0)));
        IntStream.range(0, 200).forEach(i -> roots.add(call(NOW).build()));

        JsonNode state = stateAfter("backlog", roots.toArray(Span[]::new));

        assertThat(state.path("maxDelayMs").asLong()).isEqualTo(10 * MINUTE + 45_000);
        assertThat(state.path("timing").asText()).isEqualTo("someLate");
    }

    @Test
    void totalsDoNotHideAClockThatIsAhead() {
        List<Span> roots = new ArrayList<>(List.of(call(NOW + 5_000).build()));
        IntStream.range(0, 100).forEach(i -> roots.add(totals(MINUTE_START, 1)));

        JsonNode state = stateAfter("ahead", roots.toArray(Span[]::new));

        assertThat(state.path("meanDelayMs").asLong()).isEqualTo(-5_000);
        assertThat(state.path("timing").asText()).isEqualTo("ahead");
    }

    @Test
    void aPartOfALongRequestEndsWithItsLastCall() {
        Span part = Span.builder(SpanKind.GROUP, "Part", "", NOW - 5 * MINUTE)
                .child(call(NOW - 5 * MINUTE).build())
                .child(call(NOW - 200).build())
                .build();

        assertThat(stateAfter("parts", part).path("maxDelayMs").asLong()).isEqualTo(200);
    }

    @Test
    void aCatClientMayHoldSmallMessagesForHalfAMinute() throws IOException {
        engine.deliver(
                new Sender("merged"),
                transaction("System", "_CatMergeTree", NOW - 31_000, 0).with(event("Cache", "hit", NOW - 31_000)));

        assertThat(engine.rows("state", "merged", "meanDelayMs timing")).containsExactly("0 inStep");
    }

    private static Span.Builder call(long millis) {
        return Span.builder(SpanKind.TRANSACTION, "URL", "/", millis);
    }

    /** As the Java client sends the calls that it only counted. */
    private static Span totals(long minuteMillis, long longestMillis) {
        Aggregate calls = Aggregate.newBuilder()
                .setCount(1)
                .setSumMicros(longestMillis * 1_000)
                .setMinMicros(longestMillis * 1_000)
                .setMaxMicros(longestMillis * 1_000)
                .build();
        return Span.builder(SpanKind.GROUP, "Aggregates", "", minuteMillis)
                .child(call(minuteMillis)
                        .detail(SpanDetail.newBuilder().setAggregate(calls).build())
                        .build())
                .build();
    }

    private static JsonNode stateAfter(String domain, Span... roots) {
        BlockBuilder block = new BlockBuilder();
        for (Span root : roots) {
            block.add(MessageTree.builder(new Origin(domain, "", "h"), root).build());
        }
        engine.deliver(block);
        JsonNode total = engine.report("state", domain, TEN, TEN + HOUR).path("total");
        assertThat(total.path("trees").asInt()).isEqualTo(roots.length);
        return total;
    }
}
