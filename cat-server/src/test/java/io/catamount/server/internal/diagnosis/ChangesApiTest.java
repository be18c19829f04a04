package io.catamount.server.internal.diagnosis;

import static io.catamount.server.TestServer.HOUR;
import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.server.TestServer;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangesApiTest {
    private static final long CHANGE = NOW + MINUTE - 15 * MINUTE;

    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path data) {
        server = new TestServer(data, NOW);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void aDomainWithNoCallsHasTooLittleData() {
        assertThat(server.api()
                        .get("/api/v1/changes?domain=silent")
                        .path("verdict")
                        .asText())
                .isEqualTo("tooLittleData");
    }

    @Test
    void onlyANewErrorsFindingTellsOfItsHistory() throws IOException {
        Sender shop = new Sender("shop");
        Call thrown = Call.event("Error", "Boom", NOW).status("ERROR").data("Boom: no");
        for (Call request : List.of(
                Call.transaction("URL", "/pay", CHANGE - HOUR, 1_000),
                Call.transaction("URL", "/pay", NOW, 90_000).with(thrown))) {
            server.deliver(
                    Stream.generate(() -> shop.binary(request)).limit(200).toList());
        }

        JsonNode findings = server.api().get("/api/v1/changes?domain=shop").path("findings");

        assertThat(findings.valueStream()
                        .map(finding -> finding.path("kind").asText() + " "
                                + finding.path("measure").asText() + " " + finding.path("new") + " "
                                + finding.path("firstSeen")))
                .containsExactly("name latency  ", "error failures true " + NOW);
        assertThat(findings.at("/0/after/cappedMeanMs").asDouble()).isEqualTo(90);
        assertThat(findings.at("/1/after").toString())
                .isEqualTo("{\"count\":200,\"message\":\"Boom: no\",\"frame\":null}");
        assertThat(server.api().trace(findings.at("/0/traceId").asText()).status())
                .isEqualTo(200);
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
}
