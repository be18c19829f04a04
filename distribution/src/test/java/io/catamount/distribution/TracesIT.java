package io.catamount.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.client.Catamount;
import io.catamount.client.Transaction;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the real client sends across services and in parts comes back as one trace. */
class TracesIT extends PackagedProduct {
    private static final Duration FLUSH = Duration.ofMinutes(1);

    @ParameterizedTest(name = "passing on the headers {0}")
    @ValueSource(strings = {".*", "trace.*", "_cat.*"})
    void aCallIsStitchedByEitherKindOfHeader(String passedOn) throws IOException {
        ServerProcess server = start();
        try (Catamount shop = Catamount.start("shop", "127.0.0.1:" + server.port());
                Catamount stock = Catamount.start("stock", "127.0.0.1:" + server.port())) {
            Map<String, String> headers = new HashMap<>();
            Transaction pay = shop.transaction("URL", "/pay");
            Transaction call = shop.transaction("Call", "reserve");
            call.context().inject(headers::put);
            Transaction serve =
                    stock.entry("Service", "reserve", name -> name.matches(passedOn) ? headers.get(name) : null);
            serve.data("items", 3).fail(new IllegalStateException("sold out")).close();
            call.close();
            pay.close();
            assertThat(stock.flush(FLUSH) && shop.flush(FLUSH)).isTrue();

            Api api = server.api();
            JsonNode trace = api.trace(serve.traceId()).json();
            assertThat(trace.path("trees").findValuesAsText("domain")).containsExactly("stock", "shop");
            assertThat(trace.at("/trees/0/parent").toString())
                    .isEqualTo("{\"tree\":1,\"span\":2,\"relation\":\"call\"}");
            assertThat(trace.path("missing")).isEmpty();
            assertThat(trace.path("criticalPath").findValuesAsText("type")).containsExactly("URL", "Call", "Service");
            assertThat(api.trace(headers.get("traceparent").split("-", -1)[1])
                            .json()
                            .path("trees")
                            .findValuesAsText("id"))
                    .containsExactly(pay.traceId(), serve.traceId());
        }
    }

    @Test
    void bothEndsThatNameTheirPeerMeetInOneRowOfTheCrossReport() throws IOException {
        ServerProcess server = start();
        try (Catamount shop = Catamount.start("shop", "127.0.0.1:" + server.port());
                Catamount stock = Catamount.start("stock", "127.0.0.1:" + server.port())) {
            shop.transaction("Call", "reserve").peer("stock").close();
            stock.entry("Service", "reserve", name -> null).peer("shop").close();
            assertThat(stock.flush(FLUSH) && shop.flush(FLUSH)).isTrue();
        }

        Await.until(() -> {
            JsonNode row = server.api().get("/api/v1/reports/cross?domain=shop").at("/rows/0");
            return row.at("/client/count").asInt() == 1
                    && row.at("/server/count").asInt() == 1;
        });
    }

    @Test
    void aLongJobIsShownWhileItRunsAndWholeOnceItEnds() throws IOException {
        int rows = 25_000;
        ServerProcess server = start();
        try (Catamount cat = Catamount.start("shop", "127.0.0.1:" + server.port())) {
            Transaction job = cat.transaction("Job", "import");
            IntStream.range(0, rows)
                    .forEach(row -> cat.transaction("SQL", "insert").close());
            assertThat(cat.flush(FLUSH)).isTrue();
            JsonNode running = server.api().trace(job.traceId()).json();
            job.close();
            assertThat(cat.flush(FLUSH)).isTrue();
            JsonNode ended = server.api().trace(job.traceId()).json();
            JsonNode rest = server.api().get("/api/v1/traces/" + job.traceId() + "?skip=" + ended.path("nextSkip"));

            assertThat(running.path("missing").findValuesAsText("id")).containsExactly(job.traceId());
            assertThat(ended.path("missing")).isEmpty();
            assertThat(ended.at("/trees/0/spans/0/type").asText()).isEqualTo("Job");
            assertThat(ended.findValuesAsText("relation"))
                    .hasSize(ended.path("trees").size() - 1)
                    .containsOnly("part");
            assertThat(ended.at("/trees/0/spans/0/selfMs").asDouble())
                    .isLessThan(ended.at("/trees/0/spans/0/durationMs").asDouble());
            assertThat(Stream.of(ended, rest)
                            .flatMap(page -> page.path("trees").findValuesAsText("type").stream())
                            .filter("SQL"::equals)
                            .count())
                    .isEqualTo(rows);
            assertThat(rest.path("nextSkip").isNull()).isTrue();
        }
    }
}
