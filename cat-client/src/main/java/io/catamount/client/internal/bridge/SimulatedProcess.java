package io.catamount.client.internal.bridge;

import io.catamount.client.Catamount;
import io.catamount.client.CatamountBuilder;
import io.catamount.client.internal.profile.StackReader;
import io.catamount.client.internal.report.Reporter;
import io.catamount.client.internal.trace.Call;
import io.catamount.common.internal.profile.ThreadStack;
import java.util.Map;

/**
 * What a client would otherwise learn from its JVM, so that one JVM can simulate many processes, at any time of day.
 * Such a client sends heartbeats only when told to, and is not closed by the JVM's exit.
 */
public interface SimulatedProcess {
    String hostName();

    /** Both the wall time and the elapsed time. The client's own threads ask too, and must see time pass as usual. */
    long epochNanos();

    /** A heartbeat's figures, by group and name. */
    Map<String, Map<String, Double>> readings();

    /** Called as the client starts, with the task that sends one heartbeat. */
    void setHeartbeatTrigger(Runnable heartbeat);

    /** Says that this thread's current transaction has run in this stack, innermost frame first, for so long. */
    static void sample(Catamount cat, StackTraceElement[] stack, long nanos, boolean slow) {
        ClientAccess client = Catamount.builder();
        Call call = client.tracerOf(cat).threadContext().current();
        Reporter reporter = client.reporterOf(cat);
        ThreadStack running = new StackReader().stackOf(stack, Thread.State.RUNNABLE, null, null);
        if (call != null && running != null && reporter != null && reporter.sampler != null) {
            reporter.sampler.collector.add(call.entryPoint(), call, slow, running, nanos, nanos);
        }
    }

    /** Sends the samples of the requests that have ended. Call it on the simulation's thread, between requests. */
    static void reportSamples(Catamount cat) {
        Reporter reporter = ((ClientAccess) Catamount.builder()).reporterOf(cat);
        if (reporter != null && reporter.sampler != null) {
            reporter.sampler.collector.report(false);
        }
    }

    /** As {@link CatamountBuilder#start()}. */
    static Catamount start(CatamountBuilder settings, SimulatedProcess process) {
        return ((ClientAccess) settings).startSimulated(settings, process);
    }
}
