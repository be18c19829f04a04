package io.catamount.client.internal.bridge;

import io.catamount.client.Catamount;
import io.catamount.client.CatamountBuilder;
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

    /** As {@link CatamountBuilder#start()}. */
    static Catamount start(CatamountBuilder settings, SimulatedProcess process) {
        return ((ClientAccess) settings).startSimulated(settings, process);
    }
}
