package io.catamount.server.internal.prometheus;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Api;
import io.catamount.testkit.engines.Program;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.util.List;

/** A real Prometheus on loopback. */
final class Prometheus extends Program {
    static final String EXECUTABLE = "PROMETHEUS";

    Prometheus(String configuration) throws IOException {
        Files.writeString(folder.resolve("prometheus.yml"), configuration);
        start();
    }

    @Override
    protected List<String> command() {
        return List.of(
                requireNonNull(System.getenv(EXECUTABLE)),
                "--config.file=prometheus.yml",
                "--storage.tsdb.path=data",
                "--web.listen-address=127.0.0.1:" + port);
    }

    @Override
    protected String readyLine() {
        return "Server is ready to receive web requests";
    }

    /** The whole answer, in which a failed remote read is a warning. */
    JsonNode ask(String path) {
        return new Api(port, "").get("/api/v1/" + path);
    }

    JsonNode instant(String promQl, long millis) {
        return result(ask("query?query=" + Api.escape(promQl) + "&time=" + seconds(millis)));
    }

    /** With a step of a minute. */
    JsonNode range(String promQl, long startMillis, long endMillis) {
        return result(ask("query_range?step=60&query=" + Api.escape(promQl) + "&start=" + seconds(startMillis) + "&end="
                + seconds(endMillis)));
    }

    static String seconds(long millis) {
        return BigDecimal.valueOf(millis, 3).toPlainString();
    }

    private static JsonNode result(JsonNode answer) {
        assertThat(answer.path("warnings")).isEmpty();
        return answer.at("/data/result");
    }
}
