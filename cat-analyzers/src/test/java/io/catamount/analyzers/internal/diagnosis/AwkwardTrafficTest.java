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
import io.catamount.common.schema.SpanDetail;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One service with a request a second, and something about its traffic that could mislead. */
class AwkwardTrafficTest {
    private static final long CHANGE = NOW - 16 * MINUTE;

    private final SplittableRandom random = new SplittableRandom(1);
    private TestEngine engine;

    private static final class Request {
        long minute;
        String name = "/pay";
        String version = "1";
        int status = 200;
        double slowdown = 1;

        boolean sent = true;
        final Map<String, Object> attributes = new HashMap<>();
    }

    @BeforeEach
    void start(@TempDir Path data) throws IOException {
        engine = new TestEngine(data, NOW);
    }

    @AfterEach
    void stop() throws IOException {
        engine.close();
    }

    @Test
    void attributesThatAreIdsDoNotCrowdOutTheVersionOrTheStatus() {
        assertThat(summaries(request -> {
                    IntStream.range(0, 20)
                            .forEach(key -> request.attributes.put("id" + key, Long.toString(random.nextLong())));
                    request.version = request.minute >= 0 && random.nextInt(3) == 0 ? "2" : "1";
                    request.status = request.version.equals("2") && random.nextBoolean() ? 500 : 200;
                }))
                .singleElement()
                .asString()
                .startsWith("Version 2 of shop fails with 500");
    }

    @ParameterizedTest
    @CsvSource({"-5,-100", "5,-30"})
    void aStopIsFoundThoughItBeganEarlierOrTheEarlierRangeHasAGap(int stop, int gap) {
        assertThat(summaries(request ->
                        request.sent = request.minute < stop && (request.minute < gap || request.minute >= gap + 3)))
                .singleElement()
                .asString()
                .startsWith("Requests to shop have stopped");
        assertThat(engine.changes("shop", CHANGE - HOUR, CHANGE, CHANGE + 15 * MINUTE)
                        .summary())
                .startsWith("Requests to shop have stopped");
    }

    @Test
    void aJobThatRanForAWhileHasNotStopped() {
        assertThat(summaries(request -> request.sent = request.minute >= -20 && request.minute < -10))
                .isEmpty();
    }

    @Test
    void aLullIsNoStopWhereFewTracesMakeAllTheRequests() {
        BlockBuilder block = new BlockBuilder();
        for (long millis = CHANGE - HOUR; millis < CHANGE; millis += MINUTE) {
            Span.Builder page =
                    Span.builder(SpanKind.TRANSACTION, "URL", "/seats", millis).durationMicros(50_000);
            for (int call = 0; call < 15; call++) {
                String id = "seat-" + millis + "-" + call;
                page.child(Span.builder(SpanKind.TRANSACTION, "Call", "seat", millis)
                        .durationMicros(2_000)
                        .child(Span.builder(SpanKind.EVENT, "RemoteCall", "", millis)
                                .data(id)
                                .build())
                        .build());
                block.add(MessageTree.builder(
                                new Origin("seat", "pod", ""),
                                Span.builder(SpanKind.TRANSACTION, "Service", "seat", millis)
                                        .durationMicros(1_000)
                                        .build())
                        .id(id)
                        .parentId("page-" + millis)
                        .rootId("page-" + millis)
                        .build());
            }
            engine.deliver(block.add(MessageTree.builder(new Origin("front", "pod", ""), page.build())
                    .id("page-" + millis)
                    .build()));
        }

        assertThat(summaries(request -> {})).isEmpty();
    }

    @Test
    void strangersWhoAskForPagesThatNeverWereAreNoCause() {
        assertThat(summaries(request -> {
                    if (request.minute >= 0 && random.nextInt(4) == 0) {
                        request.name = "GET";
                        request.status = 404;
                    }
                }))
                .isEmpty();
    }

    @Test
    void aNewPodsSlowFirstMinuteIsNoCause() {
        assertThat(summaries(request -> {
                    request.version = request.minute >= 4 ? "2" : "1";
                    request.slowdown = request.minute == 4 ? 8 : 1;
                }))
                .isEmpty();
    }

    @Test
    void whereFewCallsAreSlowTheSummaryQuotesTheTail() {
        assertThat(summaries(request -> request.slowdown = request.minute >= 0 && random.nextInt(25) == 0 ? 6 : 1))
                .singleElement()
                .asString()
                .contains(" ms at p99");
    }

    private List<String> summaries(Consumer<Request> change) {
        BlockBuilder block = new BlockBuilder();
        for (long millis = CHANGE - HOUR; millis < CHANGE + 15 * MINUTE; millis += 1_000) {
            Request request = new Request();
            request.minute = Math.floorDiv(millis - CHANGE, MINUTE);
            change.accept(request);
            Span span = Span.builder(SpanKind.TRANSACTION, "URL", request.name, millis)
                    .durationMicros((long) (20_000 * request.slowdown * Math.exp(0.3 * random.nextGaussian())))
                    .status(request.status >= 500 ? "500" : "0")
                    .detail(SpanDetail.newBuilder()
                            .setHttpStatus(request.status)
                            .build())
                    .attributes(request.attributes)
                    .build();
            MessageTree tree = MessageTree.builder(new Origin("shop", "pod-" + request.version, ""), span)
                    .id("tree-" + millis)
                    .resource(Map.of("service.version", request.version))
                    .build();
            if (request.sent && block.add(tree).isFull()) {
                engine.deliver(block);
            }
        }
        engine.deliver(block);
        return engine
                .diagnoser(512 << 20)
                .diagnose(new ComparedRanges("", CHANGE - HOUR, CHANGE, CHANGE, CHANGE + 15 * MINUTE))
                .causes()
                .stream()
                .map(Cause::summary)
                .toList();
    }
}
