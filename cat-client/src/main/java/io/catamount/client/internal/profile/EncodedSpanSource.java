package io.catamount.client.internal.profile;

import io.catamount.common.internal.profile.SpanName;
import io.catamount.common.internal.profile.StackProfile;
import io.catamount.common.time.Clock;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** A {@link SpanSource} for another tracer, in terms that stay the same when cat-common is relocated inside this jar. */
public abstract class EncodedSpanSource<S> implements SpanSource<S> {
    public static final String LOG_SCOPE = StackProfile.LOG_SCOPE;

    protected abstract String typeInReports(S span);

    protected abstract String nameInReports(S span);

    /** As {@link SpanSource#send}, with the body of a log record in {@link #LOG_SCOPE}. */
    protected abstract void sendEncoded(String body, @Nullable S request, long startMillis);

    @Override
    public final SpanName nameOf(S span) {
        return new SpanName(typeInReports(span), nameInReports(span));
    }

    @Override
    public final void send(StackProfile profile, @Nullable S request, long startMillis) {
        sendEncoded(Base64.getEncoder().encodeToString(profile.toBytes()), request, startMillis);
    }

    public final StackSampler<S> newSampler(ThreadRegistry<S> threads, long slowNanos) {
        return new StackSampler<>(threads, this, slowNanos, Clock.SYSTEM);
    }
}
