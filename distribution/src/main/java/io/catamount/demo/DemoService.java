package io.catamount.demo;

import io.catamount.client.Transaction;
import io.catamount.client.internal.bridge.SimulatedProcess;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The hosts of one domain, and the instrumentation that a web or RPC framework would put around their handlers. */
final class DemoService {
    private static final double NETWORK_MILLIS = 0.7;

    /** The application's code for one request. */
    interface Handler {
        void handle(DemoHost host, Transaction request) throws Exception;
    }

    /** What a caller gets when a handler throws. */
    static final class CallFailedException extends RuntimeException {
        CallFailedException(String message) {
            super(message);
        }
    }

    private final Simulation simulation;
    private final List<DemoHost> hosts;

    /** A deploy changes the list. */
    DemoService(Simulation simulation, List<DemoHost> hosts) {
        this.simulation = simulation;
        this.hosts = hosts;
    }

    /** Handles what comes from outside, such as a browser's request or a message, as a new trace. */
    void accept(String type, String name, Handler handler) {
        DemoHost host = simulation.anyOf(hosts);
        try (Transaction request = host.cat.transaction(type, name)) {
            handle(host, request, handler);
        }
    }

    /** Both ends of a remote call. They give it the same name, and each names the other. */
    void call(DemoHost caller, String type, String name, Handler handler) {
        DemoHost callee = simulation.anyOf(hosts);
        try (Transaction call = caller.cat.transaction("Call", name).peer(callee.domain)) {
            call.event("Call.server", callee.address);
            Map<String, String> headers = new HashMap<>();
            call.context().inject(headers::put);
            simulation.work(NETWORK_MILLIS);

            boolean succeeded;
            try (Transaction request =
                    callee.cat.entry(type, name, headers::get).peer(caller.domain)) {
                request.event("Service.client", caller.address);
                succeeded = handle(callee, request, handler);
            }

            simulation.work(NETWORK_MILLIS);
            if (!succeeded) {
                call.status("500");
                throw new CallFailedException(callee.domain + " answered " + name + " with status 500");
            }
        }
    }

    private boolean handle(DemoHost host, Transaction request, Handler handler) {
        SimulatedProcess.reportSamples(host.cat);
        if (request.admit() != null) {
            return false;
        }
        long start = simulation.epochNanos();
        DemoHost caller = simulation.running;
        simulation.running = host;
        try {
            simulation.work(0.6);
            handler.handle(host, request);
            simulation.work(0.4);
            return true;
        } catch (Exception e) {
            // Inner calls only set their status, so the stack is recorded once.
            request.fail(e);
            return false;
        } finally {
            simulation.running = caller;
            host.jvm.served(simulation.epochNanos() - start);
        }
    }
}
