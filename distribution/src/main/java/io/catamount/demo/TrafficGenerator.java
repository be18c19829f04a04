package io.catamount.demo;

import java.time.Duration;

/** Sends requests to the storefront, at random and with a daily rhythm. */
final class TrafficGenerator {
    private static final double PEAK_PER_SECOND = 2.5;
    private static final double NIGHT_PER_SECOND = 0.1;

    /** The higher, the shorter the busy hours, and the less history there is to compute. */
    private static final int SHARPNESS = 14;

    private static final int PRODUCTS = 400;

    private final Simulation simulation;
    private final Storefront storefront;

    TrafficGenerator(Simulation simulation, Storefront storefront) {
        this.simulation = simulation;
        this.storefront = storefront;
    }

    /** The day peaks at the origin, whatever the hour, since that is when somebody is looking. */
    static double perSecond(Duration sinceOrigin) {
        double days =
                (double) sinceOrigin.toMillis() / (double) Duration.ofDays(1).toMillis();
        double daylight = (1 + Math.cos(2 * Math.PI * days)) / 2;
        return NIGHT_PER_SECOND + (PEAK_PER_SECOND - NIGHT_PER_SECOND) * Math.pow(daylight, SHARPNESS);
    }

    void expectNext() {
        double seconds = simulation.random.nextExponential() / perSecond(simulation.sinceOrigin());
        simulation.after(Duration.ofNanos((long) (seconds * 1e9)), this::visit);
    }

    private void visit() {
        expectNext();
        int customer = simulation.random.nextInt(10_000, 60_000);
        int product = 1_000 + simulation.random.nextInt(PRODUCTS);
        int percent = simulation.random.nextInt(100);
        if (percent < 10) {
            storefront.home();
        } else if (percent < 22) {
            storefront.search();
        } else if (percent < 50) {
            storefront.product(product);
        } else if (percent < 73) {
            storefront.addToCart(customer, product);
        } else if (percent < 94) {
            storefront.checkOut(customer, product);
        } else {
            storefront.orders(customer);
        }
    }
}
