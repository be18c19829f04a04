package io.catamount.demo;

import java.util.List;

/** Turns carts into orders. */
final class Checkout {
    private static final List<String> REGIONS = List.of("europe", "europe", "americas", "americas", "asia");

    private final Simulation simulation;
    private final DemoService service;
    private final SimulatedDatabase database;
    private final Cart cart;
    private final Inventory inventory;
    private final Payment payment;
    private final OrderQueue queue;
    private long lastOrder = 700_000;

    Checkout(
            Simulation simulation,
            DemoService service,
            SimulatedDatabase database,
            Cart cart,
            Inventory inventory,
            Payment payment,
            OrderQueue queue) {
        this.simulation = simulation;
        this.service = service;
        this.database = database;
        this.cart = cart;
        this.inventory = inventory;
        this.payment = payment;
        this.queue = queue;
    }

    void placeOrder(DemoHost caller, int customer, int product) {
        service.call(caller, "URL", "POST /orders", (host, request) -> {
            long order = ++lastOrder;
            long total = Math.round(simulation.around(60, 0.6));
            request.data("order", order);
            cart.read(host, customer);
            inventory.reserve(host, product);
            payment.charge(host, order, total);
            database.execute(
                    host, "INSERT INTO orders (id, customer_id, total) VALUES (?, ?, ?)", 4, order, customer, total);
            queue.send(host, order);

            String region = simulation.anyOf(REGIONS);
            request.event("Order", "placed");
            host.cat.count("orders", 1, "region", region);
            host.cat.count("revenue", total, "region", region);
        });
    }

    /** An N+1 query, for the request cost report to find. */
    void listOrders(DemoHost caller, int customer) {
        service.call(caller, "URL", "GET /orders", (host, request) -> {
            database.execute(host, "SELECT * FROM orders WHERE customer_id = ?", 3, customer);
            for (int left = simulation.random.nextInt(4, 16); left > 0; left--) {
                long order = lastOrder - simulation.random.nextInt(100_000);
                database.execute(host, "SELECT * FROM order_items WHERE order_id = ?", 1.8, order);
            }
        });
    }
}
