package io.catamount.server.internal.traces;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.consumer.store.Resolution;
import io.catamount.server.TestServer;
import io.catamount.testkit.Api;
import io.catamount.testkit.Capture;
import io.catamount.testkit.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What real CAT clients linked, forked and cut comes back as whole traces. */
class CapturedTracesTest {
    private static final List<String> CAPTURES = List.of(
            "java31-rpc", "java31-async", "java40-async", "java31-large", "java31-large-nested", "c-binary-large");
    private static final Map<String, List<String>> DOMAINS_BY_CAPTURE = new HashMap<>();

    private static TestServer server;

    @BeforeAll
    static void replayAll(@TempDir Path data) throws IOException {
        assumeFalse(Capture.all().isEmpty(), "the captures are absent");
        long hour = Resolution.HOUR.floor(
                Capture.named(CAPTURES.get(0)).expected().path("fromMs").asLong());
        server = new TestServer(data, hour + TestServer.HOUR - 1);
        long frames = 0;
        for (String name : CAPTURES) {
            Capture capture = Capture.named(name);
            Wire.send(server.port(), List.of(capture.bytes()));
            frames += capture.expected().path("frames").asLong();
            DOMAINS_BY_CAPTURE.put(
                    name,
                    capture.totalsOnTheWire().keySet().stream()
                            .map(key -> key.get(0))
                            .distinct()
                            .toList());
        }
        server.api().awaitSettled(frames);
    }

    @AfterAll
    static void stop() {
        if (server != null) {
            server.close();
        }
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "java31-rpc, call, 67",
        "java31-async, fork, 7",
        "java40-async, fork, 2",
        "java31-large, part, 2",
        "java31-large-nested, part, 2",
        "c-binary-large, part, 2"
    })
    void everyLinkedTreeHangsFromItsParentAndGivesTheSameTrace(String name, String relation, int linked) {
        Api api = server.api();
        int hanging = 0;
        for (String id : treeIdsOf(name)) {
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
                JsonNode fromAbove = api.trace(tree.path("parentId").asText()).json();
                assertThat(parent.path("id")).isEqualTo(tree.path("parentId"));
                assertThat(link.path("data").asText()).contains(id);
                assertThat(tree.at("/parent/relation").asText()).isEqualTo(relation);
                assertThat(fromAbove.findValuesAsText("id")).hasSameElementsAs(trace.findValuesAsText("id"));
            }
            assertThat(trace.findValues("selfMs")).allMatch(self -> self.asDouble() >= 0);
        }
        assertThat(hanging).isEqualTo(linked);
    }

    @Test
    void aCutTreeIsFoundAndShownWithItsWholeDuration() {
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

    private static List<String> treeIdsOf(String capture) {
        return DOMAINS_BY_CAPTURE.get(capture).stream()
                .flatMap(domain ->
                        server.api().get("/api/v1/traces?limit=1000&domain=" + domain).findValuesAsText("id").stream())
                .toList();
    }
}
