package io.catamount.server;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.consumer.store.Store;
import io.catamount.store.internal.location.StoreLocation;
import io.catamount.testkit.Await;
import io.catamount.testkit.engines.SharedEngines;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Servers in this JVM on one topic and one store, each with a clock of its own. */
public final class TestCluster implements AutoCloseable {
    public static final int PARTITIONS = 4;

    public final List<TestServer> servers = new ArrayList<>();
    public final List<String> flags = new ArrayList<>();
    public final String topic = SharedEngines.newTopic();
    public long nowMillis = TestServer.NOW;

    private final Path folder;

    public TestCluster(Path folder, String store, String... more) throws IOException {
        this.folder = folder;
        flags.addAll(SharedEngines.store(store).newFlags());
        flags.addAll(List.of(
                "--kafka=" + SharedEngines.kafka().address(),
                "--kafka-topic=" + topic,
                "--kafka-partitions=" + PARTITIONS,
                "--drain-time=0s"));
        flags.addAll(List.of(more));
    }

    public String[] flagsOf(int node) {
        return Stream.concat(flags.stream(), Stream.of("--server-node=" + node)).toArray(String[]::new);
    }

    /** The store that the servers share. */
    public Store openStore() throws IOException {
        return StoreLocation.of(flags.get(1).substring("--store-url=".length()), folder)
                .open();
    }

    public TestServer add(int node) {
        TestServer server = new TestServer(folder.resolve("server " + node), nowMillis, flagsOf(node));
        servers.add(server);
        awaitBalance();
        return server;
    }

    public void stop(TestServer server) {
        server.close();
        servers.remove(server);
        awaitBalance();
    }

    public TestServer leader() {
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

    public TestServer follower() {
        TestServer leader = leader();
        return servers.stream().filter(server -> server != leader).findFirst().orElseThrow();
    }

    /** Until every server sees all of them counting, and knows the way to the leader. */
    public void awaitBalance() {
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

    public void advance(Duration time) {
        nowMillis += time.toMillis();
        servers.forEach(server -> server.clock.advance(time));
    }

    @Override
    public void close() {
        servers.parallelStream().forEach(TestServer::close);
    }
}
