package io.catamount.server.dispatch;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Offers each event to its senders in order, on the caller's thread. Put a sender that may wait behind a {@link
 * DurableSender}, and it delays neither the caller nor the others.
 */
public final class SimpleDispatcher<E> extends AbstractDispatcher<E> {
    private static final Logger LOG = LoggerFactory.getLogger(SimpleDispatcher.class);

    private final AtomicBoolean warned = new AtomicBoolean();

    public SimpleDispatcher(String name, List<? extends Sender<E>> senders) {
        super(name, senders);
    }

    @Override
    public void dispatch(E event) throws DispatcherException {
        if (senders().isEmpty() && !warned.getAndSet(true)) {
            LOG.warn("The dispatcher {} has no senders, so its events go nowhere", name());
        }
        List<DispatcherException.Failure> failures = new ArrayList<>();
        for (Sender<E> sender : senders()) {
            try {
                sender.send(event);
            } catch (OutOfMemoryError fatal) {
                throw fatal;
            } catch (SenderException | RuntimeException | Error e) {
                failures.add(new DispatcherException.Failure(sender.name(), e));
            }
        }
        throwExceptionIfNeeded(failures);
    }
}
