package io.catamount.client.internal.trace;

import io.catamount.client.internal.aggregate.MetricSample;
import io.catamount.client.internal.flow.FlowDecision;
import io.catamount.client.internal.flow.GuardedCall;
import io.catamount.client.internal.safety.SafeText;
import io.catamount.common.block.AttributeType;
import io.catamount.common.block.TreeWriter;
import io.catamount.common.internal.HttpCodes;
import io.catamount.common.internal.QuotingDialect;
import io.catamount.common.internal.SqlLiterals;
import io.catamount.common.internal.Traceparent;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A transaction or an event. One object is both the application's handle and the record that is sent. It is kept to 72 bytes,
 * with the rare fields in {@link Extras}, since allocating calls is most of what tracing costs an application.
 *
 * <p>A <i>tracked</i> call is in a {@link TracePart}, where the {@link CallCollector} finds it. When memory is short a call is
 * <i>untracked</i>, and closing it adds it to the aggregates. The close is one atomic step, so it is counted once either way.
 */
public abstract class Call implements GuardedCall {
    private static final long OPEN_TRACKED = -1;
    private static final long OPEN_UNTRACKED = -2;
    private static final long ATTRIBUTE_BYTES = 200;
    private static final long LINK_BYTES = 64;
    private static final AtomicLongFieldUpdater<Call> DURATION =
            AtomicLongFieldUpdater.newUpdater(Call.class, "durationNanos");

    public String type;
    public String name;
    /** The length of the type and name that it began with, for which its part is charged. */
    final short labelChars;

    public final boolean timed;
    public boolean onlyTypedRules;
    public final long startNanos;

    /** Null at the root of a trace. It may be in an earlier part. */
    public final @Nullable Call parent;

    /** The part that tracks it. An untracked call still reaches its trace through this. */
    public TracePart part;

    /** The call that was added to the part before this one. */
    @Nullable
    Call previous;

    /** Its index in the part, which never changes once it has been added. */
    public short index;

    final short depth;
    public String status = Span.SUCCESS;
    public volatile @Nullable Extras extras;
    /** Null unless a rule of flow control applied to it. */
    protected @Nullable FlowDecision decision;

    private volatile long durationNanos;

    /** The fields that few calls need. Guarded by the call's monitor. */
    public static final class Extras {
        public final StringBuilder data = new StringBuilder(0);
        public @Nullable Map<String, Object> attributes;
        public int attributeChars;
        public String peer = "";
        public String host = "";
        public String database = "";

        /** See {@link Tags#QUEUE}. */
        public String queue = "";

        public List<W3cIds> links = Collections.emptyList();
        public volatile long w3cSpanId;

        /** See {@link HttpCodes#pack}. */
        public int http;

        /** Whether children of it have been sent in another tree. Only the reporter uses it. */
        public boolean childrenApart;

        /** Set on what is neither a transaction nor an event. */
        public @Nullable SpanKind kind;

        public @Nullable MetricSample metric;

        /** The start that the application set, or zero for the measured one. */
        public long startMillis;

        /** What the data and a longer name have taken of the memory budget; -1 once that has been given back. */
        long chargedBytes;
        /** The longest label that has been charged for since it began. */
        int renamedChars;
    }

    protected Call(TracePart part, @Nullable Call parent, boolean timed, String type, String name, long startNanos) {
        this.part = part;
        this.parent = parent;
        this.timed = timed;
        this.type = type;
        this.name = name;
        this.labelChars = (short) (type.length() + name.length());
        this.startNanos = startNanos;
        this.depth = (short) (parent == null ? 0 : parent.depth + 1);
        DURATION.lazySet(this, OPEN_TRACKED);
    }

    public boolean isOpen() {
        return durationNanos < 0;
    }

    public long durationNanos() {
        return durationNanos;
    }

    public boolean failed() {
        return !status.equals(Span.SUCCESS) && isCounted() && !isBlocked();
    }

    public boolean isBlocked() {
        return decision != null && decision.refusedBy() != null;
    }

    public SpanKind kind() {
        Extras more = extras;
        return more != null && more.kind != null ? more.kind : timed ? SpanKind.TRANSACTION : SpanKind.EVENT;
    }

    /** False for a log line, a metric or a heartbeat. */
    boolean isCounted() {
        Extras more = extras;
        return more == null || more.kind == null;
    }

    public long startMillis() {
        Extras more = extras;
        return more != null && more.startMillis != 0 ? more.startMillis : part.millisAt(startNanos);
    }

    /** The outermost transaction of this process's share of the trace. */
    public Call entryPoint() {
        Call entry = this;
        while (entry.parent != null) {
            entry = entry.parent;
        }
        return entry;
    }

    /** False if it has been closed meanwhile, and so stays tracked. */
    boolean untrack() {
        return DURATION.compareAndSet(this, OPEN_TRACKED, OPEN_UNTRACKED);
    }

    public void finish(long nanos) {
        if (!DURATION.compareAndSet(this, OPEN_TRACKED, nanos)) {
            if (!DURATION.compareAndSet(this, OPEN_UNTRACKED, nanos)) {
                return;
            }
            part.tracer.countUntracked(this);
        }
        if (decision != null) {
            decision.exit(failed());
        }
    }

    public void closeAfter(long nanos) {
        finish(Math.max(0, nanos));
        part.tracer.threadContext().leave(this);
    }

