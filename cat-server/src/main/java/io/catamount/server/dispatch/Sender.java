package io.catamount.server.dispatch;

/** Takes events to one receiver. */
public interface Sender<E> extends Lifecycle {
    String name();

    /** Returning means that the event was taken. A sender that waits should give up when it is interrupted. */
    void send(E event) throws SenderException;
}
