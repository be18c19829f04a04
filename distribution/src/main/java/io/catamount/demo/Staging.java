package io.catamount.demo;

import java.time.Duration;

/** A small second environment, which is deployed often, and whose only traffic is a smoke test. */
final class Staging {
    private final Simulation simulation;
    private final DemoService storefront;
    private final DemoService cart;
    private final SimulatedRedis redis;

    Staging(Simulation simulation, DemoHosts hosts) {
        this.simulation = simulation;
        storefront = hosts.start("staging", "storefront", 1, Duration.ZERO);
        cart = hosts.start("staging", "cart", 1, Duration.ofMinutes(157));
        redis = new SimulatedRedis(simulation);
    }

    void smokeTest() {
        simulation.after(Duration.ofSeconds(simulation.isInThePast() ? 60 : 5), this::smokeTest);
        storefront.accept("URL", "/cart", (front, request) -> {
            request.attribute("test.suite", "smoke");
            cart.call(front, "Service", "cart.read", (host, read) -> redis.get(host, "cart", 1, 1));
        });
    }
}
