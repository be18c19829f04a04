package io.catamount.client;

import io.catamount.client.internal.flow.FlowDecision;
import io.catamount.client.internal.safety.SafeText;
import io.catamount.client.internal.trace.Call;
import io.catamount.client.internal.trace.CallAdmission;
import io.catamount.client.internal.trace.TracePart;
import io.catamount.common.internal.Traceparent;
import io.catamount.common.message.Span;
import io.catamount.common.schema.LimitRule;
import org.jspecify.annotations.Nullable;

/** The public methods of a {@link Call}. It is a subclass with no fields, so that a call costs one object and no wrapper. */
final class CallTransaction extends Call implements Transaction {
    CallTransaction(TracePart part, @Nullable Call parent, boolean timed, String type, String name, long startNanos) {
        super(part, parent, timed, type, name, startNanos);
    }

    @Override
    public void close() {
        closeAfter(part.tracer.clock.nanos() - startNanos);
    }

    @Override
    public Transaction name(@Nullable String value) {
        if (isOpen() && value != null) {
            name = SafeText.name(value);
            chargeLabel();
        }
        return this;
    }

    @Override
    public @Nullable Refusal admit(@Nullable Object @Nullable ... arguments) {
        CallAdmission.admit(this, arguments, false, part.tracer.clock.nanos());
        return refusal();
    }

    @Override
    public @Nullable Refusal admitUrgently(@Nullable Object @Nullable ... arguments) {
        CallAdmission.admit(this, arguments, true, part.tracer.clock.nanos());
        return refusal();
    }

    @Override
    public @Nullable Refusal refusal() {
        FlowDecision decided = decision;
        LimitRule rule = decided == null ? null : decided.refusedBy();
        return decided == null || rule == null ? null : new Refusal(rule, decided.waitNanos());
    }

    @Override
    public Transaction data(@Nullable String key, @Nullable Object value) {
        addData(key, value);
        return this;
    }

    @Override
    public Transaction attribute(@Nullable String key, @Nullable Object value) {
        setAttribute(key, value);
        return this;
    }

    @Override
    public Transaction link(@Nullable String traceparent) {
        Traceparent target = Traceparent.parse(traceparent);
        if (target != null) {
            part.first.w3cIds(true);
            addLink(target);
        }
        return this;
    }

    @Override
    public Transaction fail(@Nullable Throwable error) {
        if (isOpen()) {
            status = error == null ? "ERROR" : error.getClass().getName();
            part.tracer.error(this, error);
        }
        return this;
    }

    @Override
    public Transaction status(@Nullable String value) {
        setStatus(value);
        return this;
    }

    @Override
    public Transaction peer(@Nullable String service) {
        if (isOpen() && service != null) {
            extras().peer = SafeText.name(service);
        }
        return this;
    }

    @Override
    public Transaction host(@Nullable String address) {
        if (isOpen() && address != null) {
            extras().host = SafeText.name(address);
        }
        return this;
    }

    @Override
    public Transaction database(@Nullable String database) {
        if (isOpen() && database != null) {
            extras().database = SafeText.name(database);
        }
        return this;
    }

    @Override
    public Transaction child(@Nullable String childType, @Nullable String childName) {
        return (CallTransaction) part.tracer.start(this, true, childType, childName);
    }

    @Override
    public void event(@Nullable String eventType, @Nullable String eventName) {
        part.tracer.event(this, eventType, eventName, Span.SUCCESS, null);
    }

    @Override
    public Transaction detach() {
        part.tracer.threadContext().leave(this);
        return this;
    }

    @Override
    public TraceContext context() {
        return new TraceContext(part.tracer, this);
    }

    @Override
    public String traceId() {
        return part.first.id();
    }
}
