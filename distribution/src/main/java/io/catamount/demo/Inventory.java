package io.catamount.demo;

/** Stock levels. The {@link StockLockIncident} begins here: reads go on as usual, but updates wait for locks. */
final class Inventory {
    private static final String RESERVE = "UPDATE stock SET reserved = reserved + ? WHERE product_id = ?";

    private final Simulation simulation;
    private final DemoService service;
    private final SimulatedDatabase database;

    Inventory(Simulation simulation, DemoService service, SimulatedDatabase database) {
        this.simulation = simulation;
        this.service = service;
        this.database = database;
    }

    void available(DemoHost caller, int product) {
        service.call(caller, "Service", "inventory.available", (host, request) -> {
            database.execute(host, "SELECT on_hand - reserved FROM stock WHERE product_id = ?", 2, product);
            request.event("Stock", simulation.chance(0.06) ? "low" : "in stock");
        });
    }

    void reserve(DemoHost caller, int product) {
        service.call(caller, "Service", "inventory.reserve", (host, request) -> {
            double lockedMillis = StockLockIncident.isOn(simulation.sinceOrigin()) ? simulation.around(1_400, 0.6) : 0;
            database.executeBehindLock(host, RESERVE, 3.5, lockedMillis, 1, product);
            database.execute(host, "INSERT INTO reservations (product_id, quantity) VALUES (?, ?)", 2.5, product, 1);
            host.cat.count("stock.reserved", 1, "warehouse", product % 3 == 0 ? "north" : "south");
        });
    }
}
