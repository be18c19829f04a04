package io.catamount.alerting.internal.sender;

import io.catamount.alerting.internal.incident.AlertBuilder;
import io.catamount.server.alert.Alert;
import io.catamount.server.alert.Notification;
import io.catamount.server.dispatch.Delivery;
import io.catamount.server.dispatch.DurableSender;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The alerts that each Alertmanager holds as firing, which it would for 30 days if nobody ended them. Safe for any thread. */
final class HeldAlerts {
    private static final Logger LOG = LoggerFactory.getLogger(SenderRegistry.class);

    private final Map<String, List<Alert>> bySender = new ConcurrentHashMap<>();

    void set(String sender, List<Alert> firing) {
        bySender.put(sender, firing);
    }

    /** Ends the sender's alerts at its Alertmanager, before it is removed or its address changes. Tries once, and waits. */
    void release(String name, DurableSender<Notification> sender, long nowMillis) {
        List<Alert> firing = bySender.remove(name);
        if (firing == null || firing.isEmpty()) {
            return;
        }
        List<Alert> lapsed =
                firing.stream().map(alert -> lapsed(alert, nowMillis)).toList();
        try {
            Delivery.Attempt attempt = sender.probe(new Notification("released", nowMillis, "Lapsed", lapsed));
            if (attempt.outcome() != Delivery.Outcome.DELIVERED) {
                LOG.warn("The Alertmanager of {} could not be told to end {} alerts", name, firing.size());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static Alert lapsed(Alert alert, long nowMillis) {
        return AlertBuilder.from(alert)
                .status(Alert.Status.LAPSED, nowMillis)
                .summary("Catamount no longer sends to this Alertmanager.")
                .build();
    }
}
