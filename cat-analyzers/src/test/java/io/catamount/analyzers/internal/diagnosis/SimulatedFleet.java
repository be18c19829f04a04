package io.catamount.analyzers.internal.diagnosis;

import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.SpanDetail;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A random fleet, and an hour and a quarter of its traces. Durations are log-normal with a Pareto tail, a few calls fail in health,
 * traffic and latency follow the time of day, and pods are replaced as it runs. Faults begin in the last quarter of an hour.
 */
final class SimulatedFleet {
    static final long MINUTE = 60_000;
    static final int PODS = 6;
    static final String BAD_TENANT = "tenant-3";

    enum Kind {
        SLOW_SERVICE,
        SLOW_STATEMENT,
        SLOW_NETWORK,
        SLOW_POD,
        FAILING_SERVICE,
        SERVICE_DOWN,
        TIMEOUTS,
        BAD_VERSION,
        BAD_TENANT,
        UNAUTHORIZED,
        QUEUE_BACKLOG,
        TRAFFIC_STOPS,
        CALLS_STOP,
        CALLS_BEGIN,
        CALLS_MULTIPLY
    }

    record Fault(Kind kind, int service) {}

    /** What a service does for each request. A call is made with its probability. */
    private record Service(
            double millis, double statementMillis, List<Integer> callees, List<Double> chances, long podLifeMillis) {}

    private record Played(Span span, long micros, boolean failed) {}

    private final SplittableRandom random;
    private final String environment;
    private final List<Service> services = new ArrayList<>();
    private final int fronts;
    private final int consumer;
    private final double phase;
    private final long changeMillis;

    private Consumer<MessageTree> sink = tree -> {};
    private List<Fault> faults = List.of();
    private long onsetMillis;

    // The request in hand.
    private long traceId;
    private String tenant = "";
    private long requestMillis;

    SimulatedFleet(long seed, String environment, int size, long changeMillis) {
        random = new SplittableRandom(seed);
        this.environment = environment;
        this.changeMillis = changeMillis;
        fronts = Math.max(2, size / 6);
        consumer = size - 1;
        phase = random.nextDouble(2 * Math.PI);
        for (int service = 0; service < size; service++) {
            services.add(new Service(
                    Math.exp(random.nextDouble(0.5, 3)),
                    Math.exp(random.nextDouble(0, 2)),
                    new ArrayList<>(),
                    new ArrayList<>(),
                    random.nextLong(10, 90) * MINUTE));
        }
        for (int callee = fronts; callee < consumer; callee++) {
            // Every service has a caller, and some have two.
            for (int caller : new TreeSet<>(
                            List.of(random.nextInt(callee), random.nextInt(3) == 0 ? random.nextInt(callee) : callee))
                    .headSet(callee)) {
                services.get(caller).callees.add(callee);
                services.get(caller).chances.add(random.nextInt(3) == 0 ? 0.6 : 1);
            }
        }
    }

    static String nameOf(int service) {
        return "service-" + service;
    }

    /** One in a service that the kind can happen to, and that has no other. */
    Fault fault(Kind kind, List<Fault> others) {
        List<Integer> able = IntStream.range(0, services.size())
                .filter(service -> switch (kind) {
                    case QUEUE_BACKLOG -> service == consumer;
                    case TRAFFIC_STOPS, UNAUTHORIZED -> service < fronts;
                    case SLOW_NETWORK, SERVICE_DOWN, TIMEOUTS -> service >= fronts && service != consumer;
                    default -> service != consumer;
                })
                .filter(service -> others.stream().noneMatch(other -> other.service == service))
                .boxed()
                .toList();
        return new Fault(kind, able.get(random.nextInt(able.size())));
    }

    /** So many requests a minute at the fronts, on average. */
    void play(double perMinute, List<Fault> planted, Consumer<MessageTree> trees) {
        faults = planted;
        sink = trees;
        onsetMillis = changeMillis + random.nextLong(8 * MINUTE);
        for (double millis = changeMillis - 60 * MINUTE;
                millis < changeMillis + 15 * MINUTE;
                millis += random.nextExponential() * MINUTE / (perMinute * load((long) millis))) {
            requestMillis = (long) millis;
            traceId = random.nextLong() | 1;
            tenant = "tenant-" + (int) (Math.pow(random.nextDouble(), 1.5) * 8);
            int front = random.nextInt(fronts);
            if (!has(Kind.TRAFFIC_STOPS, front)) {
                serve(front, 0, requestMillis * 1_000);
            }
        }
    }

    /** A day passes in six hours, so that it moves by up to a third between the two ranges. */
    private double load(long millis) {
        return 1 + 0.4 * Math.sin(phase + 2 * Math.PI * millis / (360.0 * MINUTE));
    }

    private boolean has(Kind kind, int service) {
        return requestMillis >= onsetMillis && faults.contains(new Fault(kind, service));
    }

