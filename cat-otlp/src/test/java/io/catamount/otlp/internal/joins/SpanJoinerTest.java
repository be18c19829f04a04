package io.catamount.otlp.internal.joins;

import static io.catamount.testkit.OtlpRequests.call;
import static io.catamount.testkit.OtlpRequests.inner;
import static io.catamount.testkit.OtlpRequests.sql;
import static io.catamount.testkit.OtlpRequests.url;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.otlp.internal.OtlpRig;
import io.catamount.otlp.internal.decode.OtlpSignal;
import io.catamount.testkit.OtlpRequests;
import io.opentelemetry.proto.trace.v1.Span;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One trace's spans arrive in separate requests, in any order, and the intake may restart between them. */
class SpanJoinerTest {
    private static final String COST = "name count sql/count sql/min sql/max call/count";
    private static final String EDGE = "kind caller callee count";

    private OtlpRig rig;

    @BeforeEach
    void start(@TempDir Path log) throws IOException {
        rig = new OtlpRig(log);
    }

    @AfterEach
    void stop() throws IOException {
        rig.close();
    }

    @Test
    void childrenThatCameFirstAreChargedToTheirRequestAsIfItHadComeWhole() throws IOException {
        rig.export("shop", sql(1, 3, 2), sql(1, 4, 2));
        rig.export("shop", inner(1, 2, 1));
        rig.export("shop", sql(1, 5, 1), url(1, 1, 0, "/cart"));

        rig.assertRows("matrix", "shop", COST, "/cart 1 3 3 3 0");
        rig.assertRows("matrix", "shop", "repeatedSql/times costliestTraceId", "3 " + OtlpRequests.hex(1));
        rig.assertRows("transaction", "shop", "type count", "Internal 1", "SQL 3", "URL 1");
        rig.assertRows("top", "shop", "count", "1");
        rig.assertRows("dependency", "shop", EDGE, "database shop orders 3");
        assertThat(rig.settled().trees().received()).isEqualTo(4);
        assertThat(rig.trace(OtlpRequests.hex(1)).trees())
                .flatMap(tree -> IntStream.range(0, tree.spanCount())
                        .mapToObj(span -> tree.span(span).type())
                        .toList())
                .containsExactlyInAnyOrder("URL", "SQL", "Internal", "SQL", "SQL");
    }

    @Test
    void aCallThatOutlivesItsRequestIsStillChargedToIt() {
        rig.export("shop", url(1, 1, 0, "/cart"));
        rig.export("shop", sql(1, 3, 2));
        rig.export("shop", inner(1, 2, 1));

        rig.assertRows("matrix", "shop", "name count sql/count", "/cart 1 1");
    }

    @Test
    void whatIsNeverJoinedIsCountedUnderWhatIsKnown() {
        rig.export("shop", call(1, 2, 1));
        rig.clock.advance(Duration.ofMinutes(5));

        rig.assertRows("dependency", "shop", EDGE, "address shop gateway 1");
        rig.assertRows("matrix", "shop", "name call/count", "(unknown) 1");
    }

    @Test
    void aCallIsNamedForTheServiceThatServedItWhicheverReportsFirst() {
        rig.export("stock", url(1, 3, 2, "/stock/{id}"));
        rig.export("shop", call(1, 2, 1), url(1, 1, 0, "/cart"), call(2, 2, 1), url(2, 1, 0, "/cart"));
        rig.export("stock", url(2, 3, 2, "/stock/{id}"));

        rig.assertRows("dependency", "shop", EDGE, "service shop stock 2");
        rig.assertRows(
                "cross", "stock", "caller callee method client/count server/count", "shop stock /stock/{id} 2 2");
        rig.assertRows("matrix", "stock", "name count", "/stock/{id} 2");
    }

    @Test
    void aRestartLosesNoWaitingSpanAndRepeatsNoJoin() throws IOException {
        rig.export("shop", call(1, 2, 1), url(1, 1, 0, "/done"));
        rig.export("stock", url(1, 3, 2, "/stock"));
        rig.export("shop", call(3, 2, 1), url(3, 1, 0, "/done"));
        rig.clock.advance(Duration.ofSeconds(20));
        rig.assertRows("dependency", "shop", EDGE, "service shop stock 1", "address shop gateway 1");
        rig.export("shop", sql(2, 4, 1), call(2, 2, 1));

        rig.restartAfter(Duration.ofMinutes(1));
        rig.export("shop", sql(2, 4, 1), call(2, 2, 1));
        rig.export("stock", url(2, 3, 2, "/stock"));
        rig.export("shop", url(2, 1, 0, "/split"));
        rig.restartAfter(Duration.ofMinutes(1));
        rig.clock.advance(Duration.ofMinutes(6));
        rig.export("shop", call(4, 2, 1), url(4, 1, 0, "/last"));
        rig.clock.advance(Duration.ofSeconds(20));

        rig.assertRows(
                "dependency", "shop", EDGE, "service shop stock 2", "address shop gateway 2", "database shop orders 1");
        rig.assertRows("matrix", "shop", COST, "/done 2 0 0 0 2", "/split 1 1 1 1 1", "/last 1 0 0 0 1");
        assertThat(rig.settled().trees().duplicates()).isEqualTo(2);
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
            rig.export(
                    OtlpSignal.TRACES,
                    spans.subList(from, to).stream()
                            .map(span -> OtlpRequests.traces(span.getKey(), span.getValue()))
                            .reduce((first, second) ->
                                    first.toBuilder().mergeFrom(second).build())
                            .orElseThrow());
        }

        rig.assertRows("matrix", "shop", "name count sql/count call/count", "/cart 40 80 40");
        rig.assertRows("matrix", "stock", "name count sql/count", "/stock 40 40");
        rig.assertRows("dependency", "shop", EDGE, "service shop stock 40", "database shop orders 80");
    }
}
