package io.catamount.client.internal.flow;

/** Spaces calls evenly, and has them queue for their turn. */
final class PacingLimiter implements Limiter {
    private final long periodNanos;
    private final long maxWaitNanos;
    private boolean used;
    private long lastTurn;

    /** The limit is the number of calls in the period. */
    PacingLimiter(long periodNanos, long maxWaitNanos) {
        this.periodNanos = periodNanos;
        this.maxWaitNanos = maxWaitNanos;
    }

    @Override
    public long check(long now, double limit, boolean urgent) {
        if (limit == 0) {
            return REFUSED;
        }
        long wait = untilNextTurn(now, limit);
        return wait <= maxWaitNanos ? wait : REFUSED;
    }

    private long untilNextTurn(long now, double limit) {
        return used ? Math.max(0, (long) Math.ceil((double) periodNanos / limit) - (now - lastTurn)) : 0;
    }

    @Override
    public void take(long now, long wait) {
        used = true;
        lastTurn = now + wait;
    }

    @Override
    public long retryAfter(long now, double limit) {
        return limit == 0 ? SECOND : untilNextTurn(now, limit) - maxWaitNanos;
    }
}
