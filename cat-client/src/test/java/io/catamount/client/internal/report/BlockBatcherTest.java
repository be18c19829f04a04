package io.catamount.client.internal.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.catamount.client.ManualClient;
import io.catamount.client.ReceivedBlocks;
import io.catamount.client.Transaction;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.histogram.Histogram;
import io.catamount.common.message.Span;
import io.catamount.common.message.Tags;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BlockBatcherTest {
    private final ManualClient rig = new ManualClient(64);

    @Test
    void keepsCountsExactAndPercentilesWithinOnePercent() throws Exception {
        rig.tracer.sampleAt(0.01);
        Random random = new Random(1);
        long[] micros = new long[30_000];
        for (int i = 0; i < micros.length; i++) {
            micros[i] = (long) Math.exp(8 + random.nextGaussian());
            try (Transaction call = rig.cat.transaction("URL", "/pay")) {
                rig.clock.advance(Duration.ofNanos(micros[i] * 1_000));
                call.status(i % 100 == 0 ? "failed" : "0");
            }
            rig.collect();
        }

        ReceivedBlocks ledger = rig.deliver();
        assertThat(ledger.count("URL")).isEqualTo(30_000);
        assertThat(ledger.failures("URL")).isEqualTo(300);
        assertThat(ledger.trees("URL").stream()
                        .filter(tree -> !tree.root().failed())
                        .count())
                .isBetween(150L, 500L);
        Histogram merged = new Histogram();
        for (Span span : ledger.spans("URL")) {
            if (ReceivedBlocks.isAggregate(span)) {
                merged.merge(Histogram.readFrom(new ByteSource(
                        span.detail().getAggregate().getHistogram().toByteArray())));
            } else {
                merged.record(span.durationMicros());
            }
        }
        Arrays.sort(micros);
        for (int perMille : new int[] {500, 950, 990, 999}) {
            assertThat(merged.percentile(perMille * 1_000)).isCloseTo(micros[30 * perMille - 1], withinPercentage(1));
        }
    }

    @Test
    void tagsAggregatesWithTheirEntryPointPeerAndDatabase() throws Exception {
        rig.tracer.sampleAt(0);
        try (Transaction request = rig.cat.transaction("URL", "/pay");
                Transaction service = rig.cat.transaction("Service", "pay")) {
            service.child("SQL", "insert").peer("mysql").database("orders").close();
        }

        assertThat(rig.deliver().spans("SQL").get(0).detail().getTagsMap())
                .isEqualTo(Map.of(
                        Tags.ENTRY_TYPE, "URL", Tags.ENTRY_NAME, "/pay", Tags.PEER, "mysql", Tags.DATABASE, "orders"));
        assertThat(rig.ledger.spans("URL").get(0).detail().getTagsMap()).isEmpty();
    }

    @Test
    void sendsASlowTreeWholeWhateverTheSample() throws Exception {
        rig.tracer.sampleAt(0);
        for (int millis : new int[] {999, 1_000}) {
            try (Transaction request = rig.cat.transaction("URL", "/" + millis)) {
                request.event("Step", "one");
                rig.clock.advance(Duration.ofMillis(millis));
            }
        }

        assertThat(rig.deliver().trees("URL"))
                .map(tree -> tree.root().name() + " " + tree.root().children().size())
                .containsExactly("/1000 1");
    }

    @Test
    void sendsAHundredFailedTreesEachSecondAndCountsTheRest() throws Exception {
        rig.tracer.sampleAt(0);
        for (int second = 0; second < 3; second++) {
            for (int i = 0; i < 250; i++) {
                rig.cat.transaction("URL", "/pay").status("failed").close();
            }
            rig.collect();
            rig.clock.advance(Duration.ofSeconds(1));
        }

        assertThat(rig.deliver().trees("URL")).hasSize(300);
        assertThat(rig.ledger.failures("URL")).isEqualTo(750);
    }

    @Test
    void keepsABlockValidWhenAMetricOverflows() throws Exception {
        for (int i = 0; i < 2; i++) {
            rig.cat.gauge("huge", Double.MAX_VALUE);
            rig.cat.time("forever", Duration.ofSeconds(Long.MAX_VALUE));
        }
        rig.cat.event("Step", "one");

        assertThat(rig.deliver().count("Step")).isEqualTo(1);
    }
}
