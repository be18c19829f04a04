package io.catamount.demo;

import java.io.InvalidClassException;

/** Products, from the cache if they are there. */
final class Catalog {
    private final Simulation simulation;
    private final Service service;
    private final Database database;
    private final Redis redis;
    private final Inventory inventory;
    private final Mishap staleEntry;

    Catalog(Simulation simulation, Service service, Database database, Redis redis, Inventory inventory) {
        this.simulation = simulation;
        this.service = service;
        this.database = database;
        this.redis = redis;
        this.inventory = inventory;
        this.staleEntry = new Mishap(simulation, 300);
    }

    void featured(Host caller) {
        service.call(caller, "Service", "catalog.featured", (host, request) -> {
            if (!redis.get(host, "featured", "home", 0.95)) {
                database.execute(host, "SELECT * FROM products ORDER BY sales DESC LIMIT ?", 9, 12);
                redis.set(host, "featured", "home");
            }
        });
    }

    void search(Host caller, String words, int page) {
        service.call(caller, "Service", "catalog.search", (host, request) -> {
            database.execute(
                    host, "SELECT * FROM products WHERE MATCH (title) AGAINST (?) LIMIT ?", 16, words, 20 * page);
            request.event("Search", simulation.chance(0.07) ? "no results" : "results");
            host.cat.count("searches", 1, "words", words);
        });
    }

    void product(Host caller, int product) {
        service.call(caller, "Service", "catalog.product", (host, request) -> {
            if (!isCached(host, product)) {
                database.execute(host, "SELECT * FROM products WHERE id = ?", 2.5, product);
                redis.set(host, "product", product);
            }
            inventory.available(host, product);
        });
    }

    private boolean isCached(Host host, int product) {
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
