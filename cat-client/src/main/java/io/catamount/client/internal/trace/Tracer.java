package io.catamount.client.internal.trace;

import io.catamount.client.internal.aggregate.CallAggregator;
import io.catamount.client.internal.aggregate.DroppedCalls;
import io.catamount.client.internal.aggregate.MetricSample;
import io.catamount.client.internal.aggregate.MetricSampleKind;
import io.catamount.client.internal.aggregate.MinuteAggregate;
import io.catamount.client.internal.flow.FlowControl;
import io.catamount.client.internal.peer.OwnHosts;
import io.catamount.client.internal.profile.ThreadRegistry;
import io.catamount.client.internal.safety.ClientLog;
import io.catamount.client.internal.safety.SafeText;
import io.catamount.common.mask.Masker;
import io.catamount.common.message.Tags;
import io.catamount.common.time.Clock;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Starts calls on the application's threads, and queues their trace parts for the {@link CallCollector}. It never blocks. */
public final class Tracer {
    public static final int MAX_STATUS_CHARS = 256;

    /** Deeper than this a call begins a new trace. It is what stops a forgotten close from chaining without end. */
    public static final int MAX_DEPTH = 1_000;

    // The budget is charged once for every few calls, which keeps most of them off the shared counter.
    private static final int CALLS_PER_CHARGE = 8;
    private static final int CHARGE_BYTES = 2_048;
    private static final int SHORT_LABEL_CHARS = 64;

    public final ClientIdentity identity;
    public final Clock clock;
    public final CallMemoryBudget budget;
    public final DroppedCalls drops = new DroppedCalls();
    public final CallAggregator aggregator;
    public final ClientLog log;
    public final FlowControl flow;
    public final Masker masker;
    public final OwnHosts ownHosts;
    public final ThreadRegistry<Call> sampledThreads = new ThreadRegistry<>();
    private final CallFactory factory;

    /** Parks a call for the nanoseconds that flow control gave it. Tests replace it. */
    public LongConsumer pause = CallAdmission::park;

    @SuppressWarnings("ThreadLocalUsage") // Each instance has its own traces.
    private final ThreadLocal<ThreadContext> threads =
            ThreadLocal.withInitial(() -> sampledThreads.add(new ThreadContext()));

    private final AtomicReference<@Nullable TracePart> inbox = new AtomicReference<>();
    private volatile double sample = 1;
    private volatile boolean stopped;

    /** Makes the subclass of {@link Call} that applications see, which this package does not know. */
    public interface CallFactory {
        Call create(TracePart part, @Nullable Call parent, boolean timed, String type, String name, long startNanos);
    }

    public Tracer(
            ClientIdentity identity,
            long memoryBytes,
            Clock clock,
            Masker masker,
            OwnHosts ownHosts,
            CallFactory factory) {
        this.masker = masker;
        this.ownHosts = ownHosts;
        this.factory = factory;
        this.identity = identity;
        this.clock = clock;
        this.budget = new CallMemoryBudget(memoryBytes * 3 / 8);
        this.aggregator = new CallAggregator(memoryBytes / 4, drops);
        this.log = new ClientLog(clock);
        this.flow = new FlowControl(clock);
    }

    public ThreadContext threadContext() {
        return threads.get();
    }

    public void sampleAt(double rate) {
        sample = rate;
    }

    public void stop() {
        stopped = true;
    }

    /** The parts begun since the last call, newest first, linked by {@link TracePart#nextInInbox}. */
    @Nullable
    TracePart takeInbox() {
        return inbox.getAndSet(null);
    }

    public Call startCurrent(@Nullable String type, @Nullable String name) {
        ThreadContext thread = threads.get();
        Call parent = thread.current();
        Call call = start(parent, true, type, name);
        if (parent != null && call.parent == null) {
            thread.setEntry(call);
        } else {
            thread.setCurrent(call);
        }
        return call;
    }

    public Call startEntry(@Nullable String type, @Nullable String name, @Nullable CallerContext caller) {
        Call call = startTrace(true, SafeText.name(type), SafeText.name(name), caller);

        threads.get().setEntry(call);
        return call;
    }

    public Call start(@Nullable Call parent, boolean timed, @Nullable String type, @Nullable String name) {
        if (parent == null || parent.depth >= MAX_DEPTH) {
            return startTrace(timed, SafeText.name(type), SafeText.name(name), null);
        }
        TracePart first = parent.part.first;
        TracePart latest = first.latest;
        Call call = factory.create(first, parent, timed, SafeText.name(type), SafeText.name(name), clock.nanos());
        if (!canTrack()) {
            call.untrack();
        } else if ((latest == null ? first : latest).add(call)) {
            charge(call);
        } else {
            TracePart next = new TracePart(first);
            open(next, call);
            first.latest = next;
        }
        return call;
    }

