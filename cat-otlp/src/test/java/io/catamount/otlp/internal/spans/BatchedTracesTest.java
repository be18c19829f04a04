package io.catamount.otlp.internal.spans;

import static io.catamount.testkit.OtlpRequests.NANOS;
import static io.catamount.testkit.OtlpRequests.attributes;
import static io.catamount.testkit.OtlpRequests.hex;
import static io.catamount.testkit.OtlpRequests.id;
import static io.catamount.testkit.OtlpRequests.inner;
import static io.catamount.testkit.OtlpRequests.span;
import static io.catamount.testkit.OtlpRequests.sql;
import static io.catamount.testkit.OtlpRequests.url;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.consumer.trace.Trace;
import io.catamount.otlp.internal.OtlpRig;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A trace opens and is found alike, however its spans were batched. Each test has a service of its own. */
class BatchedTracesTest {
    private static final AtomicLong SERVICES = new AtomicLong();
    private static OtlpRig rig;

    private final long trace = 1_000 * SERVICES.incrementAndGet();
    private final String service = "service-" + trace;

    @BeforeAll
    static void start(@TempDir Path log) throws IOException {
        rig = new OtlpRig(log);
    }

    @AfterAll
    static void stop() throws IOException {
        rig.close();
    }

    private static final Status.Builder ERROR = Status.newBuilder().setCode(Status.StatusCode.STATUS_CODE_ERROR);

    @Test
    void aLongJobThatExportsItsChildrenFirstOpensWholeWithItsSelfTime() throws IOException {
        for (int batch = 0; batch < 10; batch++) {
            rig.export(
                    service,
                    IntStream.range(500 * batch, 500 * batch + 500)
                            .mapToObj(i -> lasting(sql(trace, 2 + i, 1), 20L * i, 10))
                            .toArray(Span.Builder[]::new));
        }
        rig.export(service, lasting(inner(trace, 1, 0), 0, 100_000));

        Trace whole = rig.trace(hex(trace));
        assertThat(whole.cut()).isNull();
        assertThat(whole.trees()).hasSize(5_001);
        assertThat(whole.trees().get(0).selfMicros(0)).isEqualTo(50_000_000);
        assertThat(rig.search(service, "SQL", null, 0, null, 50)).hasSize(1);
    }

    private static Span.Builder lasting(Span.Builder span, long startMillis, long millis) {
        return span.setStartTimeUnixNano(NANOS + startMillis * 1_000_000)
                .setEndTimeUnixNano(NANOS + (startMillis + millis) * 1_000_000);
    }

    @Test
    void everySpanShowsOnceWhateverItsParentAndItsBatch() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 30; round++) {
            List<Span.Builder> spans = new ArrayList<>();
            for (int id = 1; id <= 12; id++) {
                // Some parents are absent, and some make cycles.
                spans.add(inner(trace + round, id, random.nextInt(15)));
            }
            Collections.shuffle(spans, random);
            for (int from = 0, to; from < spans.size(); from = to) {
                to = Math.min(spans.size(), from + 1 + random.nextInt(6));
                rig.export(
                        service,
                        spans.subList(Math.max(0, from - random.nextInt(2)), to).toArray(Span.Builder[]::new));
            }

            assertThat(rig.trace(hex(trace + round)).trees().stream()
                            .mapToInt(Trace.Tree::spanCount)
                            .sum())
                    .isEqualTo(12);
        }
        rig.assertRows("transaction", service, "count", "360");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 50})
    void aSearchJudgesTheWholeRequestAndFindsItOnce(int pageSize) throws IOException {
        for (long request = trace; request < trace + 3; request++) {
            rig.export(service, tenant(sql(request, 2, 1), request == trace + 2 ? "other" : "acme"));
            rig.export(service, tenant(inner(request, 3, 1), request == trace + 2 ? "other" : "acme"));
        }
        rig.export(service, sql(trace + 3, 2, 1).setStatus(ERROR));
        rig.export(
                service,
                url(trace, 1, 0, "/a").setStatus(ERROR),
                url(trace + 1, 1, 0, "/b"),
                url(trace + 2, 1, 0, "/c").setStatus(ERROR),
                lasting(url(trace + 3, 1, 0, "/d"), 0, 900));

        assertThat(found(null, true, 0, "tenant=acme", pageSize)).containsExactly("/a");
        assertThat(found("URL", null, 0, "acme", pageSize)).containsExactly("/a", "/b");
        assertThat(found("SQL", null, 0, "/c", pageSize)).containsExactly("/c");
        assertThat(found(null, false, 0, null, pageSize)).containsExactly("/b");
        assertThat(found(null, true, 500_000, null, pageSize)).containsExactly("/d");
        assertThat(found(null, null, 0, null, pageSize)).containsExactly("/a", "/b", "/c", "/d");
    }

    private static Span.Builder tenant(Span.Builder span, String name) {
        return span.addAllAttributes(attributes("tenant", name));
    }

    private List<String> found(String type, Boolean failed, long minMicros, String text, int pageSize)
            throws IOException {
        return rig.search(service, type, failed, minMicros, text, pageSize).stream()
                .map(hit -> hit.root().name())
                .sorted()
                .toList();
    }
}
