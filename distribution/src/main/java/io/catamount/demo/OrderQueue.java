package io.catamount.demo;

import io.catamount.client.Transaction;
import java.time.Duration;

/** Carries placed orders to the worker. Nobody waits for a message, so handling it is a trace of its own. */
final class OrderQueue {
    private static final String NAME = "orders.placed";

    private final Simulation simulation;
    private final DemoService consumers;
    private final OrderWorker worker;

    OrderQueue(Simulation simulation, DemoService consumers, OrderWorker worker) {
        this.simulation = simulation;
        this.consumers = consumers;
        this.worker = worker;
    }

    void send(DemoHost sender, long order) {
        try (Transaction send = sender.cat.transaction("Queue.send", NAME).data("order", order)) {
            simulation.work(1.5);
            String senderTrace = send.traceId();
            Duration wait = Duration.ofMillis(Math.round(simulation.around(120, 0.6)));
            simulation.after(wait, () -> receive(order, senderTrace, wait));
        }
    }

    private void receive(long order, String senderTrace, Duration wait) {
        consumers.accept("Queue.receive", NAME, (host, message) -> {
            message.data("order", order).data("sentBy", senderTrace);
            host.cat.time("queue.wait", wait, "queue", NAME);
            worker.confirm(host, order);
        });
    }
}
