package io.catamount.server;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Await;
import io.catamount.testkit.engines.SharedEngines;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Servers in this JVM on one topic and one store, each with a clock of its own. */
final class TestCluster implements AutoCloseable {
    static final int PARTITIONS = 4;

    final List<TestServer> servers = new ArrayList<>();
    final List<String> flags = new ArrayList<>();
    final String topic = SharedEngines.newTopic();
    long nowMillis = TestServer.NOW;

    private final Path folder;

    TestCluster(Path folder, String store, String... more) throws IOException {
        this.folder = folder;
        flags.addAll(SharedEngines.store(store).newFlags());
        flags.addAll(List.of(
                "--kafka=" + SharedEngines.kafka().address(),
                "--kafka-topic=" + topic,
                "--kafka-partitions=" + PARTITIONS,
                "--drain-time=0s"));
        flags.addAll(List.of(more));
    }

    String[] flagsOf(int node) {
        return Stream.concat(flags.stream(), Stream.of("--server-node=" + node)).toArray(String[]::new);
    }

    TestServer add(int node) {
        TestServer server = new TestServer(folder.resolve("server " + node), nowMillis, flagsOf(node));
        servers.add(server);
        awaitBalance();
        return server;
    }

    void stop(TestServer server) {
        server.close();
        servers.remove(server);
        awaitBalance();
    }

    TestServer leader() {
        return servers.stream()
                .filter(server -> {
                    JsonNode cluster = server.api().state().path("cluster");
                    return cluster.path("servers")
                            .valueStream()
                            .anyMatch(one -> one.path("leader").asBoolean()
                                    && one.path("node").equals(cluster.path("node")));
                })
                .findFirst()
                .orElseThrow();
    }

    TestServer follower() {
        TestServer leader = leader();
        return servers.stream().filter(server -> server != leader).findFirst().orElseThrow();
    }

    /** Until every server sees all of them counting, and knows the way to the leader. */
    void awaitBalance() {
        for (TestServer server : servers) {
            Await.until(
                    server.api()::state,
                    state -> state.path("problems").isEmpty()
                            && state.at("/cluster/servers").size() == servers.size()
                            && state.at("/cluster/servers")
                                    .valueStream()
                                    .noneMatch(one -> one.path("partitions").isEmpty()));
            Await.until(() -> server.api().call("/api/v1/alerts"), reply -> reply.status() == 200);
        }
    }

    void advance(Duration time) {
        nowMillis += time.toMillis();
        servers.forEach(server -> server.clock.advance(time));
    }

    @Override
    public void close() {
        servers.parallelStream().forEach(TestServer::close);
    }
}
