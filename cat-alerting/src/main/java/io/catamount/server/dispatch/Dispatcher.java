package io.catamount.server.dispatch;

import java.util.List;

/** Hands each event to several senders, and starts and stops them. */
public interface Dispatcher<E> extends Lifecycle {
    String name();

    /** It cannot be changed. */
    List<Sender<E>> senders();

    /** Offers the event to every sender, and only then throws for those that did not take it. */
    void dispatch(E event) throws DispatcherException;
}
