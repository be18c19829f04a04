package io.catamount.client.internal.heartbeat;

import io.catamount.client.internal.safety.ClientLog;
import io.catamount.client.internal.trace.Tracer;
import io.catamount.common.internal.NamedThreads;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the JVM's metrics once a minute, on a thread of its own, since an application's gauge may be slow or hang. */
public final class HeartbeatCollector {
    private static final long INTERVAL_MILLIS = 60_000;
    private static final int MAX_GAUGES = 1_000;

    private final Tracer tracer;
    private final Map<String, DoubleSupplier> gauges = new ConcurrentHashMap<>();
    private final AtomicReference<@Nullable Span> latest = new AtomicReference<>();
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final Thread thread = new NamedThreads("client-heartbeat").newThread(this::run);

    private volatile Supplier<Map<String, Map<String, Double>>> moreGroups = Collections::emptyMap;

    public HeartbeatCollector(Tracer tracer) {
        this.tracer = tracer;
    }

    public void start() {
        thread.start();
    }

    public void stop() {
        stopped.countDown();
        thread.interrupt();
    }

    public void join() throws InterruptedException {
        thread.join(1_000);
    }

    public void setGauge(String name, @Nullable DoubleSupplier reading) {
        if (reading == null) {
            gauges.remove(name);
        } else if (gauges.size() < MAX_GAUGES || gauges.containsKey(name)) {
            gauges.put(name, reading);
        }
    }

    public void setMoreGroups(Supplier<Map<String, Map<String, Double>>> groups) {
        moreGroups = groups;
    }

    /** The heartbeat that has not been sent yet, if there is one. */
    public @Nullable Span take() {
        return latest.getAndSet(null);
    }

    private void run() {
        // The first comes soon after the start, and the rest in the middle of each minute, so none is skipped.
        for (long wait = 1_000; !awaitStop(wait); ) {
            try {
                latest.set(read());
            } catch (Throwable e) {
                tracer.log.failed("reading the JVM's figures", e);
            }
            wait = INTERVAL_MILLIS * 3 / 2 - tracer.clock.millis() % INTERVAL_MILLIS;
        }
    }

    /** An interrupt that is not the close's, such as one left by a gauge, does not end the heartbeats. */
    private boolean awaitStop(long millis) {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        while (true) {
            try {
                return stopped.await(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            } catch (InterruptedException e) {
                // Only the latch means a stop.
            }
        }
    }

    Span read() {
        return of(JvmMetrics.read());
    }

    /** A JVM's figures and the client's own, in the XML form that all of CAT's clients share. */
    public Span of(Map<String, Map<String, Double>> jvm) {
        Map<String, Map<String, Double>> groups = new LinkedHashMap<>(jvm);
        moreGroups.get().forEach(groups::putIfAbsent);
        groups.put("Catamount", Collections.singletonMap("droppedCalls", (double) tracer.drops.total()));
        Map<String, Double> own = new TreeMap<>();
        gauges.forEach((name, gauge) -> {
            try {
                own.put(name, gauge.getAsDouble());
            } catch (Throwable e) {
                ClientLog.rethrowIfFatal(e);
                tracer.log.failed("reading the gauge " + name, e);
            }
        });
        groups.put("Application", own);

        StringBuilder xml = new StringBuilder("<status>");
        groups.forEach((group, readings) -> {
            xml.append("<extension id=\"").append(escape(group)).append("\">");
            readings.forEach((name, value) -> {
                if (Double.isFinite(value)) {
                    xml.append("<extensionDetail id=\"")
                            .append(escape(name))
                            .append("\" value=\"")
                            .append(value)
                            .append("\"/>");
                }
            });
            xml.append("</extension>");
        });
        return Span.builder(SpanKind.HEARTBEAT, "Heartbeat", tracer.identity.origin.host(), tracer.clock.millis())
                .data(xml.append("</status>").toString())
                .build();
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace("\"", "&quot;")
                .replaceAll("[\\p{Cntrl}\\x{FFFE}\\x{FFFF}]", " ");
    }
}
