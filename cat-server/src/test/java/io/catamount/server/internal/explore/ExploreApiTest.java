package io.catamount.server.internal.explore;

import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.server.TestServer;
import io.catamount.server.V1Client;
import io.catamount.testkit.Api;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExploreApiTest {
    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path data) {
        server = new TestServer(data, NOW);
        BlockBuilder block = new BlockBuilder();
        List<String> sent = List.of(
                "shop@{production/a} acme",
                "shop@{production/a} acme",
                "shop@{production/b} acme",
                "stock@{production} acme-eu",
                "stock@{production} =1+1",
                "shop@{staging} acme");
        for (int i = 0; i < sent.size(); i++) {
            String[] domainAndTenant = sent.get(i).split(" ");
            Span request = Span.builder(SpanKind.TRANSACTION, "URL", "/pay", NOW - MINUTE)
                    .durationMicros(1_000L * (i + 1))
                    .attributes(Map.of("tenant.id", domainAndTenant[1]))
                    .child(Span.builder(SpanKind.TRANSACTION, "SQL", "select", NOW - MINUTE)
                            .attributes(Map.of("rows", i))
                            .build())
                    .build();
            block.add(MessageTree.builder(new Origin(domainAndTenant[0], "pod", ""), request)
                    .id("tree-" + i)
                    .resource(Map.of("zone", "z" + i % 2))
                    .build());
        }
        try (V1Client client = V1Client.registered(server.port())) {
            assertThat(client.send(block.seal(V1Client.PRODUCER, 1).bytes())).isEqualTo(V1Client.OK);
        }
        server.api().awaitSettled(sent.size());
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            by=tenant.id | acme 3, =1+1 1, acme-eu 1
            by=domain&where.tenant.id=acme | a/shop 2, b/shop 1
            by=domain&by=zone&not.tenant.id=acme | stock z0 1, stock z1 1
            by=zone,type&domain=shop&namespace=a&spans=all | z0 SQL 1, z0 URL 1, z1 SQL 1, z1 URL 1
            by=rows&spans=all&environment=staging | 5 1, null 1
            by=name&minMs=2&maxMs=4 | /pay 2
            by=domain&namespace=b | b/shop 1
            """)
    void rowsAreOfOneEnvironmentAndNeverSumTwoServices(String query, String rows) {
        assertThat(server.api()
                        .get("/api/v1/explore?" + query)
                        .path("rows")
                        .valueStream()
                        .map(row -> row.path("key")
                                        .valueStream()
                                        .map(JsonNode::asText)
                                        .collect(Collectors.joining(" ")) + " " + row.path("count")))
                .containsExactly(rows.split(", "));
    }

    @ParameterizedTest
    @CsvSource({
        "where.tenant.id=acme,tree-0 tree-1 tree-2",
        "where.tenant.id=acme&where.zone=z1,tree-1",
        "where.domain=b/shop,tree-2",
        "not.tenant.id=acme,tree-3 tree-4",
        "where.rows=3&type=SQL,tree-3",
        "where.tenant.id=acme&minMs=3&domain=shop&namespace=b,tree-2"
    })
    void aSearchTakesTheSameFiltersAndNeedsNoService(String query, String ids) {
        assertThat(server.api().get("/api/v1/traces?" + query).path("traces").findValuesAsText("id"))
                .containsExactlyInAnyOrder(ids.split(" "));
    }

    @Test
    void aCsvKeepsAValueFromBeingAFormula() {
        assertThat(server.api()
                        .call("/api/v1/explore?by=tenant.id&format=csv")
                        .body()
                        .lines()
                        .toList()
                        .subList(0, 3))
                .containsExactly(
                        "\uFEFFkey.tenant.id,count,failures,meanMs,p50Ms,p95Ms,p99Ms,maxMs,environment,completeness",
                        "acme,3,0,2,2.008,2.992,2.992,3,production,exact",
                        "'=1+1,1,0,5,5,5,5,5,production,exact");
    }

    @Test
    void progressComesAsEventsBeforeTheAnswer() throws Exception {
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + server.httpPort() + "/api/v1/explore"))
                .headers("Authorization", "Bearer " + TestServer.TOKEN, "Accept", "text/event-stream")
                .build();

        List<String> events = List.of(HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.ofString())
                .body()
                .split("\n\n"));

        assertThat(events.subList(0, events.size() - 1))
                .isNotEmpty()
                .allMatch(event -> event.matches("event: progress\ndata: 0\\.\\d+"));
        assertThat(events.get(events.size() - 1))
                .startsWith("event: answer\ndata: {")
                .contains("\"total\":{\"count\":5,");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tenant.id=acme | write where.tenant.id
            by=a,b,c,d | at most 3 keys
            series=rows | needs a step
            step=minute&from=60000 | at most 2500 points
            compare=day | one range
            seconds=0 | from 1 to 120
            """)
    void aBadQuestionIsRefusedWithItsCause(String query, String cause) {
        Api.Reply reply = server.api().call("/api/v1/explore?" + query);

        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.body()).contains(cause);
    }
}
