package io.catamount.catctl;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.common.time.ManualClock;
import io.catamount.server.Server;
import io.catamount.testkit.Api;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A server with a clock of its own, and {@code catctl import-cat} against it. */
final class ImportRig implements AutoCloseable {
    private static final String TOKEN = "test-token";

    final Api api;
    final Server server;

    record Outcome(int status, String out, String err) {}

    ImportRig(Path data, Instant now) {
        server = new Server(
                List.of("--data-dir=" + data, "--port=0", "--http-port=0"),
                Map.of("CAT_ADMIN_TOKEN", TOKEN),
                new ManualClock(now.toEpochMilli()));
        server.start();
        api = new Api(server.httpPort(), TOKEN);
        api.awaitReady();
    }

    Outcome run(Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Catctl.run(
                Map.of("CAT_ADMIN_TOKEN", TOKEN, "CAT_URL", "http://127.0.0.1:" + server.httpPort()),
                new PrintWriter(out),
                new PrintWriter(err),
                Stream.concat(Stream.of("import-cat"), Stream.of(arguments).map(String::valueOf))
                        .toArray(String[]::new));
        return new Outcome(status, out.toString(), err.toString());
    }

    /** What a run that must succeed prints. */
    String succeed(Object... arguments) {
        Outcome outcome = run(arguments);
        assertThat(outcome.status).as(outcome.toString()).isZero();
        return outcome.out;
    }

    JsonNode hour(String report, String domain, Instant start, String... parameters) {
        return api.report(
                report, domain, start.toEpochMilli(), start.plusSeconds(3_600).toEpochMilli(), parameters);
    }

    static Map<String, Long> countsBy(String dimension, JsonNode report) {
        return report.path("rows")
                .valueStream()
                .collect(Collectors.toMap(
                        row -> row.path(dimension).asText(),
                        row -> row.path("count").asLong(),
                        Long::sum));
    }

    @Override
    public void close() {
        server.close();
    }
}
