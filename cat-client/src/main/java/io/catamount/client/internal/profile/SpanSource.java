package io.catamount.client.internal.profile;

import io.catamount.common.internal.profile.SpanName;
import io.catamount.common.internal.profile.StackProfile;
import org.jspecify.annotations.Nullable;

/** What the sampler needs of a tracer, whose spans are of the type {@code S}. No method may block. */
public interface SpanSource<S> {
    boolean isOpen(S span);

    /** How long it has run, or ran. */
    long ageNanos(S span);

    /** As the reports will have it, if the span has ended. */
    SpanName nameOf(S span);

    /** The span's W3C id. Its trace should then be kept. Zero if the span has ended without one. */
    long idOf(S span);

    /** The request is null for samples that are in no trace. Otherwise {@link #idOf} has given it an id. */
    void send(StackProfile profile, @Nullable S request, long startMillis);

    /** The text is in the form of an exception's stack trace. */
    void sendDeadlock(String text);

    void failed(Throwable cause);
}