    /** A name decides what is counted, so unlike data it is kept even when there is no room. */
    protected void chargeLabel() {
        int chars = type.length() + name.length();
        if (Tracer.labelBytes(chars) <= Tracer.labelBytes(labelChars)) {
            return;
        }
        synchronized (this) {
            Extras more = extras();
            long bytes = Tracer.labelBytes(chars) - Tracer.labelBytes(Math.max(labelChars, more.renamedChars));
            if (bytes > 0 && more.chargedBytes >= 0 && durationNanos == OPEN_TRACKED) {
                part.tracer.budget.reserve(bytes);
                more.chargedBytes += bytes;
                more.renamedChars = chars;
            }
        }
    }

    @Override
    public String type() {
        return type;
    }

    @Override
    public boolean isIncoming() {
        return parent == null && (type.equals("URL") || type.equals("Service"));
    }

    /** The peer of an incoming request. The peer of any other transaction is its callee. */
    @Override
    public String caller() {
        Call entry = entryPoint();
        Extras more = entry.extras;
        return more != null && entry.isIncoming() ? more.peer : "";
    }

    @Override
    public @Nullable String parameter(@Nullable Object @Nullable [] arguments, String indexOrName) {
        return CallAdmission.parameter(arguments, indexOrName, part.tracer.log);
    }

    public void addData(@Nullable String key, @Nullable Object value) {
        if (durationNanos == OPEN_TRACKED) {
            // Masked here, because the end of the value is not known once the pairs are joined.
            boolean secret = key != null && part.tracer.masker.isSecretKey(key);
            append(key + "=" + (secret ? "***" : SafeText.cut(SafeText.of(value), SafeText.MAX_DATA_CHARS)));
        }
    }

    /** Like data, it is left out when there is no room. */
    protected void setAttribute(@Nullable String key, @Nullable Object value) {
        if (key == null || value == null || durationNanos != OPEN_TRACKED) {
            return;
        }
        String name = SafeText.name(key);
        Object kept = part.tracer.masker.isSecretKey(name)
                ? "***"
                : AttributeType.of(value) == AttributeType.STRING
                        ? withoutLiterals(SafeText.cut(SafeText.of(value), SafeText.MAX_DATA_CHARS))
                        : value;
        int chars = name.length() + (kept instanceof String ? ((String) kept).length() : Long.BYTES);
        synchronized (this) {
            Extras more = extras();
            long bytes = ATTRIBUTE_BYTES + 2L * chars;
            if (more.chargedBytes >= 0
                    && more.attributeChars < 2 * SafeText.MAX_DATA_CHARS
                    && durationNanos == OPEN_TRACKED
                    && part.tracer.budget.tryReserve(bytes)) {
                more.chargedBytes += bytes;
                more.attributeChars += chars;
                more.attributes = more.attributes == null ? new LinkedHashMap<>() : more.attributes;
                more.attributes.put(name, kept);
            }
        }
    }

    @Override
    public boolean takesUntypedRules() {
        return !onlyTypedRules;
    }

    /** Like data, a link is left out when there is no room. */
    protected synchronized void addLink(Traceparent to) {
        Extras more = extras();
        if (more.chargedBytes >= 0
                && more.links.size() < TreeWriter.MAX_LINKS
                && durationNanos == OPEN_TRACKED
                && part.tracer.budget.tryReserve(LINK_BYTES)) {
            more.chargedBytes += LINK_BYTES;
            more.links = more.links.isEmpty() ? new ArrayList<>() : more.links;
            more.links.add(new W3cIds(to.traceIdHigh, to.traceIdLow, to.spanId, 0));
        }
    }

    /** In a column of attributes a statement lies apart from its span, which alone can tell its dialect. */
    private synchronized String withoutLiterals(String text) {
        Map<String, Object> known = extras().attributes;
        QuotingDialect dialect = known == null ? QuotingDialect.UNKNOWN : QuotingDialect.ofAttributes(known);
        return SqlLiterals.isStatement(text) ? SqlLiterals.fold(text, dialect) : text;
    }

    /** Data is only for the trace, so it is left out when there is no room. */
    public synchronized void append(String text) {
        Extras more = extras();
        int room = SafeText.MAX_DATA_CHARS - more.data.length();
        if (room <= 0 || more.chargedBytes < 0 || durationNanos != OPEN_TRACKED) {
            return;
        }
        String added = (more.data.length() == 0 ? "" : "&") + SafeText.cut(text, room);
        // Two bytes a character, and as much again for the builder's slack.
        long bytes = 4L * added.length() + (more.data.length() == 0 ? 100 : 0);
        if (part.tracer.budget.tryReserve(bytes)) {
            more.chargedBytes += bytes;
            more.data.append(added);
        }
    }

    /** Gives up the data, and returns what it had taken of the budget. */
    long releaseData() {
        if (extras == null) {
            return 0;
        }
        synchronized (this) {
            Extras more = extras();
            long bytes = Math.max(0, more.chargedBytes);
            more.chargedBytes = -1;
            more.attributes = null;
            more.links = Collections.emptyList();
            more.data.setLength(0);
            more.data.trimToSize();
            return bytes;
        }
    }

    public synchronized Extras extras() {
        Extras known = extras;
        if (known == null) {
            known = new Extras();
            extras = known;
        }
        return known;
    }

    /** Unlike data, these two are kept when the call is only counted. */
    public synchronized void setHttpMethod(String method) {
        extras().http = HttpCodes.pack(HttpCodes.methodNumber(method), 0);
    }

    public synchronized void setHttpStatus(int code) {
        extras().http = HttpCodes.pack(HttpCodes.methodIn(extras().http), code);
    }

    public void setStatus(@Nullable String value) {
        if (isOpen() && value != null) {
            status = SafeText.cut(value, Tracer.MAX_STATUS_CHARS);
        }
    }
}
