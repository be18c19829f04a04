package io.catamount.demo;

import io.catamount.client.Transaction;
import java.io.IOException;

/** Confirms placed orders by mail, from the queue. */
final class OrderWorker {
    private final Simulation simulation;
    private final SimulatedDatabase database;
    private final RareFailure fullMailbox;

    OrderWorker(Simulation simulation, SimulatedDatabase database) {
        this.simulation = simulation;
        this.database = database;
        this.fullMailbox = new RareFailure(simulation, 500);
    }

    void confirm(DemoHost host, long order) throws IOException {
        database.execute(host, "SELECT * FROM orders WHERE id = ?", 2, order);
        mail(host, "confirmation");
        database.execute(host, "UPDATE orders SET status = ? WHERE id = ?", 3, "confirmed", order);
    }

    private void mail(DemoHost host, String template) throws IOException {
        try (Transaction mail = host.cat.transaction("Mail", template)) {
            simulation.work(14);
            if (fullMailbox.happens()) {
                mail.status("452");
                throw new IOException("452 4.2.2 The recipient's mailbox is full");
            }
            mail.event("Mail", "sent");
            host.cat.count("mails.sent", 1, "template", template);
        }
    }
}
