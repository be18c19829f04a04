package io.catamount.client;

import io.catamount.client.internal.OwnHosts;
import io.catamount.client.internal.flow.FlowControl;
import io.catamount.common.mask.Masker;
import io.catamount.common.time.Clock;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** What runs on the application's threads: it makes calls, and leaves their parts in an inbox for the reporter. */
final class Tracer {
    static final int MAX_STATUS_CHARS = 256;

    /** Deeper than this a call begins a new trace. It is what stops a forgotten close from chaining without end. */
    static final int MAX_DEPTH = 1_000;

    // The budget is charged once for every few calls, which keeps most of them off the shared counter.
    private static final int CALLS_PER_CHARGE = 8;
    private static final int CHARGE_BYTES = 2_048;
    private static final int SHORT_LABEL_CHARS = 64;

    final Identity identity;
    final Clock clock;
    final Budget budget;
    final Drops drops = new Drops();
    final Aggregates aggregates;
    final Faults faults;
    final FlowControl flow;
    /** Set before the tracer is used. */
    Masker masker = Masker.NONE;
    /** So is this. */
    OwnHosts ownHosts = OwnHosts.PRIVATE;
    /** How a call waits for its turn. A test moves its clock instead. */
    LongConsumer pause = Admission::park;

    @SuppressWarnings("ThreadLocalUsage") // Each instance has its own traces.
    private final ThreadLocal<ThreadState> threads = ThreadLocal.withInitial(ThreadState::new);

    private final AtomicReference<@Nullable Part> inbox = new AtomicReference<>();
    private volatile double sample = 1;
    private volatile boolean stopped;

    Tracer(Identity identity, long memoryBytes, Clock clock) {
        this.identity = identity;
        this.clock = clock;
        this.budget = new Budget(memoryBytes * 3 / 8);
        this.aggregates = new Aggregates(memoryBytes / 4, drops);
        this.faults = new Faults(clock);
        this.flow = new FlowControl(clock);
    }

    ThreadState threadState() {
        return threads.get();
    }

    void sampleAt(double rate) {
        sample = rate;
    }

    void stop() {
        stopped = true;
    }

    /** The parts begun since the last call, newest first, linked by {@link Part#nextInInbox}. */
    @Nullable
    Part takeInbox() {
        return inbox.getAndSet(null);
    }

    Call startCurrent(@Nullable String type, @Nullable String name) {
        ThreadState thread = threads.get();
        Call parent = thread.current();
        Call call = start(parent, true, type, name);
        if (parent != null && call.parent == null) {
            thread.setEntry(call);
        } else {
            thread.setCurrent(call);
        }
        return call;
    }

    Call startEntry(@Nullable String type, @Nullable String name, @Nullable Caller caller) {
        Call call = startTrace(true, Texts.name(type), Texts.name(name), caller);
        // Reports take any other type that has a peer for an outgoing call.
        if (caller != null && call.isIncoming()) {
            call.peer(caller.domain);
        }
        threads.get().setEntry(call);
        return call;
    }

    Call start(@Nullable Call parent, boolean timed, @Nullable String type, @Nullable String name) {
        if (parent == null || parent.depth >= MAX_DEPTH) {
            return startTrace(timed, Texts.name(type), Texts.name(name), null);
        }
        Part first = parent.part.first;
        Part latest = first.latest;
        Call call = new Call(first, parent, timed, Texts.name(type), Texts.name(name), clock.nanos());
        if (!canHold()) {
            call.letLoose();
        } else if ((latest == null ? first : latest).add(call)) {
            charge(call);
        } else {
            Part next = new Part(first);
            open(next, call);
            first.latest = next;
        }
        return call;
    }

    private Call startTrace(boolean timed, String type, String name, @Nullable Caller caller) {
        double rate = sample;
        boolean sampled = (caller != null && caller.traceparent != null)
                ? caller.traceparent.sampled
                : (rate >= 1 || ThreadLocalRandom.current().nextDouble() < rate);
        return startTrace(timed, type, name, caller, sampled);
    }

    Call startTrace(boolean timed, String type, String name, @Nullable Caller caller, boolean sampled) {
        long nanos = clock.nanos();
        Part part = new Part(this, clock.millis(), nanos, sampled, caller);
        Call call = new Call(part, null, timed, type, name, nanos);
        if (canHold()) {
            open(part, call);
        } else {
            part.seal();
            call.letLoose();
        }
        return call;
    }

    boolean canHold() {
        return !stopped && budget.hasRoom();
    }

    private void open(Part part, Call call) {
        part.add(call);
        charge(call);
        Part head;
        do {
            head = inbox.get();
            part.nextInInbox = head;
        } while (!inbox.compareAndSet(head, part));
    }

    private void charge(Call call) {
        long bytes = chargeOf(call);
        if (bytes > 0) {
            budget.take(bytes);
        }
    }

    /** What a call takes of the budget, by its place in its part. */
    static long chargeOf(Call call) {
        return (call.place % CALLS_PER_CHARGE == 0 ? CHARGE_BYTES : 0) + labelBytes(call.labelChars);
    }

    static long labelBytes(int chars) {
        return chars > SHORT_LABEL_CHARS ? 2L * chars : 0;
    }

    void event(
            @Nullable Call parent,
            @Nullable String type,
            @Nullable String name,
            @Nullable String status,
            @Nullable String data) {
        Call event = start(parent, false, type, name);
        event.status(status);
        if (data != null) {
            event.append(data);
        }
        event.finish(0);
    }

    void error(@Nullable Call parent, @Nullable Throwable error) {
        if (error != null && threads.get().lastError.isNewToRecord(error, parent)) {
            error(parent, "", error, "");
        }
    }

    /** The lead goes before the stack, and so into the problem's message. The note goes after it. */
    void error(@Nullable Call parent, String lead, Throwable error, String note) {
        // The types under which CAT's clients file errors.
        String type =
                error instanceof Error ? "Error" : error instanceof RuntimeException ? "RuntimeException" : "Exception";
        event(
                parent,
                type,
                error.getClass().getName(),
                "ERROR",
                canHold() ? lead + Texts.stackTrace(error) + note : null);
    }

    void metric(MetricKind kind, @Nullable String name, double value, @Nullable String @Nullable [] tags) {
        if (!stopped && Double.isFinite(value)) {
            aggregates.addMetric(new Measure(kind, 1, value), Texts.name(name), tags, clock.millis());
        }
    }

    /** Owns up to the calls from an index on, which a failure has kept from being sent. */
    void drop(List<Call> calls, int from, Throwable cause) {
        for (int at = from; at < calls.size(); at++) {
            Call call = calls.get(at);
            long millis = call.part.millisAt(call.startNanos);
            drops.add(1, millis, millis);
        }
        faults.note("making a block", cause);
    }

    void countLoose(Call call) {
        if (!stopped) {
            aggregates.add(call);
        }
    }
}
