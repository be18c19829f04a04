package io.catamount.client.internal.flow;

/** Bounds the calls that are running. */
final class ConcurrencyLimiter implements Limiter {
    private long running;

    @Override
    public long check(long now, double limit, boolean urgent) {
        return (double) running < limit ? 0 : REFUSED;
    }

    @Override
    public void take(long now, long wait) {
        running++;
    }

    @Override
    public boolean watchesExits() {
        return true;
    }

    @Override
    public void exit(long takenAt, long now, long ranNanos, boolean failed, double limit) {
        running--;
    }
}
