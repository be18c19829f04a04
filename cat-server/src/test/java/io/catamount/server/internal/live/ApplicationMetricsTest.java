package io.catamount.server.internal.live;

import static io.catamount.server.TestServer.NOW;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.analyzers.internal.live.LiveView;
import io.catamount.analyzers.internal.services.ServiceSelector;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.internal.MemoryPlan;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.time.ManualClock;
import io.catamount.consumer.names.NameRules;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;

class ApplicationMetricsTest {
    private static final long DEFAULT_HEAP = 1L << 30;
    private static final String STATEMENT =
            "select id, customer, total, state, created, updated from orders_%c%c where customer = ?";

    @Test
    void theDefaultHeapHasRoomForEveryNameOfAnOrdinaryFleet() throws IOException {
        LiveView view = new LiveView(
                received -> NameRules.DEFAULT, new MemoryPlan(DEFAULT_HEAP).liveViewBytes(), new ManualClock(NOW));
        for (String environment : List.of("production", "staging")) {
            for (int service = 0; service < 150; service++) {
                Origin origin =
                        new Origin(new ServiceKey("service-" + service, environment, "retail").toString(), "", "h");
                BlockBuilder block = new BlockBuilder();
                for (int name = 0; name < 125; name++) {
                    Span.Builder call = name < 85
                            ? Span.builder(
                                    SpanKind.TRANSACTION,
                                    "SQL",
                                    STATEMENT.formatted('a' + name / 26, 'a' + name % 26),
                                    NOW)
                            : Span.builder(SpanKind.TRANSACTION, "URL", "GET /api/orders/step-" + name, NOW);
                    block.add(
                            MessageTree.builder(origin, call.durationMicros(10).build())
                                    .build());
                }
                view.accept(block.seal(), NOW);
            }
        }

        byte[] scrape =
                new ApplicationMetrics(view).scrape(new ServiceSelector("", Optional.empty(), Optional.empty()));

        try (BufferedReader text = new BufferedReader(
                new InputStreamReader(new GZIPInputStream(new ByteArrayInputStream(scrape)), UTF_8))) {
            assertThat(text.lines()
                            .filter(line -> line.startsWith("catamount_application_calls_total")
                                    && line.endsWith(" 1.0")
                                    && !line.contains("(other)"))
                            .count())
                    .isEqualTo(2 * 150 * 125);
        }
        assertThat(scrape.length).isLessThan(8 << 20);
    }
}
