package io.catamount.server.dispatch;

/** How a {@link DurableSender} names and stores an event. */
public interface EventCodec<E> {
    /** Two events with one id are the same event. */
    String id(E event);

    String encode(E event);

    E decode(String text);
}
