package io.catamount.client.internal.flow;

/**
 * Starts a rate at a third of its limit, and raises it as calls come. Idle time makes the resource cold again.
 *
 * <p>Coldness is counted in calls: each call works one off, and each quiet second adds a second's worth. Above a threshold
 * the time between calls grows in a straight line with it, to three times the warm one. Working off that part takes about
 * the warm-up's period.
 */
final class WarmUpLimiter implements Limiter {
    private static final int COLD_FACTOR = 3;

    private final Limiter inner;
    private final int periodSeconds;
    private long second;
    private long callsThisSecond;
    private long coldness;

    WarmUpLimiter(Limiter inner, int periodSeconds) {
        this.inner = inner;
        this.periodSeconds = periodSeconds;
    }

    @Override
    public long check(long now, double limit, boolean urgent) {
        long threshold = (long) (periodSeconds * limit) / (COLD_FACTOR - 1);
        long range = Math.max(1, (long) (2 * periodSeconds * limit / (COLD_FACTOR + 1)));
        if (now / SECOND > second) {
            beginSecond(now / SECOND, limit, threshold, threshold + range);
        }
        double cold = (double) Math.min(range, Math.max(0, coldness - threshold)) / (double) range;
        // One step up, so that rounding cannot cost a whole call. And a rate under one would never warm anything.
        double rate = Math.max(1, Math.nextUp(limit / (1 + (COLD_FACTOR - 1) * cold)));
        return inner.check(now, Math.min(limit, rate), urgent);
    }

    private void beginSecond(long next, double limit, long threshold, long coldest) {
        long previous = next == second + 1 ? callsThisSecond : 0;
        if (coldness < threshold
                || next - second > periodSeconds
                || (coldness > threshold && previous < (long) limit / COLD_FACTOR)) {
            coldness += (long) ((double) (next - second) * limit);
        }
        coldness = Math.max(0, Math.min(coldness, coldest) - previous);
        second = next;
        callsThisSecond = 0;
    }

    @Override
    public void take(long now, long wait) {
        callsThisSecond++;
        inner.take(now, wait);
    }

    @Override
    public long retryAfter(long now, double limit) {
        return inner.retryAfter(now, limit);
    }
}
