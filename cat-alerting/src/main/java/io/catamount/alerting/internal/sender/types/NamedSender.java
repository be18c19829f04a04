package io.catamount.alerting.internal.sender.types;

import io.catamount.server.alert.Notification;
import io.catamount.server.dispatch.Sender;
import io.catamount.server.dispatch.SenderException;
import java.util.function.Supplier;

/** A sender that holds nothing open, and so is no more than a name and a function that sends. */
public record NamedSender(String name, SendFunction function) implements Sender<Notification> {
    /** As {@link Sender#send}. */
    public interface SendFunction {
        void send(Notification notification) throws SenderException;
    }

    /** Stands in for a sender that cannot be made, so that its notifications wait or are refused, and say why. */
    public static NamedSender failing(String name, Supplier<SenderException> failure) {
        return new NamedSender(name, notification -> {
            throw failure.get();
        });
    }

    @Override
    public void send(Notification notification) throws SenderException {
        function.send(notification);
    }
}
