package io.catamount.server.dispatch;

import java.util.List;
import java.util.stream.Collectors;

/** Some senders did not take an event; the others did. Each cause is also attached as suppressed. */
public final class DispatcherException extends Exception {
    private final List<Failure> failures;

    /** What one sender threw. */
    public record Failure(String sender, Throwable cause) {}

    public DispatcherException(List<Failure> failures) {
        super(failures.stream()
                .map(failure -> failure.sender() + ": "
                        + (failure.cause() instanceof SenderException said ? said.getMessage() : failure.cause()))
                .collect(Collectors.joining("; ")));
        this.failures = List.copyOf(failures);
        failures.forEach(failure -> addSuppressed(failure.cause()));
    }

    /** In the order of the senders. */
    public List<Failure> failures() {
        return failures;
    }
}
