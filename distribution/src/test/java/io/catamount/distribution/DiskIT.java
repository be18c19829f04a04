package io.catamount.distribution;

import static io.catamount.testkit.Call.transaction;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Sender;
import io.catamount.testkit.Wire;
import io.catamount.testkit.load.Load;
import io.catamount.testkit.load.ShopTraffic;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(value = OS.LINUX, disabledReason = "needs /proc and prlimit")
class DiskIT extends PackagedProduct {
    private static final long CAP_BYTES = 50 << 20;

    @Test
    void atTheCapOrdinaryTracesGoWhileFailedOnesAndReportsStay() throws IOException {
        int trees = 50_000;
        ServerProcess server = start("--disk-cap", "50MB");
        Api api = server.api();
        Sender sender = new Sender("shop");
        // Both are amid others of their kind, so that no report links to them: a link would keep them too.
        long minute = now - now % 60_000;
        List<byte[]> oldest = new ArrayList<>();
        List<String> ids = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            oldest.add(sender.binary(
                    transaction("URL", "/pay", minute + i, 10 + i).status(i % 2 == 0 ? "0" : "Declined")));
            ids.add(sender.lastId());
        }
        String ordinary = ids.get(0);
        String failed = ids.get(3);
        Wire.send(server.port(), oldest);
        api.awaitSettled(oldest.size());
        assertOpensAsOneTree(api, ordinary);

        Random random = new Random(1);
        LongSummaryStatistics directoryBytes = new LongSummaryStatistics();
        send(server, trees, i -> {
            if (i % 100 == 0) {
                directoryBytes.accept(Folders.bytesUnder(data));
            }
            return sender.binary(transaction("URL", "/pay", minute + 10, 1_000).data(noise(random)));
        });
        api.awaitSettled(trees + oldest.size());

        assertThat(directoryBytes.getMax()).isLessThan(CAP_BYTES * 11 / 10);
        Await.until(() -> Folders.bytesUnder(data), bytes -> bytes <= CAP_BYTES);
        Api.Reply expired = api.trace(ordinary);
        assertThat(expired.status()).isEqualTo(404);
        assertThat(expired.json().path("reason").asText()).isEqualTo("expired");
        assertOpensAsOneTree(api, failed);
        assertOpensAsOneTree(api, sender.lastId());
        JsonNode report = report(api, "transaction", "shop");
        assertThat(total(report)).isEqualTo(trees + oldest.size());
        assertThat(Api.reasons(report)).isEmpty();
        Await.until(() -> deletedButOpen(server), List::isEmpty);
    }

    @Test
    void failingWritesHoldIntakeBackUntilTheyWorkAgain() throws IOException {
        ServerProcess server = start("--checkpoint-interval", "500ms");
        Api api = server.api();
        Load load = Load.start(server.port(), new ShopTraffic(1), 20_000, Long.MAX_VALUE);
        Await.until(() -> counted(api) >= 5_000);

        limitFileSize(server, "1024");
        JsonNode state = Await.until(
                api::state, now -> now.path("disk").path("failedWrites").asLong() >= 3);
        assertThat(state.path("problems").toString()).contains("cannot write to " + data);
        assertThat(api.call("/readyz").status()).isEqualTo(503);
        api.get("/healthz");
        assertThat(total(report(api, "transaction", ShopTraffic.DOMAINS.get(0))))
                .isPositive();

        limitFileSize(server, "unlimited");
        api.awaitReady();
        long sent = load.stop().join();
        assertShopTreesCountedOnce(api, sent);

        // The log must be whole too, and not only the memory.
        server.kill();
        assertShopTreesCountedOnce(start().api(), sent);
    }

    /** Sets only the soft limit, as raising a hard one again takes privileges. */
    private static void limitFileSize(ServerProcess server, String bytes) throws IOException {
        Installation.Outcome prlimit = Installation.run(new ProcessBuilder(
                "prlimit", "--pid", Long.toString(server.handle().pid()), "--fsize=" + bytes + ":"));
        assertThat(prlimit.status()).as(prlimit.err()).isZero();
    }

    private List<String> deletedButOpen(ServerProcess server) {
        List<String> targets = new ArrayList<>();
        for (File descriptor : new File("/proc/" + server.handle().pid() + "/fd").listFiles()) {
            try {
                targets.add(Files.readSymbolicLink(descriptor.toPath()).toString());
            } catch (IOException closedMeanwhile) {
                // Then it holds nothing.
            }
        }
        return targets.stream()
                .filter(target -> target.contains(data.getFileName().toString()) && target.endsWith("(deleted)"))
                .toList();
    }

    /** 4 KB that compress by a quarter at best. */
    private static String noise(Random random) {
        byte[] bytes = new byte[3_072];
        random.nextBytes(bytes);
        return Base64.getEncoder().encodeToString(bytes);
    }
}
