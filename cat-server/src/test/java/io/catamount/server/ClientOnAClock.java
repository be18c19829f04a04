package io.catamount.server;

import io.catamount.client.Catamount;
import io.catamount.client.CatamountBuilder;
import io.catamount.client.internal.bridge.SimulatedProcess;
import io.catamount.common.time.Clock;
import java.util.Map;

/** Starts the real client on a clock that the test owns. */
public record ClientOnAClock(Clock clock) implements SimulatedProcess {
    public static Catamount start(CatamountBuilder settings, int port, Clock clock) {
        return SimulatedProcess.start(settings.servers("127.0.0.1:" + port).closeMillis(0), new ClientOnAClock(clock));
    }

    @Override
    public String hostName() {
        return "host";
    }

    @Override
    public long epochNanos() {
        return clock.millis() * 1_000_000;
    }

    @Override
    public Map<String, Map<String, Double>> readings() {
        return Map.of();
    }

    @Override
    public void setHeartbeatTrigger(Runnable heartbeat) {
        // It sends none.
    }
}
