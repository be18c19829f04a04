package io.catamount.server;

import static io.catamount.server.PlantedShop.CHANGE;
import static io.catamount.server.TestServer.HOUR;
import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.Tags;
import io.catamount.common.schema.SpanDetail;
import io.catamount.server.PlantedShop.Request;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Every case goes through the socket, the analyzers and the API. {@code -Dseeds=50} tries each with more traffic. */
class WhatChangedTest {
    private static final int SEEDS = Integer.getInteger("seeds", 1);

    private TestServer server;
    private int domains;

    @BeforeEach
    void start(@TempDir Path data) {
        server = new TestServer(data, NOW);
    }

    @AfterEach
    void stop() {
        server.close();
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
                plant("error failures Error BadSql", r -> r.thrownByQuery = r.query == 2 ? "BadSql" : r.thrownByQuery),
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
                plant("mix latency URL /page20", r -> r.url = r.chance(0.2) ? 20 : r.url),
                plant("callsPerRequest latency SQL query0", r -> r.queries = r.query == 0 ? 20 : 1));
    }

    private static Arguments plant(String cause, Consumer<Request> plant) {
        return Arguments.of(cause, plant);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("plants")
    void thePlantedCauseComesFirst(String cause, Consumer<Request> plant) throws IOException {
        for (int seed = 0; seed < SEEDS; seed++) {
            JsonNode answer = changes(cause.hashCode() + seed, 4_000, 1_500, plant);
            JsonNode first = answer.at("/findings/0");
            assertThat(title(first)).as(answer::toPrettyString).isEqualTo(cause);
            assertThat(answer.path("verdict").asText()).isEqualTo("changed");
            assertThat(first.path("share").asDouble())
                    .as(answer::toPrettyString)
                    .isBetween(0.4, 1.0);
            assertThat(server.api().trace(first.path("traceId").asText()).status())
                    .isEqualTo(200);
        }
    }

    @Test
    void nothingIsFoundWhenNothingIsPlantedHoweverTheTrafficDiffers() throws IOException {
        for (int seed = 0; seed < 20 * SEEDS; seed += Boolean.getBoolean("catamount.long") ? 1 : 3) {
            JsonNode answer = changes(seed, 300 << (seed % 5), 150 << (seed / 5 % 4), request -> {});
            assertThat(answer.path("findings")).as(answer::toPrettyString).isEmpty();
            assertThat(answer.path("verdict").asText()).isEqualTo("unchanged");
            assertThat(answer.path("summary").asText()).startsWith("Nothing changed");
        }
    }

    @Test
    void aChangeOnEveryHostIsNoHostsFault() throws IOException {
        for (int seed = 0; seed < SEEDS; seed++) {
            JsonNode answer = changes(seed, 4_000, 1_500, request -> request.slowdownOfAll = 1.6);
            assertThat(answer.path("findings").valueStream().map(WhatChangedTest::title))
                    .isNotEmpty()
                    .noneMatch(title -> title.startsWith("host"));
        }
    }

    @Test
    void symptomsComeAfterEveryCauseAndPointToTheirs() throws IOException {
        JsonNode answer = changes(1, 4_000, 1_500, request -> {
            request.slowdownOfQuery = request.query == 0 ? 50 : 1;
            request.thrownByUrl = request.chance(0.01) ? "Rare" : "";
        });
        List<JsonNode> findings = answer.path("findings").valueStream().toList();
        assertThat(findings.subList(0, 2))
                .extracting(WhatChangedTest::title)
                .containsExactly("name latency SQL query0", "error failures Error Rare");
        assertThat(findings.subList(2, findings.size()))
                .isNotEmpty()
                .allMatch(symptom -> symptom.path("explainedBy").isInt());
        assertThat(answer.path("summary").asText())
                .matches("SQL query0 is slower: [\\d.]+ ms a call, up from [\\d.]+ ms\\.");
        assertThat(answer.at("/findings/0/after/p50Ms").asDouble())
                .isGreaterThan(30 * answer.at("/findings/0/before/p50Ms").asDouble());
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
            block.add(MessageTree.builder(V1Client.SHOP, job).id("job-" + i).build());
        }
        long received = server.api().state().at("/trees/received").asLong();
        try (V1Client client = V1Client.registered(server.port())) {
            assertThat(client.send(block.seal(V1Client.PRODUCER, 1).bytes())).isEqualTo(V1Client.OK);
        }
        server.api().awaitSettled(received + 1_000);
        assertThat(server.api()
                        .get("/api/v1/changes?domain=shop")
                        .path("findings")
                        .valueStream()
                        .map(finding -> title(finding) + " " + finding.path("explainedBy")))
                .containsExactlyInAnyOrder(
                        "name latency JDBC query0 null",
                        "downstream latency database orders 0",
                        "name latency Job nightly 0");
    }

    @Test
    void anImprovementIsCalledOne() throws IOException {
        JsonNode first = changes(1, 4_000, 1_500, request -> request.slowdownOfCall = request.callee == 0 ? 0.1 : 1)
                .at("/findings/0");
        assertThat(first.path("summary").asText()).startsWith("Calls to the service callee0 are faster");
        assertThat(first.path("worse").asBoolean(true)).isFalse();
    }

    @Test
    void aFewRequestsAreTooLittleData() throws IOException {
        assertThat(changes(1, 1_000, 5, request -> request.slowdownOfAll = 1.5)
                        .path("summary")
                        .asText())
                .isEqualTo("There is too little data to tell: 5 requests against 1,000 earlier.");
        assertThat(changes(1, 0, 500, request -> {}).path("verdict").asText()).isEqualTo("tooLittleData");
        assertThat(server.api()
                        .get("/api/v1/changes?domain=silent")
                        .path("verdict")
                        .asText())
                .isEqualTo("tooLittleData");
    }

    @Test
    void theAnswerGivesItsRangesAndTheReportsCaveats() throws IOException {
        server.deliver(
                new Sender("sampling"),
                Call.transaction("System", "TransactionAggregator", NOW, 0)
                        .with(Call.transaction("URL", "/pay", NOW, 0).data("@2;0;20;10,2;")));
        JsonNode answer = server.api().get("/api/v1/changes?domain=sampling");
        assertThat(Stream.of("/earlier/from", "/earlier/to", "/from", "/to")
                        .map(field -> answer.at(field).asLong()))
                .containsExactly(CHANGE - HOUR, CHANGE, CHANGE, NOW + MINUTE);
        assertThat(Api.reasons(answer)).contains("coarseDurations");
        assertThat(Api.reasons(answer.path("earlier"))).doesNotContain("coarseDurations");
    }

    @Test
    void anHourWhoseMinutesHaveExpiredIsNeverComparedWithItself() throws IOException {
        long hour = TestServer.TEN - 20 * 24 * HOUR;
        server.deliver(new Sender("old"), Call.transaction("URL", "/pay", hour + 40 * MINUTE, 1));
        String question = "/api/v1/changes?domain=old&from=" + (hour + 30 * MINUTE) + "&to=" + (hour + 45 * MINUTE);

        // Minutes expire in the background, once they have been saved.
        server.restartAfter(Duration.ZERO);
        JsonNode answer = Await.until(
                () -> server.api().get(question), seen -> Api.reasons(seen).contains("widened"));

        assertThat(Stream.of(
                                "/earlier/from",
                                "/earlier/to",
                                "/from",
                                "/to",
                                "/earlier/requests/count",
                                "/requests/count")
                        .map(field -> answer.at(field).asLong()))
                .containsExactly(hour - HOUR, hour, hour, hour + HOUR, 0L, 1L);
        assertThat(Api.reasons(answer)).containsExactly("widened");
        assertThat(server.api().call(question + "&compare=previous").body()).contains("compare whole hours");
    }

    @ParameterizedTest
    @CsvSource({
        "period=day,domain is required",
        "domain=a&typ=URL,no parameter",
        "domain=a&from=60000&compare=day,must have ended"
    })
    void aBadQuestionIsRefusedWithItsCause(String query, String cause) {
        Api.Reply reply = server.api().call("/api/v1/changes?" + query);
        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.body()).contains(cause);
    }

    private JsonNode changes(long seed, int before, int after, Consumer<Request> plant) throws IOException {
        String domain = "shop" + domains++;
        server.deliver(new PlantedShop(domain, seed).frames(before, after, plant));
        return server.api().get("/api/v1/changes?domain=" + domain);
    }

    private static String title(JsonNode finding) {
        return finding.path("kind").asText() + " " + finding.path("measure").asText()
                + finding.path("subject")
                        .propertyStream()
                        .filter(part -> !part.getKey().equals("fingerprint"))
                        .map(part -> " " + part.getValue().asText())
                        .collect(Collectors.joining());
    }
}
