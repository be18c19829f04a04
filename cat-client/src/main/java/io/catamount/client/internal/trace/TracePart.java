package io.catamount.client.internal.trace;

import io.catamount.common.internal.Traceparent;
import io.catamount.common.message.W3cIds;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * Up to {@link #MAX_CALLS} calls of one trace, which become one tree on the server. Any thread may add to it.
 *
 * <p>Most traces are one part. Once a part is full, or the reporter has sealed it, further calls go to a new one that
 * links back to the first. No call is ever in two parts, so a trace of any size or length is counted exactly.
 */
public final class TracePart {
    public static final int MAX_CALLS = 2_000;

    private static final Object SEALED = new Object();
    private static final AtomicReferenceFieldUpdater<TracePart, Object> NEWEST =
            AtomicReferenceFieldUpdater.newUpdater(TracePart.class, Object.class, "newest");

    public final Tracer tracer;

    /** The trace's first part, whose clock and links hold for all of them. */
    public final TracePart first;

    /** Wall time is read once; all else is measured from here, so that a clock step cannot bend a trace. */
    final long startMillis;

    final long startNanos;
    public final boolean sampled;
    public final String threadName;
    public volatile @Nullable CallerContext caller;

    /** In the first part only: where new calls go. */
    volatile @Nullable TracePart latest;

    /** In the first part only. Threads that race may let a few more lines in. */
    public int logLines;

    /** In the first part only: the trace has stack samples, so its parts go whole whatever the sample. */
    public volatile boolean notable;

    /** In the first part only: its ids have gone to another service. */
    volatile boolean calledOut;

    /** The link in the reporter's inbox. */
    @Nullable
    TracePart nextInInbox;

    /** The newest call, null while there is none, or {@link #SEALED}. */
    private volatile @Nullable Object newest;

    private @Nullable String id;
    private @Nullable String idInLogs;
    private @Nullable W3cIds w3cIds;

    TracePart(Tracer tracer, long startMillis, long startNanos, boolean sampled, @Nullable CallerContext caller) {
        this.tracer = tracer;
        this.first = this;
        this.startMillis = startMillis;
        this.startNanos = startNanos;
        this.sampled = sampled;
        this.caller = caller;
        this.threadName = Thread.currentThread().getName();
    }

    /** A further part of the same trace. */
    TracePart(TracePart first) {
        this.tracer = first.tracer;
        this.first = first;
        this.startMillis = first.startMillis;
        this.startNanos = first.startNanos;
        this.sampled = first.sampled;
        this.caller = null;
        this.threadName = Thread.currentThread().getName();
    }

    /** Adds the call. False if the part is full or sealed. */
    boolean add(Call call) {
        while (true) {
            Object head = newest;
            if (head == SEALED) {
                return false;
            }
            Call previous = (Call) head;
            int place = previous == null ? 0 : previous.index + 1;
            if (place == MAX_CALLS) {
                return false;
            }
            call.part = this;
            call.previous = previous;
            call.index = (short) place;
            if (NEWEST.compareAndSet(this, head, call)) {
                return true;
            }
        }
    }

    /** The newest call, from which the others can be reached. Only the reporter asks, before it seals. */
    @Nullable
    Call peek() {
        Object head = newest;
        return head == SEALED ? null : (Call) head;
    }

    /** Closes the part to new calls, and returns the newest. */
    @Nullable
    Call seal() {
        Object head = NEWEST.getAndSet(this, SEALED);
        return head == SEALED ? null : (Call) head;
    }

    public long millisAt(long nanos) {
        return startMillis + (nanos - startNanos) / 1_000_000;
    }

    /** Minted when first needed, which for most traces is on the reporter's thread. */
    public synchronized String id() {
        if (id == null) {
            CallerContext origin = caller;
            id = origin != null && !origin.childId.isEmpty() ? origin.childId : tracer.identity.nextId(startMillis);
        }
        return id;
    }

    /** Sets ids that become known after the trace began. An empty one changes nothing. */
    public synchronized void link(String ownId, String parentId, String rootId) {
        CallerContext known = caller;
        CallerContext linked = known == null ? new CallerContext() : known;
        linked.parentId = parentId.isEmpty() ? linked.parentId : parentId;
        linked.rootId = rootId.isEmpty() ? linked.rootId : rootId;
        caller = linked;
        id = ownId.isEmpty() ? id : ownId;
    }

    /** The id of the trace's very first tree, in whichever service that is. */
    public String rootId() {
        CallerContext origin = first.caller;
        return origin == null || origin.rootId.isEmpty() ? first.id() : origin.rootId;
    }

    /**
     * What log lines call the trace: its W3C id, which every service in it knows. A request that is served has one from its start,
     * unless its caller knows only CAT's ids, and other work from its first call to another service.
     */
    public synchronized String idInLogs() {
        if (idInLogs == null) {
            CallerContext origin = caller;
            boolean hasW3cId = origin == null
                    ? calledOut
                    : origin.traceparent != null || (origin.rootId + origin.childId).isEmpty();
            W3cIds ids = hasW3cId ? w3cIds(true) : null;
            if (ids == null) {
                return rootId();
            }
            idInLogs = Traceparent.format(ids.traceIdHigh(), ids.traceIdLow(), 0, false)
                    .substring(3, 35);
        }
        return idInLogs;
    }

    /** Null for a trace that has neither come from nor gone to another service, and so needs no W3C ids. */
    public synchronized @Nullable W3cIds w3cIds(boolean needed) {
        Traceparent inherited = caller == null ? null : caller.traceparent;
        if (w3cIds == null && (needed || inherited != null)) {
            w3cIds = inherited != null
                    ? new W3cIds(inherited.traceIdHigh, inherited.traceIdLow, Propagation.randomId(), inherited.spanId)
                    : new W3cIds(Propagation.randomId(), Propagation.randomId(), Propagation.randomId(), 0);
        }
        return w3cIds;
    }
}
