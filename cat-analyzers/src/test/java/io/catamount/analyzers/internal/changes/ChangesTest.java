package io.catamount.analyzers.internal.changes;

import static io.catamount.analyzers.TestEngine.HOUR;
import static io.catamount.analyzers.TestEngine.MINUTE;
import static io.catamount.analyzers.TestEngine.NOW;
import static io.catamount.analyzers.internal.changes.PlantedShop.CHANGE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.EnumNamingStrategies;
import io.catamount.analyzers.TestEngine;
import io.catamount.analyzers.internal.changes.PlantedShop.Request;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.Tags;
import io.catamount.common.schema.SpanDetail;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each case plants a change in a domain of its own. {@code -Dseeds=50} tries each with more traffic. */
@Tag("slow")
class ChangesTest {
    private static final int SEEDS = Integer.getInteger("seeds", 1);

    private static int domains;
    private static TestEngine engine;

    @BeforeEach
    void start(@TempDir Path data) throws IOException {
        engine = new TestEngine(data, NOW);
    }

    @AfterEach
    void stop() throws IOException {
        engine.close();
    }

    static Stream<Arguments> plants() {
        return Stream.of(
                plant("name latency SQL query3", r -> r.slowdownOfQuery = r.query == 3 ? 20 : 1),
                plant("name latency SQL query0", r -> r.slowdownOfQuery = r.query == 0 && r.chance(0.1) ? 500 : 1),
                plant("name latency URL /page1", r -> r.slowdownOfUrl = r.url == 1 ? 50 : 1),
                plant("host latency URL 10.0.0.2", r -> r.slowdownOfAll = r.host == 2 ? 3 : 1),
                plant("host latency URL 10.0.0.5", r -> {
                    r.host = r.host == 2 ? 5 : r.host;
                    r.slowdownOfUrl = r.host == 5 ? 50 : 1;
                }),
                plant(
                        "host failures URL 10.0.0.2",
                        r -> r.thrownByUrl = r.host == 2 && r.chance(0.3) ? "DiskFull" : ""),
                plant(
                        "host failures URL 10.0.0.3",
                        r -> r.thrownByQuery = r.host == 3 && r.chance(0.3) ? "SQLTimeoutException" : r.thrownByQuery),
                plant(
                        "error failures Error NullPointerException",
                        r -> r.thrownByUrl = r.chance(0.05) ? "NullPointerException" : ""),
                plant("name failures SQL query2", r -> r.thrownByQuery = r.query == 2 ? "BadSql" : r.thrownByQuery),
                plant(
                        "name failures SQL query2",
                        r -> r.thrownByQuery = r.query == 2 ? "SQLTimeoutException" : r.thrownByQuery),
                plant("downstream latency service callee1", r -> r.slowdownOfCall = r.callee == 1 ? 5 : 1),
                plant(
                        "downstream failures service callee2",
                        r -> r.thrownByCall = r.callee == 2 && r.chance(0.5) ? "Refused" : r.thrownByCall),
                plant("downstream latency database shard1", r -> r.slowdownOfQuery = r.database == 1 ? 10 : 1),
                plant(
                        "downstreamHost latency service callee1 10.1.1.3",
                        r -> r.slowdownOfCall = r.callee == 1 && r.calleeHost == 3 ? 10 : 1),
                plant(
                        "downstreamHost failures service callee0 10.1.0.1",
                        r -> r.thrownByCall = r.callee == 0 && r.calleeHost == 1 ? "Refused" : r.thrownByCall),
                plant("type latency URL", r -> r.slowdownOfUrl = r.url == 20 ? 1 : 30),
                plant("callsPerRequest latency SQL query0", r -> r.queries = r.query == 0 ? 20 : 1));
    }

