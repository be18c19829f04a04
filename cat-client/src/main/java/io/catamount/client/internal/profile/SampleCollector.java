package io.catamount.client.internal.profile;

import io.catamount.common.internal.profile.SpanName;
import io.catamount.common.internal.profile.StackProfile;
import io.catamount.common.internal.profile.StackSample;
import io.catamount.common.internal.profile.ThreadStack;
import io.catamount.common.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Holds each request's samples until it ends, as only then is its name final. Those of a slow request then go with its trace,
 * and the others are merged for some seconds. Safe for any thread.
 */
public final class SampleCollector<S> {
    /** A request that has run so long is reported as hanging, and again as often. */
    public static final long HANGING_NANOS = TimeUnit.SECONDS.toNanos(10);

    /** It divides a minute, so that merged samples lie in one. */
    private static final long WINDOW_MILLIS = 20_000;

    private static final int MAX_REQUESTS = 1_000;

    /** Of all requests together, and again of the merged samples. A frame takes four bytes. */
    private static final int MAX_FRAMES = 200_000;

    /** What a stack takes beside its frames, in frames. */
    private static final int STACK_OVERHEAD = 50;

    // How many requests get samples in their own traces. The rest are merged.
    private static final double TRACED_A_SECOND = 5;
    private static final double TRACED_AT_ONCE = 100;

    private final SpanSource<S> source;
    private final Clock clock;
    private final IdentityHashMap<S, Request> requests = new IdentityHashMap<>();
    private final Map<Key<List<SpanName>>, Amount> merged = new LinkedHashMap<>();
    private int requestFrames;
    private int mergedFrames;
    private long windowMillis;
    private double traceAllowance = TRACED_AT_ONCE;
    private long allowedNanos;

    /** The owner is a span, or the names of a request and a span. */
    private static final class Key<O> {
        final O owner;
        final boolean slow;
        final ThreadStack stack;

        Key(O owner, boolean slow, ThreadStack stack) {
            this.owner = owner;
            this.slow = slow;
            this.stack = stack;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key
                    && owner.equals(((Key<?>) other).owner)
                    && slow == ((Key<?>) other).slow
                    && stack.equals(((Key<?>) other).stack);
        }

        @Override
        public int hashCode() {
            return owner.hashCode() * 31 + stack.hashCode();
        }
    }

    private static final class Amount {
        long spanId;
        long count;
        /** The time that was this request's. */
        long ownNanos;
        /** The time of the other requests, not sampled, for which it stands too. */
        long othersNanos;
    }

    private final class Request {
        /** The latest comes last. */
        final Map<Key<S>, Amount> samples = new LinkedHashMap<>(4, 0.75f, true);

        boolean traced;
        boolean hanging;
        long reportedAgeNanos;
    }

    public SampleCollector(SpanSource<S> source, Clock clock) {
        this.source = source;
        this.clock = clock;
        allowedNanos = clock.nanos();
    }

    /** The sample stands for {@code nanos}, of which at most {@code ownNanos} were spent by this request. */
    public synchronized void add(S request, S span, boolean slow, ThreadStack stack, long nanos, long ownNanos) {
        if (requestFrames >= MAX_FRAMES || (requests.size() >= MAX_REQUESTS && !requests.containsKey(request))) {
            merge(request, new Key<>(span, slow, stack), nanos, 1);
            return;
        }
        Request held = requests.computeIfAbsent(request, absent -> new Request());
        if (slow && !held.traced && (source.ageNanos(request) >= HANGING_NANOS || mayTrace())) {
            held.traced = source.idOf(request) != 0;
        }
        Amount amount = held.samples.computeIfAbsent(new Key<>(span, slow, stack), key -> {
            requestFrames += sizeOf(key);
            return new Amount();
        });
        amount.spanId = held.traced && amount.spanId == 0 ? source.idOf(span) : amount.spanId;
        amount.count++;
        amount.ownNanos += Math.min(nanos, ownNanos);
        amount.othersNanos += Math.max(0, nanos - ownNanos);
    }

