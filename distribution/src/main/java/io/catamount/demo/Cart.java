package io.catamount.demo;

import java.time.Duration;
import java.util.ConcurrentModificationException;

/** Carts, which are kept in Redis. */
final class Cart {
    private final Simulation simulation;
    private final DemoService service;
    private final SimulatedRedis redis;
    private final RareFailure secondTab;

    Cart(Simulation simulation, DemoService service, SimulatedRedis redis) {
        this.simulation = simulation;
        this.service = service;
        this.redis = redis;
        this.secondTab = new RareFailure(simulation, 400);
    }

    void add(DemoHost caller, int customer, int product) {
        service.call(caller, "Service", "cart.add", (host, request) -> {
            request.data("product", product);
            boolean exists = redis.get(host, "cart", customer, 0.7);
            if (secondTab.happens()) {
                throw new ConcurrentModificationException("cart " + customer + " was changed by another request");
            }
            redis.set(host, "cart", customer);
            request.event("Cart", exists ? "extended" : "created");
        });
    }

    /** A job that runs every minute. */
    void expireOldCarts() {
        simulation.after(Duration.ofMinutes(1), this::expireOldCarts);
        service.accept("Job", "cart.expire", (host, job) -> {
            simulation.work(6);
            host.cat.gauge(
                    "carts.open",
                    Math.rint(
                            simulation.around(20 + 150 * TrafficGenerator.perSecond(simulation.sinceOrigin()), 0.03)));
        });
    }

    void read(DemoHost caller, int customer) {
        service.call(caller, "Service", "cart.read", (host, request) -> {
            redis.get(host, "cart", customer, 1);
            host.cat.gauge("cart.items", Math.ceil(simulation.around(2, 0.5)));
        });
    }
}
