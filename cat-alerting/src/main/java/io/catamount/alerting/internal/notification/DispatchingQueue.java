package io.catamount.alerting.internal.notification;

import io.catamount.alerting.internal.sender.SenderConfig;
import io.catamount.alerting.internal.sender.SenderRegistry;
import io.catamount.consumer.store.StoreException;
import io.catamount.server.alert.Alert;
import io.catamount.server.alert.Notification;
import io.catamount.server.dispatch.DispatcherException;
import java.util.List;
import java.util.Set;

/** The {@link NotificationQueue} of a running server. */
public record DispatchingQueue(SenderRegistry all) implements NotificationQueue {
    @Override
    public List<String> senders() {
        return all.configs().stream().map(SenderConfig::name).toList();
    }

    @Override
    public void offer(Notification notification, String sender) {
        try {
            all.offer(notification, Set.of(sender));
        } catch (DispatcherException e) {
            // A sender that has just been removed is owed nothing. Any other is offered it again.
            if (senders().contains(sender)) {
                throw new StoreException("cannot add to the backlog of " + sender, e);
            }
        }
    }

    @Override
    public void stillFiring(String sender, List<Alert> alerts) {
        all.stillFiring(sender, alerts);
    }
}
