package io.catamount.client.internal.flow;

import io.catamount.common.schema.LimitRule;
import io.catamount.common.schema.LimitRule.Kind;
import io.catamount.common.window.LeapArray;
import io.catamount.common.window.MetricBucket;
import io.catamount.common.window.MetricEvent;

/**
 * A circuit breaker. It has no half-open state to get stuck in: while it is open it lets one probe in for each wait, whatever
 * became of the last, and the first probe to end decides.
 */
final class CircuitBreaker implements Limiter {
    private final LimitRule rule;
    private LeapArray<MetricBucket> window;
    private boolean open;
    private long firstProbeAt;
    private long nextProbeAt;

    CircuitBreaker(LimitRule rule) {
        this.rule = rule;
        window = emptyWindow(rule);
    }

    private static LeapArray<MetricBucket> emptyWindow(LimitRule rule) {
        return new LeapArray<>(1, rule.getWindowMs(), MetricBucket::new);
    }

    boolean isOpen() {
        return open;
    }

    @Override
    public long check(long now, double limit, boolean urgent) {
        return open && now < nextProbeAt ? REFUSED : 0;
    }

    @Override
    public void take(long now, long wait) {
        if (open) {
            nextProbeAt = now + rule.getOpenSeconds() * SECOND;
        }
    }

    @Override
    public boolean watchesExits() {
        return true;
    }

    @Override
    public void exit(long takenAt, long now, long ranNanos, boolean failed, double limit) {
        boolean bad = rule.getKind() == Kind.SLOW_RATIO ? ranNanos > rule.getSlowMs() * MILLI : failed;
        // A call from before it opened says nothing of whether the resource is back.
        if (open && takenAt < firstProbeAt) {
            return;
        }
        if (open && !bad) {
            open = false;
            window = emptyWindow(rule);
        } else if (open || countAndTrip(now, bad, limit)) {
            open = true;
            firstProbeAt = now + rule.getOpenSeconds() * SECOND;
            nextProbeAt = firstProbeAt;
        }
    }

    private boolean countAndTrip(long now, boolean bad, double limit) {
        MetricBucket bucket = window.currentWindow(now / MILLI).value();
        bucket.add(MetricEvent.SUCCESS, 1);
        bucket.add(MetricEvent.EXCEPTION, bad ? 1 : 0);
        double calls = (double) bucket.get(MetricEvent.SUCCESS);
        double bads = (double) bucket.get(MetricEvent.EXCEPTION);
        return bads > 0
                && calls >= rule.getMinCalls()
                && (rule.getKind() == Kind.ERROR_COUNT ? bads > limit : bads / calls > limit || bads == calls);
    }

    @Override
    public long retryAfter(long now, double limit) {
        return nextProbeAt - now;
    }
}
