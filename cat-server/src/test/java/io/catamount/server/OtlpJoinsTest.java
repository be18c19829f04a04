package io.catamount.server;

import static io.catamount.server.Otlp.assertRows;
import static io.catamount.server.Otlp.call;
import static io.catamount.server.Otlp.export;
import static io.catamount.server.Otlp.inner;
import static io.catamount.server.Otlp.sql;
import static io.catamount.server.Otlp.url;
import static io.catamount.server.TestServer.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.block.BlockBuilder;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.opentelemetry.proto.trace.v1.Span;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One trace's spans arrive in separate requests, in any order, and the server may stop between them. */
class OtlpJoinsTest {
    private static final String COST = "name count sql/count sql/min sql/max call/count";
    private static final String EDGE = "kind caller callee count";

    private TestServer server;

    @BeforeEach
    void start(@TempDir Path data) {
        server = new TestServer(data, NOW);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void childrenThatCameFirstAreChargedToTheirRequestAsIfItHadComeWhole() {
        export(server, "shop", sql(1, 3, 2), sql(1, 4, 2));
        export(server, "shop", inner(1, 2, 1));
        export(server, "shop", sql(1, 5, 1), url(1, 1, 0, "/cart"));

        assertRows(server, "matrix", "shop", COST, "/cart 1 3 3 3 0");
        assertRows(server, "matrix", "shop", "repeatedSql/times costliestTraceId", "3 " + Otlp.hex(1));
        assertRows(server, "transaction", "shop", "type count", "Internal 1", "SQL 3", "URL 1");
        assertRows(server, "top", "shop", "count", "1");
        assertRows(server, "dependency", "shop", EDGE, "database shop orders 3");
        assertThat(server.api().state().at("/trees/received").asLong()).isEqualTo(4);
        assertThat(server.api().trace(Otlp.hex(1)).json().path("trees").findValuesAsText("type"))
                .containsExactlyInAnyOrder("URL", "SQL", "Internal", "SQL", "SQL");
    }

    @Test
    void aCallThatOutlivesItsRequestIsStillChargedToIt() {
        export(server, "shop", url(1, 1, 0, "/cart"));
        export(server, "shop", sql(1, 3, 2));
        export(server, "shop", inner(1, 2, 1));

        assertRows(server, "matrix", "shop", "name count sql/count", "/cart 1 1");
    }

    @Test
    void whatIsNeverJoinedIsCountedUnderWhatIsKnown() {
        export(server, "shop", call(1, 2, 1));
        server.clock.advance(Duration.ofMinutes(5));

        assertRows(server, "dependency", "shop", EDGE, "address shop gateway 1");
        assertRows(server, "matrix", "shop", "name call/count", "(unknown) 1");
    }

    @Test
    void aCallIsNamedForTheServiceThatServedItWhicheverReportsFirst() {
        export(server, "stock", url(1, 3, 2, "/stock/{id}"));
        export(server, "shop", call(1, 2, 1), url(1, 1, 0, "/cart"), call(2, 2, 1), url(2, 1, 0, "/cart"));
        export(server, "stock", url(2, 3, 2, "/stock/{id}"));

        assertRows(server, "dependency", "shop", EDGE, "service shop stock 2");
        assertRows(
                server,
                "cross",
                "stock",
                "caller callee method client/count server/count",
                "shop stock /stock/{id} 2 2");
        assertRows(server, "matrix", "stock", "name count", "/stock/{id} 2");
    }

    @Test
    void aRestartLosesNoWaitingSpanAndRepeatsNoJoin() {
        export(server, "shop", call(1, 2, 1), url(1, 1, 0, "/done"));
        export(server, "stock", url(1, 3, 2, "/stock"));
        export(server, "shop", call(3, 2, 1), url(3, 1, 0, "/done"));
        server.clock.advance(Duration.ofSeconds(20));
        assertRows(server, "dependency", "shop", EDGE, "service shop stock 1", "address shop gateway 1");
        export(server, "shop", sql(2, 4, 1), call(2, 2, 1));

        server.restartAfter(Duration.ofMinutes(1));
        export(server, "shop", sql(2, 4, 1), call(2, 2, 1));
        export(server, "stock", url(2, 3, 2, "/stock"));
        export(server, "shop", url(2, 1, 0, "/split"));
        server.restartAfter(Duration.ofMinutes(1));
        server.clock.advance(Duration.ofMinutes(6));
        export(server, "shop", call(4, 2, 1), url(4, 1, 0, "/last"));
        server.clock.advance(Duration.ofSeconds(20));

        assertRows(
                server,
                "dependency",
                "shop",
                EDGE,
                "service shop stock 2",
                "address shop gateway 2",
                "database shop orders 1");
        assertRows(server, "matrix", "shop", COST, "/done 2 0 0 0 2", "/split 1 1 1 1 1", "/last 1 0 0 0 1");
        assertThat(server.api().state().at("/trees/duplicates").asLong()).isEqualTo(2);
    }

    @Test
    void anyOrderAndAnySplitGiveTheSameSums() {
        Random random = new Random(7);
        List<Map.Entry<String, Span.Builder>> spans = new ArrayList<>();
        for (int trace = 1; trace <= 40; trace++) {
            Stream.of(
                            url(trace, 1, 0, "/cart"),
                            inner(trace, 2, 1),
                            inner(trace, 3, 2),
                            sql(trace, 4, 3),
                            sql(trace, 5, 1),
                            call(trace, 6, 2))
                    .forEach(span -> spans.add(Map.entry("shop", span)));
            Stream.of(url(trace, 7, 6, "/stock"), sql(trace, 8, 7))
                    .forEach(span -> spans.add(Map.entry("stock", span)));
        }
        Collections.shuffle(spans, random);
        for (int from = 0, to; from < spans.size(); from = to) {
            to = Math.min(spans.size(), from + 1 + random.nextInt(40));
            export(
                    server,
                    "traces",
                    spans.subList(from, to).stream()
                            .map(span -> Otlp.traces(span.getKey(), span.getValue()))
                            .reduce((first, second) ->
                                    first.toBuilder().mergeFrom(second).build())
                            .orElseThrow());
        }

        assertRows(server, "matrix", "shop", "name count sql/count call/count", "/cart 40 80 40");
        assertRows(server, "matrix", "stock", "name count sql/count", "/stock 40 40");
        assertRows(server, "dependency", "shop", EDGE, "service shop stock 40", "database shop orders 80");
    }

    @Test
    void aServiceWithCatamountsOwnClientIsNamedAsTheCalleeOfAnExportedCall() {
        var request = io.catamount.common.message.Span.builder(SpanKind.TRANSACTION, "URL", "/stock", NOW)
                .build();
        MessageTree callee = MessageTree.builder(new Origin("stock", "stock-1", ""), request)
                .id("stock-1")
                .w3cIds(new W3cIds(7, 1, 3, 2))
                .build();
        try (V1Client client = V1Client.registered(server.port())) {
            assertThat(client.send(new BlockBuilder()
                            .add(callee)
                            .seal(V1Client.PRODUCER, 1)
                            .bytes()))
                    .isEqualTo(V1Client.OK);
        }
        export(server, "shop", call(1, 2, 1), url(1, 1, 0, "/cart"));

        assertRows(server, "dependency", "shop", EDGE, "service shop stock 1");
    }
}