    private Played serve(int number, long parentId, long startMicros) {
        Service service = services.get(number);
        int pod = random.nextInt(PODS);
        boolean isNewVersion = has(Kind.BAD_VERSION, number) && pod < 4;
        int route = random.nextInt(3);
        Span.Builder request = Span.builder(
                        SpanKind.TRANSACTION,
                        number == consumer ? "Queue.receive" : "URL",
                        number == consumer ? "orders" : "/route" + route,
                        startMicros / 1_000)
                .attributes(
                        number < fronts ? Map.of("tenant.id", tenant, "request.id", Long.toString(traceId)) : Map.of());
        double slowdown =
                has(Kind.SLOW_SERVICE, number) || isNewVersion || (has(Kind.SLOW_POD, number) && pod == 2) ? 6 : 1;
        long at = startMicros
                + micros((service.millis * (1 + route) + (slowdown > 1 ? 15 : 0)) * slowdown
                        + (has(Kind.TIMEOUTS, number) ? 4_000 : 0));
        boolean rejected = has(Kind.UNAUTHORIZED, number);
        boolean failed = rejected
                || chance(0.003)
                || (has(Kind.FAILING_SERVICE, number) && chance(0.3))
                || (has(Kind.BAD_TENANT, number) && tenant.equals(BAD_TENANT));
        if (!failed && !has(Kind.CALLS_STOP, number)) {
            at = query(
                    request,
                    "select",
                    has(Kind.CALLS_MULTIPLY, number) ? 40 : 1,
                    service.statementMillis + (has(Kind.SLOW_STATEMENT, number) ? 120 : 0),
                    at);
            at = query(request, "report", has(Kind.CALLS_BEGIN, number) ? 1 : 0, 150, at);
            for (int place = 0; place < service.callees.size() && !failed; place++) {
                if (chance(service.chances.get(place))) {
                    Played call = call(number, service.callees.get(place), at);
                    request.child(call.span);
                    at += call.micros;
                    failed = call.failed;
                }
            }
            if (number == 0 && !failed) {
                long id = random.nextLong() | 1;
                request.child(span("Queue.send", "orders", at, 500)
                        .detail(SpanDetail.newBuilder().setW3CSpanId(id).build())
                        .build());
                at += 500;
                serve(consumer, id, at + micros(has(Kind.QUEUE_BACKLOG, consumer) ? 30_000 : 100));
            }
        }
        Span root = request.durationMicros(at - startMicros)
                .status(failed && !rejected ? "500" : "0")
                .detail(SpanDetail.newBuilder()
                        .setHttpStatus(rejected ? 401 : failed ? 500 : 200)
                        .build())
                .build();
        String podName = nameOf(number) + "-" + pod + "-"
                + (requestMillis + pod * service.podLifeMillis / PODS) / service.podLifeMillis;
        sink.accept(MessageTree.builder(
                        new Origin(new ServiceKey(nameOf(number), environment, "").toString(), podName, ""), root)
                .w3cIds(new W3cIds(1, traceId, random.nextLong() | 1, parentId))
                .resource(Map.of(
                        "k8s.pod.name",
                        podName,
                        "k8s.node.name",
                        "node-" + pod,
                        "service.version",
                        isNewVersion ? "2.0" : "1.0"))
                .build());
        return new Played(root, at - startMicros, failed);
    }

    private long query(Span.Builder request, String name, int times, double millis, long startMicros) {
        long at = startMicros;
        for (int i = 0; i < times; i++) {
            long micros = micros(millis);
            request.child(span("SQL", name, at, micros).build());
            at += micros;
        }
        return at;
    }

    private Played call(int caller, int callee, long startMicros) {
        long id = random.nextLong() | 1;
        long way = micros(has(Kind.SLOW_NETWORK, callee) || has(Kind.SLOW_NETWORK, caller) ? 150 : 1);
        Played answer =
                has(Kind.SERVICE_DOWN, callee) ? new Played(null, 0, true) : serve(callee, id, startMicros + way / 2);
        boolean timedOut = has(Kind.TIMEOUTS, callee) && answer.micros > 1_000_000;
        long micros = timedOut ? 1_000_000 : way + answer.micros;
        Span call = span("Call", "GET " + nameOf(callee), startMicros, micros)
                .status(answer.failed || timedOut ? "IOException" : "0")
                .detail(SpanDetail.newBuilder().setW3CSpanId(id).build())
                .build();
        return new Played(call, micros, answer.failed || timedOut);
    }

    private static Span.Builder span(String type, String name, long startMicros, long micros) {
        return Span.builder(SpanKind.TRANSACTION, type, name, startMicros / 1_000)
                .durationMicros(micros);
    }

    private boolean chance(double share) {
        return random.nextDouble() < share;
    }

    private long micros(double medianMillis) {
        double micros = 1_000 * medianMillis * Math.sqrt(load(requestMillis)) * Math.exp(0.5 * random.nextGaussian());
        return (long)
                (chance(0.005)
                        ? Math.min(micros + 5e6, micros * 8 / Math.pow(1 - random.nextDouble(), 1 / 1.3))
                        : micros);
    }
}
