package io.catamount.demo;

import io.catamount.client.Transaction;
import java.net.SocketException;
import java.time.Duration;
import java.util.List;

/** Takes payments through a provider, which is outside the shop and so known only by its address. */
final class Payment {
    private static final String PROVIDER = "api.payments.example:443";
    private static final List<String> METHODS = List.of("card", "card", "card", "wallet", "invoice");

    private final Simulation simulation;
    private final DemoService service;
    private final SimulatedDatabase database;
    private final RareFailure reset;

    Payment(Simulation simulation, DemoService service, SimulatedDatabase database) {
        this.simulation = simulation;
        this.service = service;
        this.database = database;
        this.reset = new RareFailure(simulation, 600);
    }

    void charge(DemoHost caller, long order, long amount) {
        service.call(caller, "URL", "POST /charges", (host, request) -> {
            String method = simulation.anyOf(METHODS);
            request.attribute("payment.method", method).attribute("payment.amount", amount);
            long start = simulation.epochNanos();
            authorize(host);
            host.cat.time("payment.authorization", Duration.ofNanos(simulation.epochNanos() - start), "method", method);
            database.execute(host, "INSERT INTO charges (order_id, amount) VALUES (?, ?)", 3, order, amount);
            request.event("Payment", method);
        });
    }

    private void authorize(DemoHost host) throws SocketException {
        try (Transaction call = host.cat.transaction("Call", "POST /v1/authorizations")) {
            call.event("Call.server", PROVIDER);
            simulation.work(28);
            if (reset.happens()) {
                call.status("connection reset");
                throw new SocketException("Connection reset");
            }
        }
    }
}
