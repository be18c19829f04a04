package io.catamount.client.internal.trace;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Collects closed calls from the trace parts that the application has begun. For one thread at a time.
 *
 * <p>A part whose calls have all closed is collected whole. One that stays open is sealed after a while, so that its closed
 * calls do not wait for a long or forgotten one. Those still open follow when they close.
 */
public final class CallCollector {
    private static final long SEAL_AFTER_NANOS = TimeUnit.SECONDS.toNanos(10);

    /** A call open for longer is untracked: still counted if it ever closes, but missing from its trace. */
    private static final long UNTRACK_AFTER_NANOS = TimeUnit.HOURS.toNanos(1);

    /**
     * A call open for longer at the close is a loop, a stream or a leak. Counted as dropped, it would mark every minute
     * since it began as incomplete.
     */
    private static final long IN_FLIGHT_MILLIS = TimeUnit.MINUTES.toMillis(5);

    /** Takes closed calls of one part, in the order in which they began. The list is reused. If it throws, it has kept none of them. */
    public interface Sink {
        void accept(TracePart part, List<Call> calls);
    }

    private final Tracer tracer;
    private final Sink sink;
    private final List<Call> closed = new ArrayList<>(TracePart.MAX_CALLS);
    private final List<Call> scratch = new ArrayList<>(TracePart.MAX_CALLS);

    // What is yet to be visited is kept in fields, so that a collection that runs out of memory leaves it to the next.
    private final Deque<PendingPart> waiting = new ArrayDeque<>();
    private @Nullable TracePart unvisited;
    private long visits;

    private static final class PendingPart {
        final TracePart part;
        long sinceNanos;

        /** Once the part is sealed, its calls that have not been sent. */
        @Nullable
        List<Call> unsent;

        long chargedBytes;

        PendingPart(TracePart part, long sinceNanos) {
            this.part = part;
            this.sinceNanos = sinceNanos;
        }
    }

    public CallCollector(Tracer tracer, Sink sink) {
        this.tracer = tracer;
        this.sink = sink;
    }

    /** With {@code everything}, no finished call is left waiting for an open one. */
    public void collect(boolean everything) {
        long now = tracer.clock.nanos();
        for (int left = waiting.size(); left > 0; left--) {
            visit(waiting.remove(), now, everything);
        }
        visitNew(now, everything);
        unvisited = reversed(tracer.takeInbox());
        visitNew(now, everything);
        makeRoom(now);
    }

    /** A counter that a collection leaves unchanged only if no call is open, and none has begun since the one before. */
    public long activity() {
        return visits;
    }

    /** Counts the calls that are still open as dropped. Call it once the tracer has stopped. */
    public void dropOpenCalls() {
        collect(true);
        for (PendingPart entry : waiting) {
            if (entry.unsent != null) {
                entry.unsent.removeIf(this::dropIfOpen);
            }
        }
    }

    private boolean dropIfOpen(Call call) {
        boolean open = call.untrack();
        if (open && call.isCounted() && tracer.clock.millis() - call.startMillis() <= IN_FLIGHT_MILLIS) {
            tracer.drops.add(1, call.startMillis(), call.startMillis());
        }
        return open;
    }

    private void visitNew(long now, boolean everything) {
        for (TracePart part = unvisited; part != null; part = unvisited) {
            PendingPart entry = new PendingPart(part, now);
            unvisited = part.nextInInbox;
            part.nextInInbox = null;
            visit(entry, now, everything);
        }
    }

    /** Calls that never close must not use up the budget, so when they hold half of it the oldest are untracked. */
    private void makeRoom(long now) {
        long excess = waiting.stream().mapToLong(entry -> entry.chargedBytes).sum() - tracer.budget.maxBytes() / 2;
        while (excess > 0 && !waiting.isEmpty()) {
            PendingPart entry = waiting.remove();
            excess -= entry.chargedBytes;
            send(entry, now, true);
        }
    }

    private void visit(PendingPart entry, long now, boolean everything) {
        visits++;
        boolean due = everything || now - entry.sinceNanos >= SEAL_AFTER_NANOS;
        if (entry.unsent == null && !due) {
            Call newest = entry.part.peek();
            boolean full = newest != null && newest.index == TracePart.MAX_CALLS - 1;
            due = full || allClosed(newest);
            if (!due && tracer.budget.isHalfUsed()) {
                entry.chargedBytes = chargeFrom(newest);
            }
        } else if (entry.unsent != null && !due) {
            due = entry.unsent.stream().noneMatch(Call::isOpen);
        }
        if (!due || !send(entry, now, false)) {
            waiting.add(entry);
        }
    }

    /** Seals the part and sends what has closed. Returns whether nothing of it is left. */
    private boolean send(PendingPart entry, long now, boolean untrackAll) {
        List<Call> calls = entry.unsent != null ? entry.unsent : unlink(entry.part.seal());
        List<Call> open = null;
        long freed = 0;
        entry.chargedBytes = 0;
        closed.clear();
        for (Call call : calls) {
            boolean untrack = untrackAll || now - call.startNanos >= UNTRACK_AFTER_NANOS;
            if (call.isOpen() && !untrack) {
                open = open == null ? new ArrayList<>() : open;
                open.add(call);
                entry.chargedBytes += heldBy(call);
            } else {
                freed += Tracer.chargeOf(call);
                if (call.isOpen() && call.untrack()) {
                    freed += call.releaseData();
                } else {
                    closed.add(call);
                }
            }
        }
        try {
            if (!closed.isEmpty()) {
                sink.accept(entry.part, closed);
            }
        } catch (RuntimeException | Error e) {
            tracer.drop(closed, 0, e);
        } finally {
            for (Call call : closed) {
                freed += call.releaseData();
            }
            tracer.budget.release(freed);
            closed.clear();
            scratch.clear();
        }
        entry.unsent = open;
        entry.sinceNanos = now;
        return open == null;
    }

    /** The calls in the order they began. The links are cut, so that one call kept by the application keeps no other. */
    private List<Call> unlink(@Nullable Call newest) {
        scratch.clear();
        for (Call call = newest, previous; call != null; call = previous) {
            previous = call.previous;
            call.previous = null;
            scratch.add(call);
        }
        Collections.reverse(scratch);
        return scratch;
    }

    private static boolean allClosed(@Nullable Call newest) {
        Call call = newest;
        while (call != null && !call.isOpen()) {
            call = call.previous;
        }
        return call == null;
    }

    private static long chargeFrom(@Nullable Call newest) {
        long bytes = 0;
        for (Call call = newest; call != null; call = call.previous) {
            bytes += heldBy(call);
        }
        return bytes;
    }

    /**
     * An open call counts for itself and the ancestors that it keeps alive, even if another call of its part was charged for
     * it.
     */
    private static long heldBy(Call call) {
        Call.Extras extras = call.extras;
        return Math.max(128L * (call.depth + 1), Tracer.chargeOf(call))
                + (extras == null ? 0 : Math.max(0, extras.chargedBytes));
    }

    private static @Nullable TracePart reversed(@Nullable TracePart newest) {
        TracePart oldest = null;
        for (TracePart part = newest, next; part != null; part = next) {
            next = part.nextInInbox;
            part.nextInInbox = oldest;
            oldest = part;
        }
        return oldest;
    }
}