    private static Arguments plant(String cause, Consumer<Request> plant) {
        return Arguments.of(cause, plant);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("plants")
    void thePlantedCauseComesFirst(String cause, Consumer<Request> plant) throws IOException {
        for (int seed = 0; seed < SEEDS; seed++) {
            Explanation answer = changes(cause.hashCode() + seed, 4_000, 1_500, plant);
            Finding first = answer.findings().get(0);

            assertThat(title(first)).as(answer::toString).isEqualTo(cause);
            assertThat(answer.verdict()).isEqualTo(Explanation.Verdict.CHANGED);
            assertThat(first.share()).as(answer::toString).isBetween(0.4, 1.0);
            assertThat(engine.trace(first.traceId())).isPresent();
        }
    }

    @Test
    void nothingIsFoundWhenNothingIsPlantedHoweverTheTrafficDiffers() {
        for (int seed = 0; seed < 20 * SEEDS; seed += Boolean.getBoolean("catamount.long") ? 1 : 3) {
            Explanation answer = changes(seed, 300 << (seed % 5), 150 << (seed / 5 % 4), request -> {});

            assertThat(answer.findings()).isEmpty();
            assertThat(answer.verdict()).isEqualTo(Explanation.Verdict.UNCHANGED);
            assertThat(answer.summary()).startsWith("Nothing changed");
        }
    }

    @Test
    void aChangeOnEveryHostIsNoHostsFault() {
        for (int seed = 0; seed < SEEDS; seed++) {
            assertThat(changes(seed, 4_000, 1_500, request -> request.slowdownOfAll = 1.6)
                            .findings())
                    .isNotEmpty()
                    .noneMatch(finding -> finding.kind() == Finding.Kind.HOST);
        }
    }

    @Test
    void symptomsComeAfterEveryCauseAndPointToTheirs() {
        Explanation answer = changes(1, 4_000, 1_500, request -> {
            request.slowdownOfQuery = request.query == 0 ? 50 : 1;
            request.thrownByUrl = request.chance(0.01) ? "Rare" : "";
        });
        List<Finding> findings = answer.findings();

        assertThat(findings.subList(0, 2))
                .extracting(ChangesTest::title)
                .containsExactly("name latency SQL query0", "error failures Error Rare");
        assertThat(findings.subList(2, findings.size()))
                .isNotEmpty()
                .allMatch(symptom -> symptom.explainedBy() != null);
        assertThat(answer.summary()).matches("SQL query0 in shop\\d+ is slower: [\\d.]+ ms, up from [\\d.]+ ms\\.");
        assertThat(findings.get(0).after().calls().p50Ms())
                .isGreaterThan(30 * findings.get(0).before().calls().p50Ms());
    }

    @Test
    void aStatementOfAnyTypeIsFoundBeforeTheDatabaseThatItsTagNames() {
        SplittableRandom random = new SplittableRandom(1);
        BlockBuilder block = new BlockBuilder();
        for (int i = 0; i < 1_000; i++) {
            long millis = i < 500 ? CHANGE - MINUTE : CHANGE;
            long micros = random.nextLong(1_000, 5_000) * (i >= 500 && i % 4 == 0 ? 20 : 1);
            Span query = Span.builder(SpanKind.TRANSACTION, "JDBC", "query" + i % 4, millis)
                    .durationMicros(micros)
                    .detail(SpanDetail.newBuilder()
                            .putTags(Tags.DATABASE, "orders")
                            .build())
                    .build();
            Span job = Span.builder(SpanKind.TRANSACTION, "Job", "nightly", millis)
                    .durationMicros(micros + 500)
                    .child(query)
                    .build();
            block.add(MessageTree.builder(new Origin("shop", "", "10.0.0.1"), job)
                    .id("job-" + i)
                    .build());
        }
        engine.deliver(block);

        assertThat(explain("shop").findings())
                .extracting(finding -> title(finding) + " " + finding.explainedBy())
                .containsExactlyInAnyOrder("name latency JDBC query0 null", "name latency Job nightly 0");
    }

    @Test
    void anImprovementIsCalledOne() {
        Finding first = changes(1, 4_000, 1_500, request -> request.slowdownOfCall = request.callee == 0 ? 0.1 : 1)
                .findings()
                .get(0);

        assertThat(first.summary()).startsWith("A call to the service callee0 is faster");
        assertThat(first.worse()).isFalse();
    }

    @Test
    void aFewRequestsAreTooLittleData() {
        assertThat(changes(1, 1_000, 5, request -> request.slowdownOfAll = 1.5).summary())
                .isEqualTo("There is too little data to tell: 5 requests against 1,000 earlier.");
        assertThat(changes(1, 0, 500, request -> {}).verdict()).isEqualTo(Explanation.Verdict.TOO_LITTLE_DATA);
    }

    @Test
    void anotherMixOfRequestsIsNothingWorse() {
        assertThat(changes(1, 4_000, 1_500, request -> request.url = request.chance(0.2) ? 20 : request.url)
                        .findings())
                .isEmpty();
    }

    @Test
    void withoutTracesTheReportsAreCompared() {
        Sender client = new Sender("totals");
        for (long millis : List.of(CHANGE - MINUTE, CHANGE)) {
            String pay = millis < CHANGE ? "@500;0;5000;10,500;" : "@500;100;50000;100,500;";
            engine.deliver(
                    client,
                    Call.transaction("System", "TransactionAggregator", millis, 0)
                            .with(
                                    Call.transaction("URL", "/pay", millis, 0).data(pay),
                                    Call.transaction("URL", "/cart", millis, 0).data("@500;0;5000;10,500;")));
        }

        assertThat(explain("totals").findings())
                .extracting(ChangesTest::title)
                .containsExactly("name failures URL /pay", "name latency URL /pay");
    }

    private static Explanation changes(long seed, int before, int after, Consumer<Request> plant) {
        String domain = "shop" + domains++;
        engine.deliver(new PlantedShop(domain, seed).frames(before, after, plant));
        return explain(domain);
    }

    private static Explanation explain(String domain) {
        return engine.changes(domain, CHANGE - HOUR, CHANGE, NOW + MINUTE);
    }

    private static String title(Finding finding) {
        return word(finding.kind()) + " " + word(finding.measure())
                + finding.subject().entrySet().stream()
                        .filter(part -> !part.getKey().equals("fingerprint"))
                        .map(part -> " " + part.getValue())
                        .collect(Collectors.joining());
    }

    private static String word(Enum<?> constant) {
        return EnumNamingStrategies.LOWER_CAMEL_CASE.convertEnumToExternalName(constant.name());
    }
}
