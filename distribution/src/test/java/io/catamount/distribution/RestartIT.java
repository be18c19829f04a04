package io.catamount.distribution;

import static io.catamount.testkit.Call.transaction;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Sender;
import io.catamount.testkit.load.Load;
import io.catamount.testkit.load.ShopTraffic;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class RestartIT extends PackagedProduct {
    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void whatWasCountedSurvivesKillsUnderLoadExactlyOnce() throws IOException {
        long seed = Long.getLong("catamount.seed", LONG ? now : 1);
        System.out.println("To repeat these kills: -Dcatamount.seed=" + seed);
        Random random = new Random(seed);
        ShopTraffic traffic = new ShopTraffic(seed);
        List<String> linkedIds = new ArrayList<>();
        long settled = 0;
        ServerProcess server = start();
        for (int round = 0; round < (LONG ? 60 : 2); round++) {
            Api before = server.api();
            Load load = Load.start(server.port(), traffic, LONG ? 40_000 : 10_000, Long.MAX_VALUE);
            long countToReach = settled + 1 + random.nextInt(LONG ? 20_000 : 5_000);
            Await.until(() -> counted(before) >= countToReach);
            String domain = ShopTraffic.DOMAINS.get(random.nextInt(ShopTraffic.DOMAINS.size()));
            JsonNode reportBefore = report(before, "transaction", domain);
            linkedIds.addAll(linksOf(reportBefore));
            // The count moves only when the log is forced; the sender's progress gives moments in between.
            long sendToReach = load.sent() + random.nextInt(8_000);
            Await.until(() -> load.sent() >= sendToReach);
            if (round % 10 == 1) {
                pause(server, before);
            }
            long countedBefore = counted(before);
            server.kill();
            Await.until(load.stop()::isDone);

            if (round % 4 == 1) {
                // A kill during recovery must do no harm either.
                launch("--checkpoint-interval", "100ms").kill();
            }
            // Two rounds in three are in a checkpoint for much of the time; the third leaves a long replay.
            server = start("--checkpoint-interval", round % 3 == 0 ? "1h" : "100ms");
            Api after = server.api();
            long countedAfter = after.awaitSettled(0).path("counted").asLong();
            assertThat(countedAfter).as("round %d", round).isBetween(countedBefore, settled + load.sent());
            assertShopTreesCountedOnce(after, countedAfter);
            JsonNode reportAfter = report(after, "transaction", domain);
            assertThat(total(reportAfter)).isGreaterThanOrEqualTo(total(reportBefore));
            assertThat(Api.reasons(reportAfter)).containsExactly("uncleanStop");
            linksOf(reportBefore).forEach(id -> assertOpensAsOneTree(after, id));
            settled = countedAfter;
        }
        assertThat(linkedIds).isNotEmpty();
        for (String id : linkedIds) {
            assertOpensAsOneTree(server.api(), id);
        }
    }

    /** As a frozen virtual machine does. Every report must go on counting afterwards. */
    private static void pause(ServerProcess server, Api api) throws IOException {
        long pid = server.handle().pid();
        new ProcessBuilder("sh", "-c", "kill -STOP " + pid + "; sleep 7; kill -CONT " + pid)
                .start()
                .onExit()
                .join();
        long received = api.state().at("/trees/received").asLong();
        Await.until(() -> counted(api) >= received);
    }

    @Test
    void sigtermRightAfterTheSenderClosesLosesNothing() throws IOException {
        ServerProcess server = start();
        Load.start(server.port(), new ShopTraffic(1), Load.UNLIMITED, 20_000)
                .done()
                .join();
        server.terminate();
        assertThat(server.output()).contains("All that was received is saved");

        Api api = start().api();
        assertThat(api.state().path("trees").path("received").asLong()).isEqualTo(20_000);
        assertShopTreesCountedOnce(api, 20_000);
        JsonNode report = report(api, "transaction", ShopTraffic.DOMAINS.get(0));
        assertThat(report.path("completeness").path("complete").asBoolean()).isTrue();
    }

    @Test
    void treesSentAfterAKillAddToThoseBeforeIt() throws IOException {
        Sender sender = new Sender("shop");
        List<String> ids = new ArrayList<>();
        ServerProcess first = start();
        sendOrders(first, sender, 1_000, ids);
        first.kill();

        ServerProcess second = start();
        sendOrders(second, sender, 500, ids);

        assertThat(total(report(second.api(), "transaction", "shop"))).isEqualTo(1_500);
        for (int i = 0; i < ids.size(); i += LONG ? 1 : 15) {
            assertOpensAsOneTree(second.api(), ids.get(i));
        }
    }

    private void sendOrders(ServerProcess server, Sender sender, int count, List<String> ids) throws IOException {
        send(server, count, i -> {
            byte[] frame = sender.binary(transaction("URL", "/order", now, 1_000 + i));
            ids.add(sender.lastId());
            return frame;
        });
        server.api().awaitSettled(ids.size());
    }

    private static List<String> linksOf(JsonNode report) {
        return List.of("recentTraceId", "slowestTraceId", "failedTraceId").stream()
                .flatMap(field -> report.findValues(field).stream())
                .filter(JsonNode::isTextual)
                .map(JsonNode::asText)
                .distinct()
                .toList();
    }
}
