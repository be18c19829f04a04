package io.catamount.alerting.internal.sender;

import io.catamount.server.alert.Notification;
import io.catamount.server.dispatch.Sender;
import io.catamount.server.dispatch.SenderException;
import java.util.function.Supplier;

/** A sender that holds nothing open, and so is no more than a name and a way to send. */
record NamedSender(String name, Way way) implements Sender<Notification> {
    interface Way {
        void send(Notification notification) throws SenderException;
    }

    /** Stands in for one that cannot be made, so that its notifications wait or are refused, and say why. */
    static NamedSender failing(String name, Supplier<SenderException> failure) {
        return new NamedSender(name, notification -> {
            throw failure.get();
        });
    }

    @Override
    public void send(Notification notification) throws SenderException {
        way.send(notification);
    }
}