    private Call startTrace(boolean timed, String type, String name, @Nullable CallerContext caller) {
        double rate = sample;
        boolean sampled = (caller != null && caller.traceparent != null)
                ? caller.traceparent.sampled
                : (rate >= 1 || ThreadLocalRandom.current().nextDouble() < rate);
        return startTrace(timed, type, name, caller, sampled);
    }

    public Call startTrace(boolean timed, String type, String name, @Nullable CallerContext caller, boolean sampled) {
        long nanos = clock.nanos();
        TracePart part = new TracePart(this, clock.millis(), nanos, sampled, caller);
        Call call = factory.create(part, null, timed, type, name, nanos);
        if (canTrack()) {
            open(part, call);
        } else {
            part.seal();
            call.untrack();
        }
        return call;
    }

    public boolean canTrack() {
        return !stopped && budget.hasRoom();
    }

    private void open(TracePart part, Call call) {
        part.add(call);
        charge(call);
        TracePart head;
        do {
            head = inbox.get();
            part.nextInInbox = head;
        } while (!inbox.compareAndSet(head, part));
    }

    private void charge(Call call) {
        long bytes = chargeOf(call);
        if (bytes > 0) {
            budget.reserve(bytes);
        }
    }

    /** The bytes of the budget that a call is charged, which depend on its index in its part. */
    static long chargeOf(Call call) {
        return (call.index % CALLS_PER_CHARGE == 0 ? CHARGE_BYTES : 0) + labelBytes(call.labelChars);
    }

    static long labelBytes(int chars) {
        return chars > SHORT_LABEL_CHARS ? 2L * chars : 0;
    }

    public void event(
            @Nullable Call parent,
            @Nullable String type,
            @Nullable String name,
            @Nullable String status,
            @Nullable String data) {
        Call event = start(parent, false, type, name);
        event.setStatus(status);
        if (data != null) {
            event.append(data);
        }
        event.finish(0);
    }

    public void error(@Nullable Call parent, @Nullable Throwable error) {
        if (error != null && threads.get().errors.isNewToRecord(error, parent)) {
            error(parent, "", error, "");
        }
    }

    /** The prefix goes before the stack trace, and so into the problem's message. */
    public void error(@Nullable Call parent, String prefix, Throwable error, String suffix) {
        // The types under which CAT's clients file errors.
        String type =
                error instanceof Error ? "Error" : error instanceof RuntimeException ? "RuntimeException" : "Exception";
        event(
                parent,
                type,
                error.getClass().getName(),
                "ERROR",
                canTrack() ? prefix + SafeText.stackTrace(error) + suffix : null);
    }

    public void metric(MetricSampleKind kind, @Nullable String name, double value, @Nullable String @Nullable [] tags) {
        if (!stopped && Double.isFinite(value)) {
            aggregator.addMetric(new MetricSample(kind, 1, value), SafeText.name(name), tags, clock.millis());
        }
    }

    /** Counts the calls from an index on as dropped, because a failure kept them from being sent. */
    public void drop(List<Call> calls, int from, Throwable cause) {
        for (int at = from; at < calls.size(); at++) {
            Call call = calls.get(at);
            long millis = call.part.millisAt(call.startNanos);
            drops.add(1, millis, millis);
        }
        log.failed("making a block", cause);
    }

    void countUntracked(Call call) {
        if (!stopped) {
            aggregate(call);
        }
    }

    /** Counts a closed call, by its entry point, other end and database as well as its own name. */
    public void aggregate(Call call) {
        Call.Extras extras = call.extras;
        if (!call.isCounted()) {
            // A log line or a heartbeat has no figures that could be added up.
            if (extras != null && extras.metric != null) {
                aggregator.addMetric(extras.metric, call.name, null, call.startMillis());
            }
            return;
        }
        Call entry = call.entryPoint();
        String[] tags = {
            Tags.ENTRY_TYPE,
            entry == call ? "" : entry.type,
            Tags.ENTRY_NAME,
            entry == call ? "" : entry.name,
            Tags.PEER,
            extras == null ? "" : extras.peer,
            Tags.HOST,
            extras == null ? "" : extras.host,
            Tags.DATABASE,
            extras == null ? "" : extras.database,
            Tags.QUEUE,
            extras == null ? "" : extras.queue
        };
        MinuteAggregate.Key key = new MinuteAggregate.Key(
                call.kind(),
                call.type,
                call.name,
                call.startMillis(),
                tags,
                call.isBlocked(),
                extras == null ? 0 : extras.http);
        aggregator.add(key, call.failed(), call.timed && !call.isBlocked() ? call.durationNanos() / 1_000 : -1);
    }
}