    private boolean mayTrace() {
        long now = clock.nanos();
        traceAllowance = Math.min(
                TRACED_AT_ONCE, traceAllowance + TRACED_A_SECOND * (double) Math.max(0, now - allowedNanos) / 1e9);
        allowedNanos = now;
        boolean may = traceAllowance >= 1;
        traceAllowance -= may ? 1 : 0;
        return may;
    }

    private static int sizeOf(Key<?> key) {
        return key.stack.frames.size() + STACK_OVERHEAD;
    }

    /** Sends what is due. With {@code everything}, the merged samples do not wait for the end of their window. */
    public synchronized void report(boolean everything) {
        if (clock.millis() / WINDOW_MILLIS != windowMillis / WINDOW_MILLIS) {
            sendMerged();
        }
        for (Iterator<Map.Entry<S, Request>> all = requests.entrySet().iterator(); all.hasNext(); ) {
            Map.Entry<S, Request> entry = all.next();
            S request = entry.getKey();
            Request held = entry.getValue();
            if (!source.isOpen(request)) {
                all.remove();
                send(request, held, held.hanging ? StackProfile.Kind.RELEASED : StackProfile.Kind.REQUEST);
            } else if (source.ageNanos(request) - held.reportedAgeNanos >= HANGING_NANOS) {
                if (held.samples.isEmpty()) {
                    // No thread runs it any more, and it may never be closed.
                    if (source.ageNanos(request) - held.reportedAgeNanos >= 3 * HANGING_NANOS) {
                        all.remove();
                    }
                } else {
                    held.traced = source.idOf(request) != 0;
                    held.hanging = true;
                    send(request, held, StackProfile.Kind.HANGING);
                }
            }
        }
        if (everything) {
            sendMerged();
        }
    }

    private void send(S request, Request held, StackProfile.Kind kind) {
        long age = source.ageNanos(request);
        SpanName name = source.nameOf(request);
        List<StackSample> samples = new ArrayList<>();
        held.samples.forEach((key, amount) -> {
            requestFrames -= sizeOf(key);
            if (held.traced) {
                samples.add(new StackSample(
                        name,
                        source.nameOf(key.owner),
                        amount.spanId,
                        key.slow,
                        key.stack,
                        amount.ownNanos / 1_000,
                        amount.count));
            }
            if (!held.traced || amount.othersNanos > 0) {
                merge(
                        request,
                        key,
                        amount.othersNanos + (held.traced ? 0 : amount.ownNanos),
                        held.traced ? 0 : amount.count);
            }
        });
        held.samples.clear();
        if (held.traced) {
            source.send(
                    new StackProfile(kind, age / 1_000, samples),
                    request,
                    clock.millis() - Math.min(age, HANGING_NANOS) / 1_000_000);
        }
        held.reportedAgeNanos = age;
    }

    private void merge(S request, Key<S> sample, long nanos, long count) {
        if (mergedFrames >= MAX_FRAMES) {
            sendMerged();
        }
        windowMillis = merged.isEmpty() ? clock.millis() : windowMillis;
        Amount amount = merged.computeIfAbsent(
                new Key<>(
                        Arrays.asList(source.nameOf(request), source.nameOf(sample.owner)), sample.slow, sample.stack),
                key -> {
                    mergedFrames += sizeOf(key);
                    return new Amount();
                });
        amount.othersNanos += nanos;
        amount.count += count;
    }

    private void sendMerged() {
        List<StackSample> samples = new ArrayList<>();
        merged.forEach((key, amount) -> samples.add(new StackSample(
                key.owner.get(0), key.owner.get(1), 0, key.slow, key.stack, amount.othersNanos / 1_000, amount.count)));
        merged.clear();
        mergedFrames = 0;
        if (!samples.isEmpty()) {
            source.send(new StackProfile(StackProfile.Kind.MERGED, 0, samples), null, windowMillis);
        }
    }
}
