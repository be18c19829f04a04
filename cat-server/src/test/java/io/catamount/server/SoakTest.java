package io.catamount.server;

import static io.catamount.server.TestServer.HOUR;
import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Days of traffic, queries, alerts and retention on a clock that the test moves, for half an hour with {@code --long}. What the
 * server holds must then be what it held once retention had set in.
 */
@Tag("slow")
class SoakTest {
    private static final boolean LONG = Boolean.getBoolean("catamount.long");
    private static final Duration STEP = Duration.ofMinutes(LONG ? 3 : 30);
    private static final int TREES_EACH_STEP = LONG ? 2_000 : 50;

    private record Holding(long heap, long direct, long handles, long threads, long disk) {}

    private final Random random = new Random(1);
    private final List<Sender> senders = IntStream.range(0, 20)
            .mapToObj(host -> new Sender("shop" + host % 4, "10.0.0." + host))
            .toList();
    private long sent;

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void heapDirectMemoryHandlesAndDiskStayLevel(@TempDir Path data) throws IOException {
        try (TestServer server = new TestServer(
                data, NOW + 8 * HOUR, "--trace-retention=1h", "--minute-retention=1h", "--report-retention=2h")) {
            Visitor.root(server)
                    .send(
                            "PUT",
                            "/api/v1/rules/failing",
                            "{\"name\":\"failing\",\"source\":\"requests\",\"conditions\":[{\"measure\":\"failures\",\"atLeast\":1}]}")
                    .expect(204);
            long start = System.nanoTime();
            runWhile(
                    server,
                    () -> LONG
                            ? System.nanoTime() - start < TimeUnit.MINUTES.toNanos(10)
                            : sent < 9L * TREES_EACH_STEP);
            Holding early = holding(server);
            runWhile(
                    server,
                    () -> LONG
                            ? System.nanoTime() - start < TimeUnit.MINUTES.toNanos(30)
                            : sent < 20L * TREES_EACH_STEP);
            Holding late = holding(server);
            System.out.println(sent + " trees in " + Duration.ofMillis(server.clock.millis() - NOW - 8 * HOUR) + ": "
                    + early + ", and then " + late);

            assertThat(server.api().state().at("/trees/counted").asLong()).isEqualTo(sent);
            assertThat(server.api().get("/api/v1/alert-history").findValuesAsText("rule"))
                    .contains("failing");
            assertThat(late.heap).isLessThan(early.heap + (48 << 20));
            assertThat(late.direct).isLessThanOrEqualTo(early.direct + (8 << 20));
            assertThat(late.handles).isLessThan(early.handles + 30);
            assertThat(late.threads).isLessThan(early.threads + 10);
            assertThat(late.disk).isLessThan(early.disk * 3 / 2 + (8 << 20));
        }
    }

    /** It goes on to the same minute of an hour, as what is held rises and falls with the hours. */
    private void runWhile(TestServer server, BooleanSupplier going) throws IOException {
        while (going.getAsBoolean() || server.clock.millis() % HOUR != NOW % HOUR) {
            long now = server.clock.millis();
            boolean incident = now / HOUR % 3 == 0;
            server.deliver(IntStream.range(0, TREES_EACH_STEP)
                    .mapToObj(tree -> request(now, incident))
                    .toList());
            sent += TREES_EACH_STEP;
            server.clock.advance(STEP);
            Await.until(() ->
                    server.api().get("/api/v1/alerts").path("judgedUntil").asLong() >= now + STEP.toMillis() - MINUTE);
            for (String query : List.of(
                    "reports/transaction?type=URL&step=minute&",
                    "reports/problem?",
                    "traces?failed=true&",
                    "live?",
                    "changes?")) {
                server.api().get("/api/v1/" + query + "domain=shop" + random.nextInt(4));
            }
            assertThat(server.api().trace(senders.get(0).lastId()).status()).isEqualTo(200);
        }
    }

    /** Some names are new each hour, as they are after deployments. */
    private byte[] request(long now, boolean incident) {
        long at = now + random.nextLong(LONG ? STEP.toMillis() : 1);
        String name = "/page" + (char) ('a' + random.nextInt(20))
                + (random.nextInt(10) == 0 ? "-v" + Long.toString(now / HOUR, 36) : "");
        Call call = Call.transaction("URL", name, at, random.nextInt(1, 90_000))
                .with(Call.transaction("SQL", "orders.find", at, 500));
        return senders.get(random.nextInt(LONG ? senders.size() : 1))
                .binary(
                        incident && random.nextBoolean()
                                ? call.status("500")
                                        .with(Call.event("Error", "Timeout", at).status("ERROR"))
                                : call);
    }

    private static Holding holding(TestServer server) {
        System.gc();
        JsonNode disk = server.api().state().path("disk");
        return new Holding(
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
                ManagementFactory.getPlatformMXBeans(java.lang.management.BufferPoolMXBean.class).stream()
                                .mapToLong(java.lang.management.BufferPoolMXBean::getMemoryUsed)
                                .sum()
                        + Math.max(0, io.netty.util.internal.PlatformDependent.usedDirectMemory()),
                ((com.sun.management.UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
                        .getOpenFileDescriptorCount(),
                ManagementFactory.getThreadMXBean().getThreadCount(),
                disk.path("traceBytes").asLong() + disk.path("reportBytes").asLong());
    }
}
