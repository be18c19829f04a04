package io.catamount.distribution;

import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.engines.Kafka;
import io.catamount.testkit.engines.Program;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the tests of a cluster of packaged servers share. */
abstract class PackagedCluster extends PackagedProduct {
    final Map<Integer, ServerProcess> running = new ConcurrentSkipListMap<>();

    /** Those that all servers get. */
    final List<String> flags = new ArrayList<>();

    /** For the servers that must come back where their clients expect them. */
    final Map<Integer, Integer> clientPorts = new HashMap<>();

    /** With the shortest session that a broker allows, so that a dead server is soon replaced. */
    void useKafka(Kafka kafka, Path folder) throws IOException {
        Path config = Files.writeString(folder.resolve("kafka.properties"), "session.timeout.ms=6000\n");
        flags.addAll(List.of("--kafka=" + kafka.address(), "--kafka-config=" + config, "--drain-time=1s"));
    }

    /** Until the others have its partitions. */
    void pauseAServer(Random random) {
        int pausedNode =
                random.nextBoolean() ? leader() : List.copyOf(running.keySet()).get(random.nextInt(running.size()));
        ServerProcess paused = running.remove(pausedNode);
        Program.signal(paused.handle(), "STOP");
        awaitBalance();
        Program.signal(paused.handle(), "CONT");
        running.put(pausedNode, paused);
        awaitBalance();
    }

    void join(Path folder, int... nodes) throws IOException {
        Map<Integer, CompletableFuture<ServerProcess>> starting = new TreeMap<>();
        for (int node : nodes) {
            String[] own = Stream.concat(
                            flags.stream(),
                            Stream.of("--server-node=" + node, "--port=" + clientPorts.getOrDefault(node, 0)))
                    .toArray(String[]::new);
            starting.put(
                    node,
                    CompletableFuture.supplyAsync(
                            () -> {
                                try {
                                    return startIn(folder.resolve("server " + node), "256m", own);
                                } catch (IOException e) {
                                    throw new UncheckedIOException(e);
                                }
                            },
                            task -> new Thread(task).start()));
        }
        starting.forEach((node, server) -> running.put(node, server.join()));
        awaitBalance();
    }

    Api anyApi() {
        return running.values().iterator().next().api();
    }

    int leader() {
        return anyApi().state()
                .at("/cluster/servers")
                .valueStream()
                .filter(server -> server.path("leader").asBoolean())
                .findFirst()
                .orElseThrow()
                .path("node")
                .asInt();
    }

    /** Until each of those that run sees all of them counting, and nothing wrong. */
    void awaitBalance() {
        for (ServerProcess server : running.values()) {
            Await.until(
                    server.api()::state,
                    state -> state.path("problems").isEmpty()
                            && state.at("/cluster/servers")
                                    .valueStream()
                                    .filter(one -> !one.path("partitions").isEmpty())
                                    .map(one -> one.path("node").asInt())
                                    .toList()
                                    .equals(List.copyOf(running.keySet())));
            Await.until(() -> server.api().call("/api/v1/alerts"), reply -> reply.status() == 200);
        }
    }

    List<Integer> httpPorts() {
        return running.values().stream().map(ServerProcess::httpPort).toList();
    }

    /** A row is these fields with spaces between. It waits, as joins are not among the pending trees. */
    void awaitRows(Api api, String analyzer, String domain, String fields, String... sorted) {
        Await.until(
                () -> report(api, analyzer, domain)
                        .path("rows")
                        .valueStream()
                        .map(row -> Stream.of(fields.split(" "))
                                .map(field -> row.at("/" + field).asText())
                                .collect(Collectors.joining(" ")))
                        .sorted()
                        .toList(),
                List.of(sorted)::equals);
    }
}
