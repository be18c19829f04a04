package io.catamount.client.internal.report;

import static java.util.Objects.requireNonNull;

import io.catamount.client.internal.profile.SpanSource;
import io.catamount.client.internal.trace.Call;
import io.catamount.client.internal.trace.Propagation;
import io.catamount.client.internal.trace.Tracer;
import io.catamount.common.internal.profile.SpanName;
import io.catamount.common.internal.profile.StackProfile;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.W3cIds;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Shows the client's calls to the sampler, and queues what it finds for the reporter. Safe for any thread. */
final class CallProfiles implements SpanSource<Call> {
    /** Past this many bytes of samples, more are left out until the reporter has taken these. */
    private static final long MAX_WAITING_BYTES = 2 << 20;

    private final Tracer tracer;
    private final Queue<MessageTree> waiting = new ConcurrentLinkedQueue<>();
    private final AtomicLong waitingBytes = new AtomicLong();

    CallProfiles(Tracer tracer) {
        this.tracer = tracer;
    }

    @Override
    public boolean isOpen(Call call) {
        return call.isOpen();
    }

    @Override
    public long ageNanos(Call call) {
        long duration = call.durationNanos();
        return duration >= 0 ? duration : Math.max(0, tracer.clock.nanos() - call.startNanos);
    }

    @Override
    public SpanName nameOf(Call call) {
        return new SpanName(call.type, call.name);
    }

    /** An id is given while the call is open, and so before the reporter writes it. */
    @Override
    public long idOf(Call call) {
        call.part.first.notable = true;
        W3cIds trace = call.part.first.w3cIds(call.isOpen());
        if (trace == null || call.parent == null) {
            return trace == null ? 0 : trace.spanId();
        }
        Call.Extras extras = call.extras();
        if (extras.w3cSpanId == 0 && call.isOpen()) {
            extras.w3cSpanId = Propagation.randomId();
        }
        return extras.w3cSpanId;
    }

    @Override
    public void send(StackProfile profile, @Nullable Call request, long startMillis) {
        W3cIds trace = request == null ? null : request.part.first.w3cIds(false);
        MessageTree tree = tracer.identity
                .tree(profile.toSpan(startMillis))
                .w3cIds(
                        request == null || trace == null
                                ? null
                                : new W3cIds(trace.traceIdHigh(), trace.traceIdLow(), 0, idOf(request)))
                .build();
        if (waitingBytes.get() < MAX_WAITING_BYTES) {
            waitingBytes.addAndGet(bytesOf(tree));
            waiting.add(tree);
        }
    }

    private static long bytesOf(MessageTree tree) {
        return requireNonNull(tree.root().detail()).getSerializedSize() + 1_000L;
    }

    void drain(Consumer<MessageTree> action) {
        for (MessageTree tree; (tree = waiting.poll()) != null; ) {
            waitingBytes.addAndGet(-bytesOf(tree));
            action.accept(tree);
        }
    }

    @Override
    public void sendDeadlock(String text) {
        tracer.event(null, "Error", "Deadlock", "ERROR", text);
    }

    @Override
    public void failed(Throwable cause) {
        tracer.log.failed("sampling stacks", cause);
    }
}
