package io.catamount.client.internal.profile;

import io.catamount.common.internal.NamedThreads;
import io.catamount.common.internal.profile.ThreadStack;
import io.catamount.common.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The thread that samples stacks. At each tick it looks at the span that each thread is in, and reads the stacks of a few: those
 * whose requests have become slow, in turn, and now and then one of the others.
 *
 * <p>A sample is weighted by the time of all the threads that it was chosen from, so the sum estimates where requests spend their
 * time however few stacks are read. That lets the cost be fixed: a tick that took long puts off the next.
 */
public final class StackSampler<S> {
    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    /** While no thread has been seen in a span for a second. */
    private static final long IDLE_TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private static final long IDLE_AFTER_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Ticks take at most one part in so many of the time. */
    private static final int DUTY = 250;

    /** The time that ticks may have saved up, which pays for loading classes and for a burst of slow requests. */
    private static final long MAX_SAVED_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** A tick that seems longer has met a pause of the collector. */
    private static final long MAX_CHARGE_NANOS = TimeUnit.MILLISECONDS.toNanos(30);

    private static final int SLOW_IN_A_TICK = 16;
    private static final double ORDINARY_A_SECOND = 10;
    private static final long DEADLOCK_CHECK_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long DEADLOCK_REPEAT_NANOS = TimeUnit.MINUTES.toNanos(1);

    public final SampleCollector<S> collector;
    private final ThreadRegistry<S> threads;
    private final SpanSource<S> source;
    private final Clock clock;
    private final UsualDurations thresholds;
    private final StackReader reader = new StackReader();
    private final Thread thread = new NamedThreads("client-sampler").newThread(this::run);
    private final List<Running<S>> slow = new ArrayList<>();
    private final List<Running<S>> ordinary = new ArrayList<>();
    private long tickNanos;
    private long busyNanos;
    private long deadlockDueNanos;
    private int turn;

    /** The recent mean of the threads that are in ordinary requests. */
    private double ordinaryThreads;

    /** The chances of the ticks since the last ordinary sample, added up. It spaces the samples more evenly than dice would. */
    private double chances;

    private volatile boolean stopped;

    private static final class Running<S> {
        final SampledThread<S> thread;
        final S request;
        final S span;
        final boolean slow;

        Running(SampledThread<S> thread, S request, S span, boolean slow) {
            this.thread = thread;
            this.request = request;
            this.span = span;
            this.slow = slow;
        }
    }

    /** A request is slow after {@code slowNanos} at the latest. */
    public StackSampler(ThreadRegistry<S> threads, SpanSource<S> source, long slowNanos, Clock clock) {
        this.threads = threads;
        this.source = source;
        this.clock = clock;
        collector = new SampleCollector<>(source, clock);
        thresholds = new UsualDurations(slowNanos);
        tickNanos = clock.nanos();
        busyNanos = tickNanos;
        deadlockDueNanos = tickNanos + DEADLOCK_CHECK_NANOS;
        threads.open();
    }

    public void start() {
        thread.start();
    }

    public void stop() throws InterruptedException {
        stopped = true;
        threads.close();
        LockSupport.unpark(thread);
        thread.join(1_000);
    }

    private void run() {
        for (long saved = MAX_SAVED_NANOS, last = System.nanoTime(); !stopped; ) {
            long usual = tickNanos - busyNanos > IDLE_AFTER_NANOS ? IDLE_TICK_NANOS : TICK_NANOS;
            // At random, so as not to fall in step with the application.
            LockSupport.parkNanos(Math.max(
                    -saved * DUTY, usual / 2 + ThreadLocalRandom.current().nextLong(usual)));
            // Someone else's interrupt would make every later park return at once.
            Thread.interrupted();
            long start = System.nanoTime();
            try {
                tick();
            } catch (Throwable e) {
                source.failed(e);
            }
            saved = Math.min(MAX_SAVED_NANOS, saved + (start - last) / DUTY)
                    - Math.min(MAX_CHARGE_NANOS, System.nanoTime() - start);
            last = start;
        }
    }

    void tick() {
        long now = clock.nanos();
        long elapsed = Math.max(1, now - tickNanos);
        tickNanos = now;
        try {
            threads.forEachLive(next -> classify(next, now));
            busyNanos = slow.isEmpty() && ordinary.isEmpty() ? busyNanos : now;
            sample(elapsed, now);
        } finally {
            slow.clear();
            ordinary.clear();
        }
        collector.report(false);
        if (now - deadlockDueNanos >= 0) {
            deadlockDueNanos = now + DEADLOCK_CHECK_NANOS;
            String deadlock = reader.deadlock();
            if (!deadlock.isEmpty()) {
                deadlockDueNanos = now + DEADLOCK_REPEAT_NANOS;
                source.sendDeadlock(deadlock);
            }
        }
    }

    private void classify(SampledThread<S> next, long now) {
        S span = next.span();
        if (span != null && source.isOpen(span)) {
            S request = next.requestOf(span);
            boolean isSlow = thresholds.isSlow(source.nameOf(request), source.ageNanos(request), now);
            (isSlow ? slow : ordinary).add(new Running<>(next, request, span, isSlow));
        }
    }

    private void sample(long elapsed, long now) {
        List<Running<S>> chosen = new ArrayList<>();
        int slowChosen = Math.min(slow.size(), SLOW_IN_A_TICK);
        for (int taken = 0; taken < slowChosen; taken++) {
            turn = (turn + 1) % slow.size();
            chosen.add(slow.get(turn));
        }
        double seconds = (double) elapsed / 1e9;
        ordinaryThreads += (ordinary.size() - ordinaryThreads) * Math.min(1, seconds / 2);
        double chance = Math.min(1, ORDINARY_A_SECOND * seconds * ordinary.size() / Math.max(ordinaryThreads, 1e-3));
        chances += chance;
        if (chances >= 1) {
            chances--;
            chosen.add(ordinary.get(ThreadLocalRandom.current().nextInt(ordinary.size())));
        }
        if (chosen.isEmpty()) {
            return;
        }
        List<@Nullable ThreadStack> stacks =
                reader.read(chosen.stream().map(one -> one.thread.thread).collect(Collectors.toList()));
        for (int at = 0; at < chosen.size(); at++) {
            Running<S> one = chosen.get(at);
            double threadsStoodFor = one.slow ? (double) slow.size() / slowChosen : ordinary.size() / chance;
            add(one, stacks.get(at), (long) (threadsStoodFor * (double) elapsed), now);
        }
    }

    /** The thread has run on meanwhile. If it has left the request the stack may be of anything, and if only the span, of either. */
    private void add(Running<S> one, @Nullable ThreadStack stack, long nanos, long now) {
        S span = one.thread.span();
        if (stack != null && span != null && one.thread.requestOf(span).equals(one.request)) {
            long own = Math.min(
                    source.ageNanos(one.request), one.thread.sampledNanos == 0 ? nanos : now - one.thread.sampledNanos);
            one.thread.sampledNanos = now;
            collector.add(one.request, span.equals(one.span) ? span : one.request, one.slow, stack, nanos, own);
        }
    }
}
