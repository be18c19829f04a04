package io.catamount.demo;

import io.catamount.client.Transaction;
import java.time.Duration;
import java.util.List;

/** The pages that visitors ask for. */
final class Storefront {
    private static final List<String> SEARCHES = List.of("tent", "rain jacket", "trail shoes", "head lamp", "stove");
    private static final List<String> DEVICES = List.of("phone", "phone", "phone", "desktop", "desktop", "tablet");

    private static final List<String> TENANTS = List.of("acme", "acme-eu", "globex", "initech");

    /** From then on, every search in this tenant's shop fails. */
    private static final Duration BAD_TENANT_FROM = Duration.ofMinutes(-10);

    private static final String BAD_TENANT = "globex";

    private final Simulation simulation;
    private final DemoService service;
    private final SimulatedRedis redis;
    private final Catalog catalog;
    private final Cart cart;
    private final Checkout checkout;
    private final RareFailure brokenLink;

    Storefront(
            Simulation simulation,
            DemoService service,
            SimulatedRedis redis,
            Catalog catalog,
            Cart cart,
            Checkout checkout) {
        this.simulation = simulation;
        this.service = service;
        this.redis = redis;
        this.catalog = catalog;
        this.cart = cart;
        this.checkout = checkout;
        this.brokenLink = new RareFailure(simulation, 120);
    }

    void home() {
        service.accept("URL", "GET /", (host, request) -> {
            catalog.featured(host);
            render(host, "home", 9);
        });
    }

    void search() {
        String words = simulation.anyOf(SEARCHES);
        String tenant = simulation.anyOf(TENANTS);
        String page = brokenLink.happens() ? "undefined" : "1";
        service.accept("URL", "GET /search", (host, request) -> {
            request.data("q", words).data("page", page).attribute("tenant.id", tenant);
            if (tenant.equals(BAD_TENANT) && simulation.sinceOrigin().compareTo(BAD_TENANT_FROM) >= 0) {
                throw new IllegalStateException("the search index of " + tenant + " is missing");
            }
            catalog.search(host, words, Integer.parseInt(page));
            render(host, "results", 12);
        });
    }

    void product(int product) {
        service.accept("URL", "GET /product/{id}", (host, request) -> {
            request.data("id", product);
            catalog.product(host, product);
            render(host, "product", 7);
        });
    }

    void addToCart(int customer, int product) {
        service.accept("URL", "POST /cart", (host, request) -> {
            request.data("customer", customer).data("product", product);
            cart.add(host, customer, product);
        });
    }

    void checkOut(int customer, int product) {
        service.accept("URL", "POST /checkout", (host, request) -> {
            identify(host, request, customer);
            checkout.placeOrder(host, customer, product);
            render(host, "receipt", 5);
        });
    }

    void orders(int customer) {
        service.accept("URL", "GET /account/orders", (host, request) -> {
            identify(host, request, customer);
            checkout.listOrders(host, customer);
            render(host, "orders", 6);
        });
    }

    private void identify(DemoHost host, Transaction request, int customer) {
        request.data("customer", customer);
        if (!redis.get(host, "session", customer, 0.9)) {
            request.event("Session", "renewed");
            redis.set(host, "session", customer);
        }
    }

    private void render(DemoHost host, String template, double medianMillis) {
        try (Transaction render = host.cat.transaction("Template", template)) {
            simulation.work(medianMillis);
        }
        host.cat.count("page.views", 1, "device", simulation.anyOf(DEVICES));
    }
}
