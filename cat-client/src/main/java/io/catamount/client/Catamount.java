package io.catamount.client;

import io.catamount.client.internal.aggregate.MetricSampleKind;
import io.catamount.client.internal.peer.OwnHosts;
import io.catamount.client.internal.report.Reporter;
import io.catamount.client.internal.safety.ClientLog;
import io.catamount.client.internal.safety.SafeText;
import io.catamount.client.internal.trace.CallAdmission;
import io.catamount.client.internal.trace.CallerContext;
import io.catamount.client.internal.trace.ClientIdentity;
import io.catamount.client.internal.trace.Propagation;
import io.catamount.client.internal.trace.Tracer;
import io.catamount.common.internal.limits.BadLimitException;
import io.catamount.common.internal.limits.LimitCheck;
import io.catamount.common.mask.Masker;
import io.catamount.common.message.Span;
import io.catamount.common.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Executor;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An application's connection to Catamount. One is enough for a process, and it is safe for any thread.
 *
 * <pre>{@code
 * Catamount cat = Catamount.start("shop", "cat.internal:2280");
 * try (Transaction request = cat.transaction("URL", "/pay")) {
 *     ...
 * }
 * }</pre>
 *
 * Only starting it and setting limits can throw, for what is wrong in them. Recording never blocks or throws, takes nulls, and keeps
 * within a fixed amount of memory, whatever the server does.
 */
public final class Catamount implements AutoCloseable {
    final Tracer tracer;
    final @Nullable Reporter reporter;

    Catamount(Tracer tracer, @Nullable Reporter reporter) {
        this.tracer = tracer;
        this.reporter = reporter;
    }

    /** Starts with the domain, and one or more {@code host:port} separated by commas. It does not wait to connect. */
    public static Catamount start(String domain, String servers) {
        return builder().domain(domain).servers(servers).start();
    }

    /** Starts from system properties and variables alone, such as {@code cat.domain} or {@code CAT_DOMAIN}. */
    public static Catamount start() {
        return builder().start();
    }

    /** A setting that is not given to the builder comes from a system property, else a variable, else its default. */
    public static CatamountBuilder builder() {
        return new CatamountBuilder();
    }

    /** The application's name. Empty for an instance that records nothing. */
    public String domain() {
        return tracer.identity.service.name();
    }

    /** Starts a child of this thread's current transaction, or else a new trace, and makes it current until closed. */
    public Transaction transaction(@Nullable String type, @Nullable String name) {
        return (CallTransaction) tracer.startCurrent(type, name);
    }

    /**
     * Starts the transaction for an incoming request, and makes it current. It continues the caller's trace if the
     * headers name one, and is never a child of whatever this thread was doing before, which is current again once it closes.
     *
     * <p>A {@code URL} or {@code Service} takes the caller's domain as its peer, if the headers give it.
     *
     * @param headers gives a request header's value, or null
     */
    public Transaction entry(
            @Nullable String type, @Nullable String name, @Nullable Function<String, @Nullable String> headers) {
        CallerContext caller = null;
        try {
            caller = headers == null ? null : Propagation.extract(headers);
        } catch (Throwable e) {
            ClientLog.rethrowIfFatal(e);
            tracer.log.failed("reading trace headers", e);
        }
        CallTransaction call = (CallTransaction) tracer.startEntry(type, name, caller);
        // Reports take any other type that has a peer for an outgoing call.
        return caller != null && call.isIncoming() ? call.peer(caller.domain) : call;
    }

    /**
     * Starts a transaction as {@link #transaction} does, and asks flow control to {@linkplain Transaction#admit admit} it.
     *
     * <pre>{@code
     * try (Transaction call = cat.guard("Call", "stock.reserve")) {
     *     if (call.refusal() != null) {
     *         return backOrder();
     *     }
     *     ... // Call fail on an error, or no breaker will see it.
     * }
     * }</pre>
     */
    public Transaction guard(@Nullable String type, @Nullable String name, @Nullable Object @Nullable ... arguments) {
        CallTransaction call = (CallTransaction) tracer.startCurrent(type, name);
        CallAdmission.admit(call, arguments, false, call.startNanos);
        return call;
    }

