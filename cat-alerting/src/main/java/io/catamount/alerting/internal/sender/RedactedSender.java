package io.catamount.alerting.internal.sender;

import static java.util.Objects.requireNonNull;

import io.catamount.alerting.internal.sender.types.BadSettingException;
import io.catamount.server.alert.Notification;
import io.catamount.server.alert.SenderType;
import io.catamount.server.dispatch.Sender;
import io.catamount.server.dispatch.SenderException;
import java.util.function.Predicate;

/** Creates and wraps a sender, so that nothing it throws carries a secret. Exceptions lose their causes. */
final class RedactedSender implements Sender<Notification> {
    private final String name;
    private final SecretRedactor redactor;
    private final Sender<Notification> sender;

    /** Throws an IllegalArgumentException if the type does not accept the settings. */
    RedactedSender(SenderType type, StoredSender stored) {
        name = stored.name();
        redactor = new SecretRedactor(stored);
        try {
            sender = requireNonNull(type.create(name, stored.all()), "create() gave null");
        } catch (BadSettingException e) {
            throw new BadSettingException(e.setting(), redactor.apply(String.valueOf(e.getMessage())));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(redactor.apply(String.valueOf(e.getMessage())));
        } catch (RuntimeException | Error e) {
            throw new IllegalArgumentException(redactor.apply("The type " + stored.type() + " threw " + e));
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public void start() {
        run(sender::start);
    }

    @Override
    public void stop() {
        run(sender::stop);
    }

    private void run(Runnable step) {
        try {
            step.run();
        } catch (Throwable e) {
            throw new IllegalStateException(redactor.apply(e.toString()));
        }
    }

    @Override
    public void send(Notification notification) throws SenderException {
        send(notification, recipient -> true);
    }

    @Override
    public void send(Notification notification, Predicate<String> wanted) throws SenderException {
        try {
            sender.send(notification, wanted);
        } catch (SenderException e) {
            throw e.withMessage(redactor.apply(String.valueOf(e.getMessage())));
        } catch (Throwable e) {
            throw SenderException.temporary(redactor.apply("The sender threw " + e));
        }
    }
}
