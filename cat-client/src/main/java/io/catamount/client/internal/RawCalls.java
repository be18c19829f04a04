package io.catamount.client.internal;

import io.catamount.client.Catamount;
import io.catamount.client.Transaction;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Calls whose kind, times and ids are the caller's to set. This is for the jar with CAT's API, and is no API itself. */
public interface RawCalls {
    RawCalls INSTANCE = Hidden.create(RawCalls.class, "CallEditor");

    /** What a call is sent as. */
    enum Kind {
        TRANSACTION,
        EVENT,
        LOG,
        METRIC,
        HEARTBEAT
    }

    /** The facade's instance, without starting one. */
    @Nullable
    Catamount installed();

    /** A new instance that records nothing. */
    Catamount disabled();

    /** With no instance, what one would take by default. So is the host name. */
    String address(@Nullable Catamount cat);

    String hostName(@Nullable Catamount cat);

    String newId(Catamount cat);

    @Nullable
    Transaction current(Catamount cat);

    /** The same object for all calls of this process's share of a trace. */
    Object traceOf(Transaction call);

    /** Empty if the trace began here, as is the root's id. */
    String parentId(Transaction call);

    String rootId(Transaction call);

    /** Sets the ids of the call's tree. One that is null or malformed changes nothing. */
    void link(Transaction call, @Nullable String id, @Nullable String parentId, @Nullable String rootId);

    /** Starts a call that is no thread's current one. */
    Transaction begin(Catamount cat, @Nullable Transaction parent, Kind kind, String type, String name);

    void relabel(Transaction call, String type, String name);

    /** Gives a metric its values. The kind is {@code COUNT}, {@code SUM} or {@code DURATION}, and the sum is finite. */
    void measure(Transaction metric, String kind, int count, double sum);

    /** Closes the call. A start of zero leaves it as the clock had it. */
    void end(Transaction call, String status, String data, long startMillis, long durationNanos);

    /** Records an error in this thread's transaction, with the message before its stack. */
    void error(Catamount cat, Throwable error, @Nullable String message);

    /** Adds figures to each heartbeat, by group and name. The supplier must not throw. */
    void heartbeatGroups(Catamount cat, Supplier<Map<String, Map<String, Double>>> groups);
}
