package io.catamount.server.dispatch;

import java.util.function.Predicate;

/** Takes events to one receiver. */
public interface Sender<E> extends Lifecycle {
    String name();

    /** Returning means that the event was taken. A sender that waits should give up when it is interrupted. */
    void send(E event) throws SenderException;

    /**
     * Sends to those of its recipients that are wanted, which may be none. Only a sender that throws {@link
     * SenderException#deferring} is asked to leave any out, and must override this.
     */
    default void send(E event, Predicate<String> wanted) throws SenderException {
        send(event);
    }
}
