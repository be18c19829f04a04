package io.catamount.analyzers.internal.diagnosis;

import static io.catamount.analyzers.TestEngine.HOUR;
import static io.catamount.analyzers.TestEngine.MINUTE;
import static io.catamount.analyzers.TestEngine.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.analyzers.TestEngine;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.SplittableRandom;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Six services that all slow down, the first by a factor of its own. */
class FleetDriftTest {
    private static final long CHANGE = NOW - 16 * MINUTE;
    private static final int SERVICES = 6;

    @TempDir
    Path data;

    @ParameterizedTest
    @CsvSource({"1.18,1.4,false", "1.18,2,true", "1.5,1.5,true"})
    void loadIsAllowedForButAFleetThatIsFarSlowerIsNotHealthy(double others, double first, boolean hasCause)
            throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        try (TestEngine engine = new TestEngine(data, NOW)) {
            BlockBuilder block = new BlockBuilder();
            int tree = 0;
            for (long millis = CHANGE - HOUR; millis < CHANGE + 15 * MINUTE; millis += 500) {
                int service = tree++ % SERVICES;
                double slowdown = millis < CHANGE ? 1 : service == 0 ? first : others;
                Span span = Span.builder(SpanKind.TRANSACTION, "URL", "/pay", millis)
                        .durationMicros((long) (50_000 * slowdown * Math.exp(0.3 * random.nextGaussian())))
                        .build();
                block.add(MessageTree.builder(new Origin("service-" + service, "pod", ""), span)
                        .id("tree-" + tree)
                        .build());
                if (block.isFull()) {
                    engine.deliver(block);
                }
            }
            engine.deliver(block);

            Diagnosis diagnosis = engine.diagnoser(512 << 20)
                    .diagnose(new ComparedRanges("", CHANGE - HOUR, CHANGE, CHANGE, CHANGE + 15 * MINUTE));
            assertThat(!diagnosis.causes().isEmpty()).as(diagnosis::toString).isEqualTo(hasCause);
        }
    }
}
