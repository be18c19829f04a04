package io.catamount.client;

import io.catamount.client.internal.trace.Call;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A transaction or event that a {@link Recorder} saw. */
public final class RecordedCall {
    private final Call call;
    private final String data;
    private volatile @Nullable RecordedCall parent;

    RecordedCall(Call call) {
        this.call = call;
        this.data = call.extras().data.toString();
    }

    void setParent(@Nullable RecordedCall value) {
        parent = value;
    }

    /** False for an event or a log line. */
    public boolean isTransaction() {
        return call.timed;
    }

    public String type() {
        return call.type;
    }

    public String name() {
        return call.name;
    }

    public String status() {
        return call.status;
    }

    public boolean failed() {
        return call.failed();
    }

    /** Whether flow control refused it. */
    public boolean blocked() {
        return call.isBlocked();
    }

    /** Its {@code key=value} pairs joined by {@code &}, or an error's stack trace. */
    public String data() {
        return data;
    }

    /** Empty if none was given, as are the host and the database. */
    public String peer() {
        return call.extras().peer;
    }

    public String host() {
        return call.extras().host;
    }

    public String database() {
        return call.extras().database;
    }

    public Duration duration() {
        return Duration.ofNanos(call.durationNanos());
    }

    /** The id of the trace's first tree, which is the same in every service that the trace passes through. */
    public String rootTraceId() {
        return call.part.rootId();
    }

    /** Null at a root, and while the parent is still open. */
    public @Nullable RecordedCall parent() {
        return parent;
    }

    @Override
    public String toString() {
        return type() + " " + name() + (failed() ? " (" + status() + ")" : "");
    }
}
