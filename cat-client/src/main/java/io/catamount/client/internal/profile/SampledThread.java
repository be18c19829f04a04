package io.catamount.client.internal.profile;

import org.jspecify.annotations.Nullable;

/** One thread that may run spans. It is made on that thread, and the sampler reads it without a lock, so it may be a little behind. */
public abstract class SampledThread<S> {
    final Thread thread = Thread.currentThread();

    /** Only the sampler uses it. Zero if it was never sampled. */
    long sampledNanos;

    /** The innermost span that the thread is in. */
    protected abstract @Nullable S span();

    /** The outermost span of this process, above the one that {@link #span} gave, that is still open. */
    protected abstract S requestOf(S span);
}
