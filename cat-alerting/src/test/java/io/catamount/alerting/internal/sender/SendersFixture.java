package io.catamount.alerting.internal.sender;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.time.ManualClock;
import io.catamount.consumer.store.MemoryStore;
import io.catamount.consumer.store.Store;
import io.catamount.server.alert.Alert;
import io.catamount.server.alert.Notification;
import io.catamount.server.dispatch.Delivery;
import io.catamount.server.dispatch.DispatcherException;
import io.catamount.testkit.Await;
import io.catamount.testkit.receivers.StandIn;
import io.catamount.testkit.receivers.Vendor;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Senders over a store in memory, with a clock that the test owns. */
public abstract class SendersFixture {
    protected static final String CHART = "http://cat.example/#/transactions?domain=shop&type=URL";
    protected static final String PAGE = "http://cat.example/#/alert?id=";
    protected static final String TRACE = "http://cat.example/#/trace/shop-1";

    protected final ManualClock clock = new ManualClock(startMillis());
    protected final Deque<AutoCloseable> toClose = new ArrayDeque<>();

    @TempDir
    protected Path folder;

    protected final Store store = new MemoryStore();
    protected SenderRegistry senders;

    protected long startMillis() {
        return 1_700_000_000_000L;
    }

    @BeforeEach
    protected void open() throws IOException {
        open(Duration.ofMinutes(2));
    }

    /** Opens the senders over the store as it is. Any earlier ones must have been closed. */
    protected void open(Duration httpTimeout) throws IOException {
        senders = new SenderRegistry(
                store, List.of(), new ConsoleUrl(store, "", true), new SecretKeys(List.of("key")), httpTimeout, clock);
    }

    @AfterEach
    void close() throws Exception {
        senders.close();
        for (AutoCloseable each : toClose) {
            each.close();
        }
    }

    /** With a sender that is named after its type. */
    protected StandIn standIn(Vendor vendor) throws IOException {
        StandIn standIn = new StandIn(vendor, clock::millis);
        toClose.push(standIn);
        senders.save(new SenderConfig(vendor.type(), vendor.type(), standIn.settings()));
        return standIn;
    }

    protected Alert alert(
            String id, Alert.Severity severity, Alert.Status status, String summary, List<String> findings) {
        return new Alert(
                id,
                "checkout-failures",
                "shop",
                Map.of("host", "10.0.0.1"),
                severity,
                status,
                clock.millis() - 600_000,
                status == Alert.Status.FIRING ? null : clock.millis() - 60_000,
                summary,
                12.5,
                5.0,
                findings,
                CHART,
                TRACE);
    }

    protected Alert alert(Alert.Status status) {
        return alert("a1", Alert.Severity.CRITICAL, status, "12.5% of calls fail.", List.of("UPDATE stock is slow."));
    }

    protected Notification about(String id, Alert... alerts) {
        return new Notification(id, clock.millis(), "Checkout 下单", List.of(alerts));
    }

    protected Notification firing(String id) {
        return about(id, alert(Alert.Status.FIRING));
    }

    /** Offers it, and waits for the end of the first attempt. */
    protected Delivery attempt(String sender, Notification notification) throws DispatcherException {
        senders.offer(notification, Set.of(sender));
        return await(
                sender,
                notification.id(),
                delivery -> delivery.attempts().stream()
                        .anyMatch(attempt -> attempt.outcome() != Delivery.Outcome.UNKNOWN));
    }

    protected void deliver(String sender, Notification notification) throws DispatcherException {
        Delivery delivery = attempt(sender, notification);
        assertThat(delivery.state()).as("%s", delivery).isEqualTo(Delivery.State.DELIVERED);
    }

    protected Delivery await(String sender, String id, Predicate<Delivery> condition) {
        return Await.until(
                () -> senders.deliveries(id).stream()
                        .filter(delivery -> delivery.sender().equals(sender))
                        .findFirst()
                        .orElseThrow(),
                condition);
    }

    protected Delivery awaitDelivered(String sender, String id) {
        return await(sender, id, delivery -> delivery.state() == Delivery.State.DELIVERED);
    }
}
