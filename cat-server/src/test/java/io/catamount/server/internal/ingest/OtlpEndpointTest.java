package io.catamount.server.internal.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.time.ManualClock;
import io.catamount.consumer.internal.engine.MessageConsumer;
import io.catamount.consumer.store.MemoryStore;
import io.catamount.otlp.internal.decode.OtlpSignal;
import io.catamount.otlp.internal.decode.PartialSuccess;
import io.catamount.otlp.internal.intake.OtlpSink;
import io.catamount.server.internal.outages.OutageHistory;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** The endpoint on a socket, before an intake whose room the test decides. */
class OtlpEndpointTest {
    private static final long NOW = 1_800_000_000_000L;
    private static final Vertx VERTX = Vertx.vertx();
    private static final HttpClient CLIENT = HttpClient.newHttpClient();

    private final ManualClock clock = new ManualClock(NOW);
    private final OutageHistory outages = new OutageHistory(new MemoryStore(), 0);
    private final Semaphore asked = new Semaphore(0);
    private final AtomicInteger failuresLeft = new AtomicInteger();
    private volatile boolean room;
    private volatile boolean stopping;

    private final OtlpSink intake = new OtlpSink() {
        @Override
        public boolean hasRoom() {
            boolean answer = room;
            asked.release();
            return answer;
        }

        @Override
        public boolean isStopping() {
            return stopping;
        }

        @Override
        public CompletableFuture<PartialSuccess> export(OtlpSignal signal, byte[] protobuf, String peer) {
            return failuresLeft.getAndDecrement() > 0
                    ? CompletableFuture.failedFuture(new IOException("the leader is gone"))
                    : CompletableFuture.completedFuture(new PartialSuccess(0, ""));
        }

        @Override
        public MessageConsumer consumer() {
            throw new AssertionError("no request here is malformed");
        }
    };

    @AfterAll
    static void closeSockets() {
        VERTX.close().await();
    }

    private CompletableFuture<HttpResponse<Void>> post() throws InterruptedException {
        outages.sendsOtlp("otel", NOW);
        OtlpEndpoint endpoint = new OtlpEndpoint(intake, outages, 16 << 20, clock);
        WorkerExecutor workers = VERTX.createSharedWorkerExecutor("otlp");
        int port = VERTX.createHttpServer()
                .requestHandler(
                        request -> endpoint.handle(request, OtlpSignal.TRACES, workers, UnaryOperator.identity()))
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();
        CompletableFuture<HttpResponse<Void>> answer = CLIENT.sendAsync(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/v1/traces"))
                        .version(HttpClient.Version.HTTP_1_1)
                        .header("Content-Type", "application/x-protobuf")
                        .POST(HttpRequest.BodyPublishers.noBody())
                        .build(),
                HttpResponse.BodyHandlers.discarding());
        assertThat(asked.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
        return answer;
    }

    @Test
    void aRequestIsHeldThroughAShortLackOfRoomAndALostLeader() throws InterruptedException {
        failuresLeft.set(1);
        CompletableFuture<HttpResponse<Void>> answer = post();
        room = true;

        assertThat(answer.join().statusCode()).isEqualTo(200);
        assertThat(outages.all()).isEmpty();
    }

    @Test
    void aRequestIsRefusedBeforeItsExporterTimesOutAndItsMinuteIsMarked() throws InterruptedException {
        CompletableFuture<HttpResponse<Void>> answer = post();
        clock.advance(Duration.ofSeconds(8));

        assertThat(answer.join().statusCode()).isEqualTo(503);
        assertThat(outages.all()).containsExactly(new OutageHistory.Outage(OutageHistory.Kind.OTLP, NOW, NOW + 8_000));
        assertThat(outages.caveats("transaction", "otel", NOW, NOW + 60_000)).hasSize(1);
        assertThat(outages.caveats("transaction", "shop", NOW, NOW + 60_000)).isEmpty();
        assertThat(outages.caveats("cross", "shop", NOW, NOW + 60_000)).hasSize(1);
    }

    @Test
    void aServerThatIsStoppingRefusesAtOnceAndMarksNothing() throws InterruptedException {
        stopping = true;

        assertThat(post().join().statusCode()).isEqualTo(503);
        assertThat(outages.all()).isEmpty();
    }

    @Test
    void refusalsAreMarkedOnlyOnceTheyHaveRunOnForAsLongAsExportersRetry() {
        outages.sendsOtlp("otel", NOW);
        OtlpDelayDetector delays = new OtlpDelayDetector(outages);
        for (long second : new long[] {0, 1, 4, 20, 30, 31, 33}) {
            delays.add(NOW + second * 1_000, NOW + second * 1_000);
        }
        assertThat(outages.all()).isEmpty();

        delays.add(NOW + 37_000, NOW + 37_000);
        assertThat(outages.all())
                .containsExactly(new OutageHistory.Outage(OutageHistory.Kind.OTLP, NOW + 30_000, NOW + 37_000));
    }
}
