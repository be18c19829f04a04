package io.catamount.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.engines.Kafka;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** OpenTelemetry's real agent, in two services with real Kafka between them, in two environments at once. */
class AgentEnvironmentsIT extends PackagedProduct {
    private static final Map<String, Integer> ORDERS = Map.of("production", 12, "staging", 5);

    private final List<Process> processes = new ArrayList<>();

    @TempDir
    Path folder;

    @AfterEach
    void killServices() {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
    }

    @Test
    void eachEnvironmentHasItsOwnExactNumbersTracesAndAlerts() throws Exception {
        ServerProcess server = start();
        Api api = server.api();
        assertThat(api.call("POST", "/api/v1/alerting", """
 {"yaml": "rules: [{name: failing, source: requests, domain: shop, conditions: [{measure: failureRate, atLeast: 0.2, minutes: 10, over: whole}]}]"}""").status()).isEqualTo(200);
        try (Kafka kafka = new Kafka();
                Admin admin = Admin.create(Map.<String, Object>of("bootstrap.servers", kafka.address()))) {
            admin.createTopics(ORDERS.keySet().stream()
                            .map(environment -> new NewTopic("paid-" + environment, 1, (short) 1))
                            .toList())
                    .all()
                    .get();
            // Staging goes first, so that its minute can end while the rest runs.
            for (String environment : List.of("staging", "production")) {
                Process shop = run("shop", environment, server, kafka.address(), "paid-" + environment);
                Process mail = run(
                        "mail",
                        environment,
                        server,
                        kafka.address(),
                        "paid-" + environment,
                        ORDERS.get(environment).toString());
                placeOrders(environment);
                shop.destroy();
                Await.until(() -> !shop.isAlive() && !mail.isAlive());
            }
        }

        ORDERS.forEach((environment, orders) -> {
            String topic = "paid-" + environment;
            assertRows(
                    api,
                    "top",
                    environment,
                    "domain count failures",
                    "mail " + orders + " 0",
                    "shop " + orders + " " + (environment.equals("staging") ? orders : 0));
            assertRows(
                    api,
                    "dependency",
                    environment,
                    "caller callee count queueWait/count",
                    topic + " mail " + orders + " " + orders,
                    "shop " + topic + " " + orders + " ");
        });
        // In production the consumer continues the producer's trace.
        JsonNode continued = api.trace(api.get("/api/v1/traces?domain=mail&type=MQ")
                        .at("/traces/0/id")
                        .asText())
                .json();
        assertThat(continued
                        .path("trees")
                        .valueStream()
                        .map(tree -> tree.path("domain").asText() + " "
                                + tree.path("environment").asText() + " "
                                + tree.path("parent").isObject()))
                .contains("shop production false", "mail production true");
        assertThat(continued.path("missingCount").asInt()).isZero();
        // In staging it begins a trace for each poll, and links to the producer's.
        String consumed = api.get("/api/v1/traces?domain=mail&environment=staging&type=MQ")
                .at("/traces/0/id")
                .asText();
        String produced =
                api.trace(consumed).json().findValue("links").at("/0/traceId").asText();
        assertThat(api.trace(produced).json().findValue("linkedFrom").findValuesAsText("traceId"))
                .contains(consumed);

        JsonNode alerts = Await.until(() -> api.get("/api/v1/alerts").path("alerts"), found -> !found.isEmpty());
        assertThat(alerts.valueStream()
                        .map(alert -> alert.path("domain").asText() + " "
                                + alert.path("environment").asText()))
                .containsExactly("shop staging");
        assertThat(api.state().at("/trees/refused").asLong()).isZero();
    }

    private Process run(String service, String environment, ServerProcess server, String... arguments)
            throws IOException {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> entry.matches(".*(test-classes|kafka-clients.*|slf4j-api.*)"))
                .collect(Collectors.joining(File.pathSeparator));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx128m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xverify:none",
                "-javaagent:" + System.getProperty("catamount.otelAgent"),
                "-Dotel.service.name=" + service,
                "-Dotel.resource.attributes="
                        + (environment.equals("staging") ? "deployment.environment=" : "deployment.environment.name=")
                        + environment,
                "-Dotel.instrumentation.messaging.experimental.receive-telemetry.enabled="
                        + environment.equals("staging"),
                "-Dotel.exporter.otlp.endpoint=http://127.0.0.1:" + server.httpPort(),
                "-cp",
                classPath,
                KafkaService.class.getName()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(service + environment).toFile());
        builder.environment().keySet().removeIf(variable -> variable.matches("OTEL.*|.*JAVA.*_OPTIONS"));
        processes.add(builder.start());
        return processes.get(processes.size() - 1);
    }

    private void placeOrders(String environment) throws IOException, InterruptedException {
        Pattern listening = Pattern.compile("port (\\d+)\\R");
        String output = Await.until(
                () -> contentOf(folder.resolve("shop" + environment).toFile(), UTF_8),
                text -> listening.matcher(text).find());
        URI pay = URI.create("http://127.0.0.1:"
                + listening.matcher(output).results().findFirst().orElseThrow().group(1) + "/pay?"
                + (environment.equals("staging") ? 500 : 200));
        HttpClient client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        for (int order = 0; order < ORDERS.get(environment); order++) {
            client.send(HttpRequest.newBuilder(pay).build(), HttpResponse.BodyHandlers.discarding());
        }
    }

    private static void assertRows(Api api, String report, String environment, String fields, String... expected) {
        Await.until(
                () -> api.get("/api/v1/reports/" + report + "?environment=" + environment)
                        .path("rows")
                        .valueStream()
                        .map(row -> Stream.of(fields.split(" "))
                                .map(field -> row.at("/" + field).asText())
                                .collect(Collectors.joining(" ")))
                        .sorted()
                        .toList(),
                List.of(expected)::equals);
    }
}