    /**
     * Sets the application's own rules, in place of those that it set before. They apply beside the server's.
     *
     * @throws IllegalArgumentException naming a rule that makes no sense, having changed nothing
     */
    public void limit(Limit... limits) {
        if (limits.length > LimitCheck.MAX_RULES) {
            throw new IllegalArgumentException(
                    "there can be " + LimitCheck.MAX_RULES + " limits, not " + limits.length);
        }
        for (Limit limit : limits) {
            try {
                LimitCheck.check(limit.rule);
            } catch (BadLimitException e) {
                throw new IllegalArgumentException(
                        "the limit \"" + limit.rule.getName() + "\" is wrong in " + e.getMessage(), e);
            }
        }
        tracer.flow.setOwn(Arrays.stream(limits).map(limit -> limit.rule).collect(Collectors.toList()));
    }

    public void event(@Nullable String type, @Nullable String name) {
        event(type, name, Span.SUCCESS, null);
    }

    /** Records an event in the current transaction, if there is one. Any status but {@code "0"} is a failure. */
    public void event(@Nullable String type, @Nullable String name, @Nullable String status, @Nullable String data) {
        tracer.event(tracer.threadContext().current(), type, name, status, data);
    }

    /** Records an error with its causes, without failing the current transaction. */
    public void error(@Nullable Throwable error) {
        tracer.error(tracer.threadContext().current(), error);
    }

    /** Adds to a counter. Tags are keys and values in turn. */
    public void count(@Nullable String name, long amount, @Nullable String @Nullable ... tags) {
        tracer.metric(MetricSampleKind.COUNT, name, (double) amount, tags);
    }

    /** Records a reading of a level, such as the length of a queue. */
    public void gauge(@Nullable String name, double value, @Nullable String @Nullable ... tags) {
        tracer.metric(MetricSampleKind.GAUGE, name, value, tags);
    }

    /** Records a duration that is not a transaction. */
    public void time(@Nullable String name, @Nullable Duration duration, @Nullable String @Nullable ... tags) {
        if (duration != null) {
            tracer.metric(
                    MetricSampleKind.DURATION,
                    name,
                    (double) duration.getSeconds() * 1e3 + duration.getNano() / 1e6,
                    tags);
        }
    }

    /** Adds a reading to each minute's heartbeat, in place of any of the same name. Null removes it. */
    public void heartbeatGauge(@Nullable String name, @Nullable DoubleSupplier reading) {
        if (reporter != null) {
            reporter.heartbeat.setGauge(SafeText.name(name), reading);
        }
    }

    /** This thread's current transaction, as a handle for other threads and services. It may be empty. */
    public TraceContext context() {
        return new TraceContext(tracer, tracer.threadContext().current());
    }

    /** An executor that runs each task in the context of the thread that submitted it. */
    public Executor wrap(Executor executor) {
        return task -> executor.execute(context().wrap(task));
    }

    /** Waits until the server has all that is finished so far. False if the time ran out first. */
    public boolean flush(@Nullable Duration timeout) {
        return reporter == null || reporter.flush(timeout == null ? Duration.ZERO : timeout);
    }

    /** How many calls, events and metric values have been dropped. Until the close, the server is told of them too. */
    public long droppedCalls() {
        return tracer.drops.total();
    }

    /** Flushes for a bounded time and ends its threads. The JVM's exit does the same. Later calls record nothing. */
    @Override
    public void close() {
        if (reporter != null) {
            reporter.close();
        }
    }

    /** An instance that records nothing, though contexts and headers still work. */
    static Catamount disabled() {
        Catamount cat = offline(new ClientIdentity("", "", ""), 0);
        cat.tracer.stop();
        return cat;
    }

    /** An instance with no threads and no server. */
    static Catamount offline(ClientIdentity identity, long memoryBytes) {
        return new Catamount(
                new Tracer(identity, memoryBytes, Clock.SYSTEM, Masker.NONE, OwnHosts.PRIVATE, CallTransaction::new),
                null);
    }
}
