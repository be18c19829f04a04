package io.catamount.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.distribution.SpringService.WayIn;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One service with the starter, and beside it the same with OpenTelemetry's agent and the tarball's extension. */
@Tag("slow")
class ProfilesIT extends PackagedProduct {
    private static final String SLOW = "io.catamount.examples.services.Slow.";
    private static final Map<String, Double> SHARES =
            Map.of("burn running", 0.2, "sleep waiting", 0.3, "waitForLock blocked", 0.5);

    private final Map<String, SpringService> services = new TreeMap<>();
    private Api api;

    @AfterEach
    void killServices() {
        services.values().forEach(service -> {
            service.kill();
            System.out.print(service.output());
        });
    }

    @Test
    void eachMethodGetsItsShareTheAlertNamesTheWorstAndADeadlockShows(@TempDir Path folder) throws IOException {
        ServerProcess server = start();
        api = server.api();
        assertThat(api.call("POST", "/api/v1/alerting", """
    {"yaml": "rules: [{name: slow, source: transaction, domain: slow, where: {type: URL, name: /report}, conditions: [{measure: mean, atLeast: 1000, minutes: 10, over: whole, minCount: 3}]}]"}""").status()).isEqualTo(200);
        services.put(
                "agent",
                new SpringService(
                        "Slow",
                        WayIn.AGENT,
                        server,
                        Files.createDirectory(folder.resolve("agent")),
                        "-Dotel.resource.attributes=deployment.environment.name=agent",
                        "-Dotel.javaagent.extensions=" + extension()));
        services.put("starter", new SpringService("Slow", WayIn.STARTER, server, folder, "-Dcat.environment=starter"));
        services.values().forEach(service -> assertThat(service.get("/unknown")).isEqualTo(404));

        // On a busy machine the sampler slows down, and needs more requests.
        for (int round = 0; round < 4 || !services.keySet().stream().allMatch(this::hasTheShares); round++) {
            assertThat(round).as("%s %s", shares("agent"), shares("starter")).isLessThan(30);
            services.values()
                    .forEach(service -> assertThat(service.get("/report")).isEqualTo(200));
        }

        services.forEach((way, service) -> {
            String id = api.get("/api/v1/traces?domain=slow&name=/report&environment=" + way)
                    .at("/traces/0/id")
                    .asText();
            Await.until(
                    () -> api.get("/api/v1/traces/" + id + "/profile")
                            .path("methods")
                            .findValuesAsText("name"),
                    names -> names.stream().anyMatch(name -> name.startsWith(SLOW)));
            Thread stuck = new Thread(
                    () -> assertThatThrownBy(() -> service.get("/deadlock")).isNotNull());
            stuck.setDaemon(true);
            stuck.start();
        });
        for (String way : services.keySet()) {
            JsonNode hanging = Await.until(
                    () -> api.get("/api/v1/hanging?environment=" + way).at("/requests/0"), JsonNode::isObject);
            assertThat(Stream.of("name", "state", "owner")
                            .map(key -> hanging.path(key).asText()))
                    .containsExactly("/deadlock", "blocked", "auditor");
            JsonNode problem = Await.until(
                    () -> report(api, "problem", "slow", "environment", way, "kind", "error", "name", "Deadlock")
                            .at("/rows/0"),
                    JsonNode::isObject);
            assertThat(api.trace(problem.findValue("recentTraceId").asText()).body())
                    .contains(SLOW + "waitForLock", SLOW + "writeJournal");
        }

        JsonNode alerts = Await.until(() -> api.get("/api/v1/alerts").path("alerts"), found -> found.size() == 2);
        assertThat(alerts)
                .allSatisfy(alert -> assertThat(alert.path("findings").toString())
                        .contains(SLOW + "waitForLock", "that auditor holds"));
    }

    private static Path extension() throws IOException {
        try (Stream<Path> jars = Files.list(installation.home().resolve("integrations"))) {
            return jars.filter(jar -> jar.getFileName().toString().startsWith("cat-opentelemetry"))
                    .findFirst()
                    .orElseThrow();
        }
    }

    private boolean hasTheShares(String way) {
        Map<String, Double> found = shares(way);
        return SHARES.entrySet().stream()
                .allMatch(share -> Math.abs(found.getOrDefault(share.getKey(), 0.0) - share.getValue()) < 0.1);
    }

    private Map<String, Double> shares(String way) {
        return api.get("/api/v1/profiles?domain=slow&name=/report&environment=" + way)
                .path("methods")
                .valueStream()
                .collect(Collectors.toMap(
                        one -> one.path("name").asText().replace(SLOW, "") + " "
                                + one.path("state").asText(),
                        one -> one.path("share").asDouble()));
    }
}
