package io.catamount.demo;

import io.catamount.client.Transaction;

/** A cache. Its calls are named {@code category:operation}, and the key is data. */
final class SimulatedRedis {
    private static final String ADDRESS = "10.0.20.11:6379";

    private final Simulation simulation;

    SimulatedRedis(Simulation simulation) {
        this.simulation = simulation;
    }

    /** Returns whether it was a hit. */
    boolean get(DemoHost host, String category, Object key, double hitRate) {
        try (Transaction call = begin(host, category + ":get", key)) {
            simulation.work(0.8);
            boolean hit = simulation.chance(hitRate);
            if (!hit) {
                call.event("Cache.redis", category + ":missed");
            }
            return hit;
        }
    }

    void set(DemoHost host, String category, Object key) {
        try (Transaction call = begin(host, category + ":set", key)) {
            simulation.work(1);
        }
    }

    private static Transaction begin(DemoHost host, String name, Object key) {
        Transaction call = host.cat.transaction("Cache.redis", name).data("key", key);
        call.event("Cache.redis.server", ADDRESS);
        return call;
    }
}
