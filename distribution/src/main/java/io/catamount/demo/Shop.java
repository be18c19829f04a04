package io.catamount.demo;

import io.catamount.client.CatamountBuilder;
import io.catamount.common.time.Clock;
import io.catamount.server.StartupException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** The whole shop, on one thread: it simulates the past day as fast as it can, and then keeps pace with the clock. */
final class Shop implements AutoCloseable {
    /** More than a day, so that the last hours can be compared with yesterday's. */
    static final Duration HISTORY = Duration.ofHours(26);

    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final Duration RECENT = Duration.ofHours(3);
    private static final Duration EARLY_HEARTBEAT_INTERVAL = Duration.ofMinutes(10);

    /** Few enough that no client's memory fills, which would cost traces. */
    private static final int TASKS_PER_FLUSH = 4_000;

    private final Simulation simulation;
    private final DemoHosts hosts;
    private final Thread thread = new Thread(this::run, "shop");
    private final CompletableFuture<Boolean> caughtUp = new CompletableFuture<>();
    private boolean closed;

    Shop(Supplier<CatamountBuilder> clientSettings, Clock clock) {
        long thisMinute = clock.millis() / MINUTE.toMillis() * MINUTE.toMillis();
        simulation = new Simulation(clock, thisMinute, HISTORY);
        hosts = new DemoHosts(simulation, clientSettings);
    }

    /** Returns once the server has acknowledged the history: true, or false if the shop was closed first. */
    boolean open() {
        synchronized (this) {
            if (closed) {
                return false;
            }
            thread.start();
        }
        try {
            return caughtUp.join();
        } catch (CompletionException e) {
            throw new StartupException("the demo's shop cannot start: " + e.getCause(), e);
        }
    }

    private void run() {
        try (hosts) {
            build();
            for (long tasks = 1; !thread.isInterrupted(); tasks++) {
                simulation.runNextTask();
                boolean arrived = !caughtUp.isDone() && !simulation.isInThePast();
                if (arrived || tasks % TASKS_PER_FLUSH == 0) {
                    flush();
                }
                if (arrived) {
                    caughtUp.complete(!thread.isInterrupted());
                }
            }
        } catch (RuntimeException e) {
            if (!caughtUp.completeExceptionally(e)) {
                throw e;
            }
        } finally {
            caughtUp.complete(false);
        }
    }

    private void flush() {
        if (!hosts.flush() && !thread.isInterrupted() && !caughtUp.isDone()) {
            throw new IllegalStateException("the server does not take its data");
        }
    }

    private void build() {
        DemoService storefronts = hosts.start("storefront", 3);
        SimulatedRedis redis = new SimulatedRedis(simulation);
        SimulatedDatabase orders = new SimulatedDatabase(simulation, "orders", "10.0.21.11");
        SimulatedDatabase payments = new SimulatedDatabase(simulation, "payments", "10.0.21.12");
        SimulatedDatabase products = new SimulatedDatabase(simulation, "products", "10.0.21.13");
        SimulatedDatabase warehouse = new SimulatedDatabase(simulation, "warehouse", "10.0.21.14");

        Inventory inventory = new Inventory(simulation, hosts.start("inventory", 3), warehouse);
        Catalog catalog = new Catalog(
                simulation, hosts.startWithCanary("catalog", 2, Catalog.CANARY_FROM), products, redis, inventory);
        Cart cart = new Cart(simulation, hosts.start("production", "cart", 2, Duration.ofHours(7)), redis);
        Payment payment = new Payment(simulation, hosts.start("payment", 2), payments);
        OrderQueue queue = new OrderQueue(simulation, hosts.start("worker", 2), new OrderWorker(simulation, orders));
        Checkout checkout =
                new Checkout(simulation, hosts.start("checkout", 2), orders, cart, inventory, payment, queue);

        new TrafficGenerator(simulation, new Storefront(simulation, storefronts, redis, catalog, cart, checkout))
                .expectNext();
        new Staging(simulation, hosts).smokeTest();
        simulation.after(Duration.ofSeconds(5), cart::expireOldCarts);
        simulation.after(MINUTE.dividedBy(2), this::sendHeartbeat);
    }

    /** Heartbeats are costly to count, so the early hours have fewer. */
    private void sendHeartbeat() {
        boolean early = simulation.sinceOrigin().plus(RECENT).isNegative();
        simulation.after(early ? EARLY_HEARTBEAT_INTERVAL : MINUTE, this::sendHeartbeat);
        hosts.sendHeartbeat();
    }

    /** Lets the request under way finish, and closes the clients. Safe for any thread, at any time. */
    @Override
    public synchronized void close() {
        closed = true;
        thread.interrupt();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
