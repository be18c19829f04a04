package io.catamount.distribution.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.catamount.testkit.load.ShopTraffic.Shape;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Runs a single-file Java program with the arguments {@code port= rate= secs= count= conns= domains= hosts= prefix=}. Its last line must be
 * like {@code {"sent":9,"first":{"domain":"a","p50":1.5,"p95":2,"p99":2,"p999":2,"p9999":2}}}.
 */
record ExternalGenerator(Path source, Shape shape) implements Generator {
    @Override
    public Sent send(int port, long treesPerSecond, int seconds, long maxTrees) throws IOException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        source.toString(),
                        "port=" + port,
                        "rate=" + treesPerSecond,
                        "secs=" + seconds,
                        "count=" + maxTrees,
                        "conns=" + shape.connections(),
                        "domains=" + shape.domains(),
                        "hosts=" + shape.hostsEach(),
                        "prefix=shop-")
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(source + " failed: " + output);
        }
        JsonNode summary = new ObjectMapper().readTree(output.substring(output.lastIndexOf('\n') + 1));
        JsonNode first = summary.required("first");
        return new Sent(
                summary.required("sent").asLong(),
                first.required("domain").asText(),
                PERCENTILES.stream()
                        .collect(
                                toMap(name -> name, name -> first.required(name).asDouble())));
    }
}
