package io.catamount.client.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.client.Catamount;
import io.catamount.client.LoopbackServer;
import io.catamount.client.ManualClient;
import io.catamount.client.Transaction;
import io.catamount.common.internal.profile.StackProfile;
import io.catamount.common.internal.profile.StackSample;
import io.catamount.common.message.MessageTree;
import io.catamount.common.time.ManualClock;
import io.catamount.testkit.Await;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CallProfilesTest {
    private final ManualClock clock = new ManualClock(1_800_000_000_000L);
    private final LoopbackServer server = new LoopbackServer();
    private final CountDownLatch released = new CountDownLatch(1);

    @AfterEach
    void stop() {
        released.countDown();
        server.close();
    }

    @Test
    void samplesFollowARequestIntoAWrappedExecutorAndNameItsSpans() {
        try (Catamount cat = ManualClient.start(server.client().clientSample(0), clock)) {
            try (Transaction request = cat.transaction("URL", "/pay")) {
                CompletableFuture<Void> priced =
                        CompletableFuture.runAsync(() -> price(cat), cat.wrap(task -> new Thread(task).start()));
                Await.until(() -> {
                    clock.advance(Duration.ofSeconds(1));
                    return !samplesInPrice().isEmpty();
                });
                released.countDown();
                priced.join();
            }
            cat.flush(LoopbackServer.PATIENCE);
        }

        MessageTree request = server.ledger.trees("URL").get(0);
        assertThat(samplesInPrice())
                .allSatisfy(sample ->
                        assertThat(sample.request.name + " " + sample.span.name).isEqualTo("/pay price"));
        assertThat(samplesInPrice().stream()
                        .mapToLong(sample -> sample.spanId)
                        .filter(id -> id != 0)
                        .distinct())
                .hasSize(1);
        assertThat(server.ledger.trees(StackProfile.TYPE))
                .filteredOn(tree -> tree.w3cIds() != null)
                .isNotEmpty()
                .allSatisfy(tree -> assertThat(tree.w3cIds().traceIdLow())
                        .isEqualTo(request.w3cIds().traceIdLow()));
    }

    @Test
    void theSamplerCanBeSwitchedOff() {
        try (Catamount cat = ManualClient.start(server.client().profile(false), clock)) {
            assertThat(ManualClient.reporterOf(cat).sampler).isNull();
        }
    }

    private void price(Catamount cat) {
        try (Transaction call = cat.transaction("Method", "price")) {
            released.await();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private List<StackSample> samplesInPrice() {
        return server.ledger.trees(StackProfile.TYPE).stream()
                .flatMap(tree -> StackProfile.of(tree.root()).samples.stream())
                .filter(sample ->
                        sample.stack.frames.stream().anyMatch(frame -> frame.contains("CountDownLatch.await")))
                .toList();
    }
}
