package io.catamount.server.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.common.message.Origin;
import io.catamount.consumer.internal.access.Restriction;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.Bulkhead;
import io.catamount.server.internal.web.ClusterHooks;
import io.catamount.server.internal.web.HandlerPool;
import io.catamount.server.internal.web.Principal;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.RequestBytes;
import io.catamount.server.internal.web.Response;
import io.catamount.server.internal.web.Role;
import io.catamount.server.internal.web.RouteBuilder;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.server.internal.web.StrictJson;
import io.catamount.store.internal.document.DocumentCollection;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/** Serves the calls between servers, and forwards leader-only routes to the leader. */
public final class PeerRoutes implements Api, ClusterHooks {
    private static final int MAX_CALL_BYTES = 20 << 20;
    private static final Duration LEADER_PATIENCE = Duration.ofMinutes(2);
    private static final Pattern NOT_IN_A_URI = Pattern.compile("[^\\w.~!$&'()*+,;=:@/?%-]|%(?!\\p{XDigit}{2})");
    private static final List<String> PASSED_BACK = List.of("Content-Type", "Cache-Control", "Retry-After");
    private static final String CALLER_HEADER = "Catamount-Caller";

    private final ClusterLink cluster;
    private final Bulkhead quick;
    private final Bulkhead slow;
    private final long maxBytesInMemory;

    /** Only the event loop touches it. */
    private long bytesInMemory;

    public PeerRoutes(Vertx vertx, ClusterLink cluster, long maxBytesInMemory) {
        this.maxBytesInMemory = maxBytesInMemory;
        this.cluster = cluster;
        quick = new Bulkhead(vertx, "peer-calls", 4, 1_024);
        slow = new Bulkhead(vertx, "peer-lookups", 4, 1_024);
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.post(PeerClient.PATH + ":call", Access.OPEN, "peerCall", "A call from another server of the cluster")
                .undocumented()
                .on(HandlerPool.EVENT_LOOP)
                .handle(request -> answerPeer(request.context()));
    }

    @Override
    public void beforeChange() {
        cluster.beforeChange();
    }

    @Override
    public void afterChange() {
        cluster.afterChange();
    }

    private boolean isPeer(HttpServerRequest request) {
        String shown = request.getHeader(PeerClient.SECRET_HEADER);
        return shown != null
                && MessageDigest.isEqual(
                        shown.getBytes(UTF_8),
                        cluster.peers().membership().secret().getBytes(UTF_8));
    }

    @Override
    public Optional<Origin> forwardedFrom(HttpServerRequest request) {
        return Optional.ofNullable(request.getHeader(CALLER_HEADER))
                .filter(header -> isPeer(request))
                .map(header -> header.split(" ", 4))
                .map(words -> new Origin(
                        new Principal(
                                URLDecoder.decode(words[2], UTF_8),
                                Role.valueOf(words[0]),
                                null,
                                StrictJson.read(Base64.getDecoder().decode(words[3]), Restriction.class)),
                        words[1]));
    }

    /** The header that {@link #forwardedFrom} reads on the leader. */
    private static Map<String, String> callerHeader(ApiRequest request) {
        Principal caller = request.caller();
        return Map.of(
                CALLER_HEADER,
                caller.role() + " " + request.address() + " " + URLEncoder.encode(caller.name(), UTF_8) + " "
                        + Base64.getEncoder()
                                .encodeToString(DocumentCollection.JSON
                                        .valueToTree(caller.restriction())
                                        .toString()
                                        .getBytes(UTF_8)));
    }

    private void answerPeer(RoutingContext call) {
        if (!isPeer(call.request())) {
            throw new ProblemException(401, "This route is for the servers of the cluster.");
        }
        PeerClient.Endpoint<?, ?> served = cluster.peers()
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
    private static void send(PeerClient.Endpoint<?, ?> served, byte[] question, HttpServerResponse response) {
        served.answer(question).whenComplete((answer, failure) -> {
            if (failure == null) {
                Response.of("application/cbor", answer).send(response);
            } else {
                new ProblemException(503, failure.toString()).send(response);
            }
        });
    }

    @Override
    public boolean forwardToLeader(ApiRequest admitted) {
        if (cluster.isLeader()) {
            return false;
        }
        RoutingContext call = admitted.context();
        HttpServerRequest request = call.request();
        ClusterMember leader = leaderFor(request);
        String uri = NOT_IN_A_URI
                .matcher(request.uri())
                .replaceAll(found ->
                        String.format(Locale.ROOT, "%%%02X", (int) found.group().charAt(0)));
        RequestBytes.read(request, RouteBuilder.MAX_LARGE_BODY_BYTES)
                .onFailure(call::fail)
                .onSuccess(body -> Future.fromCompletionStage(
                                cluster.peers()
                                        .send(
                                                leader,
                                                request.method().name(),
                                                uri,
                                                callerHeader(admitted),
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
        return true;
    }

    @Override
    public Optional<CompletableFuture<HttpResponse<byte[]>>> askLeader(ApiRequest request, String uri) {
        return cluster.isLeader()
                ? Optional.empty()
                : Optional.of(cluster.peers()
                        .send(
                                leaderFor(request.request()),
                                "GET",
                                uri,
                                callerHeader(request),
                                new byte[0],
                                LEADER_PATIENCE)
                        .exceptionally(cause -> {
                            throw noLeader();
                        }));
    }

    /** A request that another server has forwarded goes no further. */
    private ClusterMember leaderFor(HttpServerRequest request) {
        return cluster.peers()
                .membership()
                .otherLeader()
                .filter(other -> !isPeer(request))
                .orElseThrow(PeerRoutes::noLeader);
    }

    private static ProblemException noLeader() {
        return new ProblemException(
                503,
                "unreachable",
                "The server that evaluates alerts does not answer. Another takes over within seconds, if Kafka and the store are up.");
    }
}
