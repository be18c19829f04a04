package io.catamount.server.internal.live;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.server.internal.web.ProblemException;
import io.catamount.testkit.Await;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class EventStreamsTest {
    private final Vertx vertx = Vertx.vertx();
    private final List<Socket> readers = new ArrayList<>();
    private int port;

    @AfterEach
    void stop() throws IOException {
        for (Socket reader : readers) {
            reader.close();
        }
        vertx.close().await();
    }

    @Test
    void readersPastTheLimitAreTurnedAwayUntilOneLeaves() throws IOException {
        serve(Duration.ofHours(1), reader -> new Text(""));
        for (int i = 0; i < EventStreams.MAX_STREAMS; i++) {
            assertThat(subscribe()).isEqualTo("HTTP/1.1 200");
        }
        assertThat(subscribe()).isEqualTo("HTTP/1.1 503");

        readers.get(0).close();

        Await.until(this::subscribe, "HTTP/1.1 200"::equals);
    }

    @Test
    void aSlowReaderIsGivenNoMoreUntilItReadsAndDelaysNoOther() throws IOException {
        List<AtomicInteger> events = List.of(new AtomicInteger(), new AtomicInteger());
        String megabyte = "x".repeat(1 << 20);
        serve(Duration.ofMillis(2), reader -> {
            events.get(reader).incrementAndGet();
            return new Text(reader == 0 ? megabyte : "");
        });
        subscribe();
        subscribe();

        Await.until(() -> events.get(1).get() >= 200);

        // The system's buffers took a few.
        assertThat(events.get(0).get()).isLessThan(40);
        readers.get(0).getInputStream().skipNBytes(40L << 20);
        assertThat(events.get(0).get()).isGreaterThanOrEqualTo(40);
    }

    private record Text(String text) {}

    private void serve(Duration period, IntFunction<Text> answerByReader) {
        AtomicInteger opened = new AtomicInteger();
        EventStreams streams = new EventStreams(period);
        Router router = Router.router(vertx);
        router.get("/").handler(call -> {
            int reader = opened.getAndIncrement();
            streams.open(call, () -> true, () -> answerByReader.apply(reader));
        });
        router.errorHandler(500, call -> ((ProblemException) call.failure()).send(call.response()));
        port = vertx.createHttpServer()
                .requestHandler(router)
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();
    }

    private String subscribe() {
        try {
            Socket reader = new Socket(InetAddress.getLoopbackAddress(), port);
            readers.add(reader);
            reader.setSoTimeout(60_000);
            reader.getOutputStream().write("GET / HTTP/1.1\r\nHost: test\r\n\r\n".getBytes(ISO_8859_1));
            return new String(reader.getInputStream().readNBytes(12), ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
