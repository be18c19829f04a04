package io.catamount.alerting.internal.notification;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.alerting.internal.rule.RuleRepository;
import io.catamount.alerting.internal.sender.ConsoleUrl;
import io.catamount.alerting.internal.sender.SecretKeys;
import io.catamount.alerting.internal.sender.SenderConfig;
import io.catamount.alerting.internal.sender.SenderRegistry;
import io.catamount.common.time.ManualClock;
import io.catamount.consumer.store.MemoryStore;
import io.catamount.consumer.store.Store;
import io.catamount.testkit.receivers.StandIn;
import io.catamount.testkit.receivers.Vendor;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class StoreOutageAlertTest {
    private final ManualClock clock = new ManualClock(1_700_000_000_000L);
    private final Store store = new MemoryStore();
    private final SilenceRepository silences = new SilenceRepository(store, clock);
    private final StandIn chat = new StandIn(Vendor.SLACK, clock::millis);
    private final SenderRegistry senders = new SenderRegistry(
            store, List.of(), new ConsoleUrl(store, "", true), new SecretKeys(List.of("key")), clock);
    private String problem;
    private final StoreOutageAlert alarm = new StoreOutageAlert(
            () -> problem,
            new RuleRepository(store, RuleRepository.defaults()),
            silences,
            senders,
            "http://monitor/",
            clock);

    StoreOutageAlertTest() throws IOException {
        senders.save(new SenderConfig("chat", chat.type(), chat.settings()));
    }

    @AfterEach
    void close() {
        senders.close();
        chat.close();
    }

    @Test
    void aShortOutageIsSilentAndALongOneIsToldOnceWithItsRecovery() {
        pass("read-only", 50);
        pass(null, 120);
        assertThat(chat.requests()).isEmpty();

        pass("read-only", 300);
        pass(null, 20);
        pass("read-only", 300);
        assertThat(chat.accepted())
                .singleElement()
                .satisfies(request ->
                        assertThat(request.body()).contains("Critical: Catamount is in trouble", "read-only"));

        pass(null, 300);
        assertThat(chat.accepted()).hasSize(2);
        assertThat(chat.accepted().get(1).body()).contains("Recovered: Catamount is in trouble");
    }

    @Test
    void itWaitsForASilenceToEndAndForAReceiverToComeBack() {
        silences.add(new Silence("1", "*", "*", Map.of(), clock.millis(), clock.millis() + 200_000, "", "ana"));
        pass("full", 190);
        assertThat(chat.requests()).isEmpty();

        chat.answerErrors();
        pass("full", 120);
        assertThat(chat.requests()).isNotEmpty();
        chat.recover();
        pass("full", 300);
        assertThat(chat.accepted()).hasSize(1);
    }

    private void pass(String storeProblem, int seconds) {
        problem = storeProblem;
        for (int second = 0; second < seconds; second++) {
            alarm.tick();
            clock.advance(Duration.ofSeconds(1));
        }
    }
}
