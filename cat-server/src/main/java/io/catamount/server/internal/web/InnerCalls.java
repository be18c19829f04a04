package io.catamount.server.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.server.internal.web.RouteBuilder.RouteHandler;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/**
 * Lets one route's handler ask another route, as the same caller and without a connection. The other route checks access, reads
 * its parameters, and runs on its own pool or on the leader, as it does for any request. Safe for any thread once all is mounted.
 */
public final class InnerCalls {
    private final AccessControl accessControl;
    private final ProblemMapper problems;
    private final Map<String, MountedRoute> routes = new HashMap<>();

    private record MountedRoute(RouteBuilder route, RouteHandler handler, Bulkhead bulkhead) {}

    /** What an inner call asks for. The segments are the values of those such as {@code :id}. */
    record Target(String uri, Map<String, String> segments) {}

    InnerCalls(AccessControl accessControl, ProblemMapper problems) {
        this.accessControl = accessControl;
        this.problems = problems;
    }

    void offer(RouteBuilder route, RouteHandler handler, Bulkhead bulkhead) {
        routes.put(route.path, new MountedRoute(route, handler, bulkhead));
    }

    /**
     * Waits for the JSON of a GET, or throws the {@link ProblemException} that it would have sent. Call it only on {@link
     * HandlerPool#TOOL_CALLS}, as a pool that waited for itself could stall.
     *
     * @param path as it was mounted
     * @param parameters those named like a segment of the path fill it, and the others are the query
     */
    public ObjectNode get(ApiRequest outer, String path, Map<String, String> parameters) {
        MountedRoute mounted = requireNonNull(routes.get(path), path);
        Target target = targetOf(path, parameters);
        RoutingContext call = outer.context();
        try {
            Optional<CompletableFuture<HttpResponse<byte[]>>> forwarded =
                    mounted.route.leaderOnly ? accessControl.cluster().askLeader(outer, target.uri) : Optional.empty();
            if (forwarded.isPresent()) {
                return read(forwarded.get().get());
            }
            return parse(mounted.bulkhead
                    .submit(() -> answer(mounted, call, target))
                    .toCompletionStage()
                    .toCompletableFuture()
                    .get());
        } catch (ExecutionException e) {
            throw problems.explain(call, e.getCause(), 500);
        } catch (IOException e) {
            throw problems.explain(call, e, 500);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ProblemException(503, "The server is stopping.");
        }
    }

    /** Runs on the route's own pool, so the caller's rights are bound to that thread here. */
    private byte[] answer(MountedRoute mounted, RoutingContext call, Target target) {
        if (call.response().closed()) {
            throw new ProblemException(400, "The caller has gone.");
        }
        ApiRequest request = new ApiRequest(call, accessControl, mounted.route.access, target);
        return request.visibility().call(() -> {
            if (mounted.handler.handle(request, new byte[0]) instanceof Response.Json json) {
                return json.body;
            }
            throw new IllegalStateException(mounted.route.path + " does not answer with plain JSON");
        });
    }

    private static ObjectNode read(HttpResponse<byte[]> ofLeader) throws IOException {
        ObjectNode body = parse(ofLeader.body());
        if (ofLeader.statusCode() != 200) {
            throw new ProblemException(
                    ofLeader.statusCode(), body.path("detail").asText());
        }
        return body;
    }

    private static ObjectNode parse(byte[] json) throws IOException {
        return ApiJson.MAPPER.readValue(json, ObjectNode.class);
    }

    private static Target targetOf(String path, Map<String, String> parameters) {
        Map<String, String> query = new HashMap<>(parameters);
        Map<String, String> segments = new HashMap<>();
        StringJoiner filled = new StringJoiner("/");
        for (String segment : path.split("/", -1)) {
            if (segment.startsWith(":")) {
                String value = requireNonNull(query.remove(segment.substring(1)));
                segments.put(segment.substring(1), value);
                filled.add(URLEncoder.encode(value, UTF_8).replace("+", "%20"));
            } else {
                filled.add(segment);
            }
        }
        return new Target(QueryParameters.uriOf(filled.toString(), query), segments);
    }
}
