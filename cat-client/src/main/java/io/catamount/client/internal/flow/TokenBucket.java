package io.catamount.client.internal.flow;

/**
 * A rate limit whose state is two numbers, since a parameter has thousands of values. It is refilled once its window has
 * passed.
 */
final class TokenBucket implements Limiter {
    private final long windowNanos;
    private final int burst;
    private long filledAt;
    private double spent;

    TokenBucket(long windowNanos, int burst) {
        this.windowNanos = windowNanos;
        this.burst = burst;
    }

    @Override
    public long check(long now, double limit, boolean urgent) {
        if (now - filledAt > windowNanos) {
            spent = Math.max(0, spent - Math.floor((double) (now - filledAt) * limit / (double) windowNanos));
            filledAt = now;
        }
        return limit > 0 && spent < limit + burst ? 0 : REFUSED;
    }

    @Override
    public void take(long now, long wait) {
        spent++;
    }

    @Override
    public long retryAfter(long now, double limit) {
        return filledAt + windowNanos - now;
    }
}
