package io.catamount.demo;

import java.io.InvalidClassException;
import java.time.Duration;

/** Products, from the cache if they are there. */
final class Catalog {
    /** From then on one pod runs a version that spends long on every request. */
    static final Duration CANARY_FROM = Duration.ofMinutes(-9);

    private static final String CANARY = "1.1.0";

    private final Simulation simulation;
    private final DemoService service;
    private final SimulatedDatabase database;
    private final SimulatedRedis redis;
    private final Inventory inventory;
    private final RareFailure staleEntry;

    Catalog(
            Simulation simulation,
            DemoService service,
            SimulatedDatabase database,
            SimulatedRedis redis,
            Inventory inventory) {
        this.simulation = simulation;
        this.service = service;
        this.database = database;
        this.redis = redis;
        this.inventory = inventory;
        this.staleEntry = new RareFailure(simulation, 300);
    }

    void featured(DemoHost caller) {
        service.call(caller, "Service", "catalog.featured", (host, request) -> {
            applyPromotions(host);
            if (!redis.get(host, "featured", "home", 0.95)) {
                database.execute(host, "SELECT * FROM products ORDER BY sales DESC LIMIT ?", 9, 12);
                redis.set(host, "featured", "home");
            }
        });
    }

    void search(DemoHost caller, String words, int page) {
        service.call(caller, "Service", "catalog.search", (host, request) -> {
            applyPromotions(host);
            database.execute(
                    host, "SELECT * FROM products WHERE MATCH (title) AGAINST (?) LIMIT ?", 16, words, 20 * page);
            request.event("Search", simulation.chance(0.07) ? "no results" : "results");
            host.cat.count("searches", 1, "words", words);
        });
    }

    void product(DemoHost caller, int product) {
        service.call(caller, "Service", "catalog.product", (host, request) -> {
            applyPromotions(host);
            if (!isCached(host, product)) {
                database.execute(host, "SELECT * FROM products WHERE id = ?", 2.5, product);
                redis.set(host, "product", product);
            }
            inventory.available(host, product);
        });
    }

    private void applyPromotions(DemoHost host) {
        if (host.version.equals(CANARY)) {
            compileEveryRule();
        }
    }

    private void compileEveryRule() {
        simulation.work(55);
    }

    private boolean isCached(DemoHost host, int product) {
        try {
            boolean hit = redis.get(host, "product", product, 0.85);
            if (hit && staleEntry.happens()) {
                throw new InvalidClassException("Product", "the cached entry is of an older version");
            }
            return hit;
        } catch (InvalidClassException e) {
            // Worth knowing of, though the request goes on.
            host.cat.error(e);
            return false;
        }
    }
}
