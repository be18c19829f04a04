package io.catamount.client.internal;

import io.catamount.client.Catamount;
import io.catamount.client.CatamountBuilder;
import java.lang.reflect.Method;
import java.util.Map;

/**
 * What a client would otherwise learn from its JVM, so that one JVM can play many, at any time of day. This is no API.
 * Such a client sends heartbeats only when told to, and is not closed by the JVM's exit.
 */
public interface SimulatedProcess {
    String hostName();

    /** Both the wall time and the elapsed time. The client's own threads ask too, and must see time pass as usual. */
    long epochNanos();

    /** A heartbeat's figures, by group and name. */
    Map<String, Map<String, Double>> readings();

    /** Called as the client starts, with what sends one heartbeat. */
    void beatWith(Runnable heartbeat);

    /** As {@link CatamountBuilder#start}. Reflection keeps this out of the builder's public methods. */
    static Catamount start(CatamountBuilder settings, SimulatedProcess process) {
        try {
            Method simulate = CatamountBuilder.class.getDeclaredMethod("simulate", SimulatedProcess.class);
            simulate.setAccessible(true);
            simulate.invoke(settings, process);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("the builder cannot simulate a process", e);
        }
        return settings.start();
    }
}
