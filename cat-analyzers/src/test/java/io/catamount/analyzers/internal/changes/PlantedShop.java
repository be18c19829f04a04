package io.catamount.analyzers.internal.changes;

import static io.catamount.analyzers.TestEngine.MINUTE;
import static io.catamount.analyzers.TestEngine.NOW;
import static io.catamount.testkit.Call.event;
import static io.catamount.testkit.Call.transaction;

import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * An hour of a shop's requests, and then a quarter of an hour with something planted in them. Durations are log-normal
 * with a Pareto tail, one request in a hundred fails, and there are about 200 names, hosts and callees.
 */
final class PlantedShop {
    static final long CHANGE = NOW + MINUTE - 15 * MINUTE;

    /** One request before it is played. A plant alters it. */
    final class Request {
        int host = random.nextInt(5);
        int url = popular(50);
        final int service = popular(20);
        final int query = popular(30);
        final int database = random.nextInt(4);
        final int method = popular(20);
        final int callee = method % 5;
        final int calleeHost = random.nextInt(4);
        int queries = 1;
        double slowdownOfAll = 1;
        double slowdownOfUrl = 1;
        double slowdownOfQuery = 1;
        double slowdownOfCall = 1;
        String thrownByUrl = "";
        String thrownByQuery = chance(0.005) ? "SQLTimeoutException" : "";
        String thrownByCall = chance(0.005) ? "SocketTimeoutException" : "";

        boolean chance(double share) {
            return random.nextDouble() < share;
        }
    }

    private final SplittableRandom random;
    private final List<Sender> hosts;

    PlantedShop(String domain, long seed) {
        random = new SplittableRandom(seed);
        hosts = IntStream.range(0, 6)
                .mapToObj(host -> new Sender(domain, "10.0.0." + host))
                .toList();
    }

    List<byte[]> frames(int before, int after, Consumer<Request> plant) {
        List<byte[]> frames = new ArrayList<>();
        for (int i = 0; i < before + after; i++) {
            Request request = new Request();
            if (i >= before) {
                plant.accept(request);
            }
            long millis = i < before
                    ? CHANGE - (1 + random.nextInt(3) * 29) * MINUTE
                    : CHANGE + random.nextInt(2) * 13L * MINUTE;
            frames.add(hosts.get(request.host).binary(play(request, millis)));
        }
        return frames;
    }

    private Call play(Request request, long startMillis) {
        long cacheMicros = micros(300 * request.slowdownOfAll);
        long millis = startMillis + cacheMicros / 1_000;
        List<Call> inService = new ArrayList<>();
        long serviceMicros = micros(400 * request.slowdownOfAll);
        for (int i = 0; i < request.queries; i++) {
            long micros =
                    micros((request.query == 29 ? 30_000 : 3_000) * request.slowdownOfAll * request.slowdownOfQuery);
            long begun = millis + serviceMicros / 1_000;
            serviceMicros += micros;
            inService.add(throwing(
                    request.thrownByQuery,
                    millis,
                    transaction("SQL", "query" + request.query, begun, micros)
                            .with(event(
                                    "SQL.Database",
                                    "jdbc:mysql://db" + request.database + "/shard" + request.database,
                                    millis))));
        }
        Call service = transaction("Service", "service" + request.service, millis, serviceMicros)
                .with(inService.toArray(Call[]::new))
                .status(request.thrownByQuery.isEmpty() ? "0" : "ERROR");
        long callMicros = micros(8_000 * request.slowdownOfAll * request.slowdownOfCall);
        Call call = throwing(
                request.thrownByCall,
                millis,
                transaction("Call", "method" + request.method, millis + serviceMicros / 1_000, callMicros)
                        .with(
                                event("Call.app", "callee" + request.callee, millis),
                                event(
                                        "Call.server",
                                        "10.1." + request.callee + "." + request.calleeHost + ":80",
                                        millis)));
        long ownMicros = micros((request.url == 20 ? 200_000 : 800) * request.slowdownOfAll * request.slowdownOfUrl);
        Call url = transaction(
                        "URL", "/page" + request.url, startMillis, ownMicros + cacheMicros + serviceMicros + callMicros)
                .with(transaction("Cache.redis", "session:get", startMillis, cacheMicros), service, call)
                .status((request.thrownByQuery + request.thrownByCall).isEmpty() ? "0" : "ERROR");
        return throwing(request.thrownByUrl, millis, url);
    }

    private static Call throwing(String exception, long millis, Call call) {
        return exception.isEmpty()
                ? call
                : call.status(exception)
                        .with(event("Error", exception, millis)
                                .status("ERROR")
                                .data(exception + "\n\tat Shop.run(Shop.java:7)"));
    }

    private long micros(double median) {
        double micros = median * Math.exp(0.8 * random.nextGaussian());
        return (long)
                (random.nextInt(200) > 0
                        ? micros
                        : Math.min(20e6, micros * 8 / Math.pow(1 - random.nextDouble(), 1 / 1.3)));
    }

    private int popular(int size) {
        return (int) (Math.pow(random.nextDouble(), 2) * size);
    }
}
