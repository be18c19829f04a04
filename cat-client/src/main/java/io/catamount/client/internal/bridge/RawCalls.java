package io.catamount.client.internal.bridge;

import io.catamount.client.Catamount;
import io.catamount.client.Transaction;
import io.catamount.client.internal.aggregate.MetricSample;
import io.catamount.client.internal.aggregate.MetricSampleKind;
import io.catamount.client.internal.report.Reporter;
import io.catamount.client.internal.safety.SafeText;
import io.catamount.client.internal.trace.Call;
import io.catamount.client.internal.trace.CallAdmission;
import io.catamount.client.internal.trace.CallerContext;
import io.catamount.client.internal.trace.ClientIdentity;
import io.catamount.client.internal.trace.Propagation;
import io.catamount.client.internal.trace.TracePart;
import io.catamount.client.internal.trace.Tracer;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.Tags;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Calls whose kind, times and ids the application sets itself, as CAT's API allows. For cat-compat and the integrations. */
public final class RawCalls {
    private static final ClientAccess CLIENT = Catamount.builder();

    // Values beyond these could have the server reject a block, and with it the calls of others.
    private static final long MAX_DURATION_NANOS = TimeUnit.DAYS.toNanos(365);
    private static final long MAX_MILLIS = TimeUnit.DAYS.toMillis(365 * 200);

    /** What a call is sent as. */
    public enum Kind {
        TRANSACTION,
        EVENT,
        LOG,
        METRIC,
        HEARTBEAT
    }

    private RawCalls() {}

    /** The facade's instance, without starting one. */
    public static @Nullable Catamount installed() {
        return CLIENT.installed();
    }

    /** A new instance that records nothing. */
    public static Catamount disabled() {
        return CLIENT.disabled();
    }

    /** With no instance, the address that one would take by default. The same goes for the host name. */
    public static String address(@Nullable Catamount cat) {
        return identityOf(cat).origin.address();
    }

    public static String hostName(@Nullable Catamount cat) {
        return identityOf(cat).origin.hostName();
    }

    private static ClientIdentity identityOf(@Nullable Catamount cat) {
        return cat == null
                ? ClientIdentity.ofThisProcess(new ServiceKey("", "", ""), "", "")
                : CLIENT.tracerOf(cat).identity;
    }

    public static String newId(Catamount cat) {
        return identityOf(cat).nextId(CLIENT.tracerOf(cat).clock.millis());
    }

    public static @Nullable Transaction current(Catamount cat) {
        return (Transaction) CLIENT.tracerOf(cat).threadContext().current();
    }

    /** The same object for all calls of this process's share of a trace. */
    public static TracePart traceOf(Transaction call) {
        return ((Call) call).part.first;
    }

    /** Sets the ids of the call's tree. One that is null or malformed changes nothing. */
    public static void link(Transaction call, @Nullable String id, @Nullable String parentId, @Nullable String rootId) {
        traceOf(call).link(Propagation.printable(id), Propagation.printable(parentId), Propagation.printable(rootId));
    }

    /** Empty if the trace began here, as is the root's id. */
    public static String parentId(Transaction call) {
        CallerContext caller = traceOf(call).caller;
        return caller == null ? "" : caller.parentId;
    }

    public static String rootId(Transaction call) {
        CallerContext caller = traceOf(call).caller;
        return caller == null ? "" : caller.rootId;
    }

    /** Starts a call that is no thread's current one. */
    public static Transaction begin(Catamount cat, @Nullable Transaction parent, Kind kind, String type, String name) {
        Tracer tracer = CLIENT.tracerOf(cat);
        // A heartbeat cannot be aggregated, so it has a tree of its own that is always sampled.
        Call call = kind == Kind.HEARTBEAT
                ? tracer.startTrace(false, SafeText.name(type), SafeText.name(name), null, true)
                : tracer.start((Call) parent, kind == Kind.TRANSACTION, type, name);
        if (kind != Kind.TRANSACTION && kind != Kind.EVENT) {
            call.extras().kind = SpanKind.valueOf(kind.name());
        }
        return (Transaction) call;
    }

    public static void relabel(Transaction call, String type, String name) {
        if (((Call) call).isOpen()) {
            ((Call) call).type = SafeText.name(type);
            call.name(name);
        }
    }

    /** Marks a call that is named for a queue as sending to it, or as handling its messages. */
    public static void queue(Transaction call, boolean sends) {
        ((Call) call).extras().queue = sends ? Tags.SEND : Tags.RECEIVE;
    }

    /** Asks the rules that name an outgoing call's type. Returns the nanoseconds by which to delay the call, unless it was refused. */
    public static long admit(Transaction call) {
        ((Call) call).onlyTypedRules = true;
        return CallAdmission.admitAs((Call) call, ((Call) call).name);
    }

    /** The same, and waits for the call's turn. */
    public static void admitAndWait(Transaction call) {
        ((Call) call).onlyTypedRules = true;
        call.admit();
    }

    /** Adds so many amounts to a metric, which together come to the sum. */
    public static void amounts(Catamount cat, String name, long count, double sum, String[] tags) {
        Tracer tracer = CLIENT.tracerOf(cat);
        if (count > 0 && Double.isFinite(sum)) {
            tracer.aggregator.addMetric(
                    new MetricSample(MetricSampleKind.SUM, count, sum),
                    SafeText.name(name),
                    tags,
                    tracer.clock.millis());
        }
    }

    public static void httpMethod(Transaction call, String method) {
        ((Call) call).setHttpMethod(method);
    }

    public static void httpStatus(Transaction call, int status) {
        ((Call) call).setHttpStatus(status);
    }

    /** Gives a metric its values. The kind is {@code COUNT}, {@code SUM} or {@code DURATION}, and the sum is finite. */
    public static void measure(Transaction metric, String kind, int count, double sum) {
        ((Call) metric).extras().metric = new MetricSample(MetricSampleKind.valueOf(kind), count, sum);
    }

    /** Closes the call. A start of zero keeps the start that the clock gave it. */
    public static void end(Transaction transaction, String status, String data, long startMillis, long durationNanos) {
        Call call = (Call) transaction;
        Call.Extras extras = call.extras;
        call.setStatus(extras != null && extras.metric != null ? extras.metric.kind.name() : status);
        if (!data.isEmpty()) {
            call.append(data);
        }
        if (startMillis > 0 && startMillis < MAX_MILLIS) {
            call.extras().startMillis = startMillis;
        }
        call.closeAfter(Math.min(durationNanos, MAX_DURATION_NANOS));
    }

    /** Records an error in this thread's transaction, with the message before its stack. */
    public static void error(Catamount cat, Throwable error, @Nullable String message) {
        Tracer tracer = CLIENT.tracerOf(cat);
        Call parent = tracer.threadContext().current();
        if (tracer.threadContext().errors.isNewToRecord(error, parent)) {
            String prefix = message == null ? "" : SafeText.cut(message, SafeText.MAX_MESSAGE_CHARS) + " ";
            tracer.error(parent, prefix, error, "");
        }
    }

    /** Adds figures to each heartbeat, by group and name. The supplier must not throw. */
    public static void heartbeatGroups(Catamount cat, Supplier<Map<String, Map<String, Double>>> groups) {
        Reporter reporter = CLIENT.reporterOf(cat);
        if (reporter != null) {
            reporter.heartbeat.setMoreGroups(groups);
        }
    }
}
