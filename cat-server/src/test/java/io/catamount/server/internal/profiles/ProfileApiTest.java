package io.catamount.server.internal.profiles;

import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.internal.ResourceAttributes;
import io.catamount.common.internal.profile.SpanName;
import io.catamount.common.internal.profile.StackProfile;
import io.catamount.common.internal.profile.StackProfile.Kind;
import io.catamount.common.internal.profile.StackSample;
import io.catamount.common.internal.profile.ThreadStack;
import io.catamount.common.internal.profile.ThreadStack.State;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.catamount.server.TestServer;
import io.catamount.server.V1Client;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProfileApiTest {
    private static final SpanName PAY = new SpanName("URL", "/pay");
    private static final SpanName SELECT = new SpanName("SQL", "select");
    private static final String TRACE = "%016x%016x".formatted(1, 1);
    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path data) {
        server = new TestServer(data, NOW);
        BlockBuilder block = new BlockBuilder();
        block.add(tree(
                        "shop",
                        "2",
                        Span.builder(SpanKind.TRANSACTION, "URL", "/pay", NOW - MINUTE)
                                .durationMicros(900_000)
                                .build())
                .id("paid")
                .w3cIds(new W3cIds(1, 1, 7, 0))
                .build());
        block.add(profile(
                "shop",
                "2",
                Kind.REQUEST,
                1,
                sample(PAY, 7, State.RUNNING, 600, "price"),
                sample(SELECT, 0, State.WAITING, 200, "load")));
        block.add(profile("shop", "1", Kind.MERGED, 0, sample(PAY, 0, State.RUNNING, 100, "price")));
        block.add(profile("shop@{staging}", "2", Kind.MERGED, 0, sample(PAY, 0, State.RUNNING, 5_000, "debug")));
        block.add(profile(
                "stock",
                "1",
                Kind.HANGING,
                2,
                sample(PAY, 7, State.RUNNING, 1, "count"),
                sample(PAY, 7, State.BLOCKED, 9_000, "reserve")));
        block.add(profile("stock", "1", Kind.HANGING, 3, sample(PAY, 7, State.WAITING, 9_000, "sleep")));
        block.add(profile("stock", "1", Kind.RELEASED, 3));
        try (V1Client client = V1Client.registered(server.port())) {
            assertThat(client.send(block.seal(V1Client.PRODUCER, 1).bytes())).isEqualTo(V1Client.OK);
        }
        server.api().awaitSettled(7);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
   type=URL&name=/pay | price 700, load 200
   type=SQL | load 200
   version=1 | price 100
   state=waiting | load 200
   environment=staging | debug 5000
   slow=true | price 600, load 200
   """)
    void samplesAreMergedByWhatIsAskedFor(String query, String methods) {
        assertThat(methodsOf(server.api().get("/api/v1/profiles?domain=shop&" + query)))
                .containsExactly(methods.split(", "));
    }

    @Test
    void twoVersionsComeSideBySide() {
        JsonNode answer = server.api().get("/api/v1/profiles?domain=shop&version=2&compareVersion=1");

        assertThat(methodsOf(answer)).containsExactly("price 600", "load 200");
        assertThat(answer.path("meanMs").asInt()).isEqualTo(900);
        assertThat(methodsOf(answer.path("earlier"))).containsExactly("price 100");
    }

    @Test
    void collapsedStacksAreALineEach() {
        assertThat(server.api()
                        .call("/api/v1/profiles?domain=shop&format=collapsed")
                        .body())
                .isEqualTo(
                        "java.lang.Thread.run;com.shop.Cart.price 700\njava.lang.Thread.run;com.shop.Cart.load 200\n");
        assertThat(server.api()
                        .call("/api/v1/profiles?domain=shop&format=collapsed&compare=day")
                        .body())
                .contains("Ask for each side apart");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTraceHasItsSamplesAndNoTreeForThem(boolean byW3cId) {
        String id = byW3cId ? TRACE : "paid";
        JsonNode trace = server.api().trace(id).json();

        assertThat(trace.path("trees")).hasSize(1);
        assertThat(trace.at("/trees/0/spans/0/sampledMs").asInt()).isEqualTo(800);
        assertThat(methodsOf(server.api().get("/api/v1/traces/" + id + "/profile")))
                .containsExactly("price 600", "load 200");
    }

    @Test
    void samplesAreNeitherCallsNorTraces() {
        assertThat(server.api().get("/api/v1/traces?domain=shop").findValuesAsText("id"))
                .containsExactly("paid");
        assertThat(server.api()
                        .get("/api/v1/explore?spans=all")
                        .at("/total/count")
                        .asInt())
                .isEqualTo(1);
        assertThat(server.api()
                        .get("/api/v1/reports/transaction?domain=shop")
                        .at("/total/count")
                        .asInt())
                .isEqualTo(1);
        assertThat(server.api().get("/api/v1/reports/event?domain=shop").path("rows"))
                .isEmpty();
    }

    @Test
    void onlyTheRequestThatHasNotEndedHangs() {
        assertThat(server.api()
                        .get("/api/v1/hanging")
                        .path("requests")
                        .valueStream()
                        .map(one -> Stream.of("service", "name", "state", "frame", "ageMs")
                                .map(key -> one.path(key).asText())
                                .collect(Collectors.joining(" "))))
                .singleElement()
                .asString()
                .startsWith("stock /pay blocked com.shop.Cart.reserve:12 10000");
        assertThat(server.api().get("/api/v1/hanging?environment=staging").path("requests"))
                .isEmpty();
    }

    private static List<String> methodsOf(JsonNode profile) {
        return profile.path("methods")
                .valueStream()
                .map(one -> one.path("name").asText().replace("com.shop.Cart.", "") + " "
                        + one.path("ms").asInt())
                .toList();
    }

    private static MessageTree.Builder tree(String domain, String version, Span root) {
        return MessageTree.builder(new Origin(domain, "pod", ""), root)
                .resource(Map.of(ResourceAttributes.VERSION, version));
    }

    private static MessageTree profile(String domain, String version, Kind kind, int trace, StackSample... samples) {
        return tree(domain, version, new StackProfile(kind, 10_000_000, List.of(samples)).toSpan(NOW - 10_000))
                .w3cIds(trace == 0 ? null : new W3cIds(1, trace, 0, 7))
                .build();
    }

    private static StackSample sample(SpanName span, long spanId, State state, int millis, String method) {
        return new StackSample(
                PAY,
                span,
                spanId,
                millis > 100,
                new ThreadStack(state, List.of("java.lang.Thread.run:1", "com.shop.Cart." + method + ":12"), "", ""),
                millis * 1_000L,
                1);
    }
}
