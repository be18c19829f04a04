package io.catamount.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Api;
import io.catamount.testkit.Capture;
import io.catamount.testkit.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What real CAT clients linked, forked and cut comes back as whole traces. */
class CapturedTracesTest {
    @TempDir
    Path data;

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "java31-rpc, call, 67",
        "java31-async, fork, 7",
        "java40-async, fork, 2",
        "java31-large, part, 2",
        "java31-large-nested, part, 2",
        "c-binary-large, part, 2"
    })
    void everyLinkedTreeHangsFromItsParentAndGivesTheSameTrace(String name, String relation, int linked)
            throws IOException {
        try (TestServer server = replay(name)) {
            Api api = server.api();
            int hanging = 0;
            for (String id : allIds(api)) {
                JsonNode trace = api.trace(id).json();
                JsonNode tree = trace.at("/trees/0");
                assertThat(tree.path("id").asText()).isEqualTo(id);
                assertThat(trace.path("missing")).isEmpty();
                if (tree.has("parentId")) {
                    hanging++;
                    JsonNode parent =
                            trace.path("trees").path(tree.at("/parent/tree").asInt(-1));
                    JsonNode link =
                            parent.path("spans").path(tree.at("/parent/span").asInt());
                    JsonNode fromAbove =
                            api.trace(tree.path("parentId").asText()).json();
                    assertThat(parent.path("id")).isEqualTo(tree.path("parentId"));
                    assertThat(link.path("data").asText()).contains(id);
                    assertThat(tree.at("/parent/relation").asText()).isEqualTo(relation);
                    assertThat(fromAbove.findValuesAsText("id")).hasSameElementsAs(trace.findValuesAsText("id"));
                }
                assertThat(trace.findValues("selfMs")).allMatch(self -> self.asDouble() >= 0);
            }
            assertThat(hanging).isEqualTo(linked);
        }
    }

    @Test
    void aCutTreeIsFoundAndShownWithItsWholeDuration() throws IOException {
        try (TestServer server = replay("c-binary-large")) {
            JsonNode hits = server.api()
                    .get("/api/v1/traces?domain=shop-c-binary-large&type=Job&minMs=11867")
                    .path("traces");
            JsonNode trace = server.api().trace(hits.at("/0/id").asText()).json();

            assertThat(hits).hasSize(1);
            assertThat(trace.at("/trees/0/spans/0/durationMs").asDouble()).isEqualTo(11_867);
            assertThat(trace.path("trees").findValues("criticalMs").stream()
                            .mapToDouble(JsonNode::asDouble)
                            .sum())
                    .isCloseTo(11_867, within(0.001));
        }
    }

    private static List<String> allIds(Api api) {
        return api.get("/api/v1/domains").findValuesAsText("name").stream()
                .flatMap(
                        domain -> api.get("/api/v1/traces?limit=1000&domain=" + domain).findValuesAsText("id").stream())
                .toList();
    }

    private TestServer replay(String name) throws IOException {
        List<Capture> captures = Capture.all();
        assumeFalse(captures.isEmpty(), "the captures are absent");
        Capture capture = captures.stream()
                .filter(one -> one.toString().equals(name + ".bin"))
                .findFirst()
                .orElseThrow();
        TestServer server = new TestServer(data, capture.expected().path("toMs").asLong());
        Wire.send(server.port(), List.of(capture.bytes()));
        server.api().awaitSettled(capture.expected().path("frames").asLong());
        return server;
    }
}
