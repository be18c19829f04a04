package io.catamount.client;

import io.catamount.client.internal.RawCalls;
import io.catamount.common.message.SpanKind;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives CAT's API the hold on calls that it promises its users. */
final class CallEditor implements RawCalls {
    // Values beyond these could have the server reject a block, and with it the calls of others.
    private static final long MAX_DURATION_NANOS = TimeUnit.DAYS.toNanos(365);
    private static final long MAX_MILLIS = TimeUnit.DAYS.toMillis(365 * 200);

    @Override
    public @Nullable Catamount installed() {
        return Cat.installed();
    }

    @Override
    public Catamount disabled() {
        return Catamount.disabled();
    }

    @Override
    public String address(@Nullable Catamount cat) {
        return identityOf(cat).origin.address();
    }

    @Override
    public String hostName(@Nullable Catamount cat) {
        return identityOf(cat).origin.hostName();
    }

    private static Identity identityOf(@Nullable Catamount cat) {
        return cat == null ? Identity.ofThisProcess("", "") : cat.tracer.identity;
    }

    @Override
    public String newId(Catamount cat) {
        return cat.tracer.identity.nextId(cat.tracer.clock.millis());
    }

    @Override
    public @Nullable Transaction current(Catamount cat) {
        return cat.tracer.threadState().current();
    }

    @Override
    public Object traceOf(Transaction call) {
        return ((Call) call).part.first;
    }

    @Override
    public String parentId(Transaction call) {
        Caller caller = ((Call) call).part.first.caller;
        return caller == null ? "" : caller.parentId;
    }

    @Override
    public String rootId(Transaction call) {
        Caller caller = ((Call) call).part.first.caller;
        return caller == null ? "" : caller.rootId;
    }

    @Override
    public void link(Transaction call, @Nullable String id, @Nullable String parentId, @Nullable String rootId) {
        ((Call) call)
                .part.first.link(
                        Propagation.printable(id), Propagation.printable(parentId), Propagation.printable(rootId));
    }

    @Override
    public Transaction begin(Catamount cat, @Nullable Transaction parent, Kind kind, String type, String name) {
        // A heartbeat cannot be added up, so it has a tree of its own that no sample leaves out.
        Call call = kind == Kind.HEARTBEAT
                ? cat.tracer.startTrace(false, Texts.name(type), Texts.name(name), null, true)
                : cat.tracer.start((Call) parent, kind == Kind.TRANSACTION, type, name);
        if (kind != Kind.TRANSACTION && kind != Kind.EVENT) {
            call.extras().kind = SpanKind.valueOf(kind.name());
        }
        return call;
    }

    @Override
    public void relabel(Transaction call, String type, String name) {
        if (((Call) call).isOpen()) {
            ((Call) call).type = Texts.name(type);
            call.name(name);
        }
    }

    @Override
    public void measure(Transaction metric, String kind, int count, double sum) {
        ((Call) metric).extras().measure = new Measure(MetricKind.valueOf(kind), count, sum);
    }

    @Override
    public void end(Transaction transaction, String status, String data, long startMillis, long durationNanos) {
        Call call = (Call) transaction;
        Call.Extras extras = call.extras;
        call.status(extras != null && extras.measure != null ? extras.measure.kind.name() : status);
        if (!data.isEmpty()) {
            call.append(data);
        }
        if (startMillis > 0 && startMillis < MAX_MILLIS) {
            call.extras().startMillis = startMillis;
        }
        call.closeAfter(Math.min(durationNanos, MAX_DURATION_NANOS));
    }

    @Override
    public void error(Catamount cat, Throwable error, @Nullable String message) {
        ThreadState thread = cat.tracer.threadState();
        Call parent = thread.current();
        if (thread.lastError.isNewToRecord(error, parent)) {
            String lead = message == null ? "" : Texts.cut(message, Texts.MAX_MESSAGE_CHARS) + " ";
            cat.tracer.error(parent, lead, error, "");
        }
    }

    @Override
    public void heartbeatGroups(Catamount cat, Supplier<Map<String, Map<String, Double>>> groups) {
        if (cat.reporter != null) {
            cat.reporter.heartbeat.setMoreGroups(groups);
        }
    }
}
