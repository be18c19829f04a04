package io.catamount.server.internal.cluster;

import io.catamount.server.internal.accounts.Principal;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.Authenticator;
import io.catamount.server.internal.web.Bulkhead;
import io.catamount.server.internal.web.ClusterLink;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.RequestBytes;
import io.catamount.server.internal.web.Response;
import io.catamount.server.internal.web.RouteRegistry;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the servers of a cluster ask each other, and the way to the leader for the routes that only it has. */
public final class PeerRoutes {
    private static final int MAX_CALL_BYTES = 20 << 20;
    private static final Duration LEADER_PATIENCE = Duration.ofMinutes(2);
    private static final Pattern NOT_IN_A_URI = Pattern.compile("[^\\w.~!$&'()*+,;=:@/?%-]|%(?!\\p{XDigit}{2})");
    private static final List<String> PASSED_BACK = List.of("Content-Type", "Cache-Control", "Retry-After");

    private final ClusterLink cluster;
    private final Authenticator gate;
    private final Function<List<Api>, Router> routers;
    private final Bulkhead quick;
    private final Bulkhead slow;
    private final long maxBytesInMemory = Runtime.getRuntime().maxMemory() / 8;

    // Only the event loop touches these.
    private long bytesInMemory;
    private @Nullable Term term;

    private record Term(List<Api> apis, Router router) {}

    public PeerRoutes(Vertx vertx, ClusterLink cluster, Authenticator gate, Function<List<Api>, Router> routers) {
        this.cluster = cluster;
        this.gate = gate;
        this.routers = routers;
        quick = new Bulkhead(vertx, "peer-calls", 4, 1_024);
        slow = new Bulkhead(vertx, "peer-lookups", 4, 1_024);
    }

    /** After all other routes. */
    public void mount(Router router) {
        router.post(PeerClient.PATH + ":call").handler(this::answerPeer);
        router.route("/api/*").handler(this::toLeader);
    }

    private void answerPeer(RoutingContext call) {
        if (!gate.isPeer(call.request())) {
            throw new ProblemException(401, "This route is for the servers of the cluster.");
        }
        PeerClient.Served<?, ?> served = cluster.peers()
                .served(call.pathParam("call"))
                .orElseThrow(() -> new ProblemException(404, "This server has no such call."));
        long[] held = {0};
        call.addEndHandler(ended -> bytesInMemory -= held[0]);
        RequestBytes.read(call.request(), MAX_CALL_BYTES, bytes -> {
                    held[0] += bytes;
                    bytesInMemory += bytes;
                    if (served.call().slow() && bytesInMemory > maxBytesInMemory) {
                        throw new ProblemException(503, "busy", "This server cannot take more just now.");
                    }
                })
                .onFailure(call::fail)
                .onSuccess(question ->
                        (served.call().slow() ? slow : quick).run(call, () -> send(served, question, call.response())));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are sent.
    private static void send(PeerClient.Served<?, ?> served, byte[] question, HttpServerResponse response) {
        served.answer(question).whenComplete((answer, failure) -> {
            if (failure == null) {
                Response.of("application/cbor", answer).send(response);
            } else {
                new ProblemException(503, failure.toString()).send(response);
            }
        });
    }

    @SuppressWarnings("ReferenceEquality") // The very same list means the same term.
    private void toLeader(RoutingContext call) {
        HttpServerRequest request = call.request();
        Principal caller = gate.admit(request, Access.VIEWER).orElseThrow();
        List<Api> own = cluster.leaderApis();
        if (own != null) {
            term = term != null && term.apis == own ? term : new Term(own, routers.apply(own));
            term.router.handle(request);
            return;
        }
        term = null;
        ClusterMember leader = cluster.peers()
                .roster()
                .otherLeader()
                .filter(other -> !gate.isPeer(request))
                .orElseThrow(PeerRoutes::noLeader);
        String uri = NOT_IN_A_URI
                .matcher(request.uri())
                .replaceAll(found ->
                        String.format(Locale.ROOT, "%%%02X", (int) found.group().charAt(0)));
        RequestBytes.read(request, RouteRegistry.MAX_FILE_BYTES)
                .onFailure(call::fail)
                .onSuccess(body -> Future.fromCompletionStage(
                                cluster.peers()
                                        .send(
                                                leader,
                                                request.method().name(),
                                                uri,
                                                gate.vouchFor(caller, request),
                                                body,
                                                LEADER_PATIENCE),
                                call.vertx().getOrCreateContext())
                        .onFailure(cause -> call.fail(noLeader()))
                        .onSuccess(answer -> {
                            PASSED_BACK.forEach(name -> answer.headers()
                                    .firstValue(name)
                                    .ifPresent(value -> call.response().putHeader(name, value)));
                            call.response().setStatusCode(answer.statusCode()).end(Buffer.buffer(answer.body()));
                        }));
    }

    private static ProblemException noLeader() {
        return new ProblemException(
                503,
                "unreachable",
                "The server that judges alerts does not answer. Another takes over within seconds, if Kafka and the store are up.");
    }
}
