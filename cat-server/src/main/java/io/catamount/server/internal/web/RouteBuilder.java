package io.catamount.server.internal.web;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.server.internal.web.openapi.JsonSchemas;
import io.catamount.server.internal.web.openapi.Operation;
import io.catamount.server.internal.web.openapi.Param;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The declaration of one route, from which it is both served and documented. The last step, which takes the handler,
 * mounts it. {@link StrictJson} says what a body's record may hold, and {@link JsonSchemas} how records are described.
 */
public final class RouteBuilder {
    public static final int MAX_LARGE_BODY_BYTES = 8 << 20;

    final HttpMethod method;
    final String path;
    final Access access;
    final boolean leaderOnly;
    final Runnable beforeChange;
    final Operation operation;
    HandlerPool pool;
    int maxBodyBytes;
    boolean changes;
    boolean documented = true;
    boolean needsTls = true;

    @Nullable
    Function<ProblemException, ? extends Record> errorBody;

    private final ApiRouter router;

    /** Returns null if it writes the response itself. The body is empty unless the route has one. */
    interface RouteHandler {
        @Nullable
        Response handle(ApiRequest request, byte[] body);
    }

    RouteBuilder(RouteRegistry routes, HttpMethod method, String path, Access access, String id, String summary) {
        this.router = routes.router;
        this.leaderOnly = routes.leaderOnly;
        this.beforeChange = routes.beforeChange;
        this.method = method;
        this.path = path;
        this.access = access;
        changes = !method.equals(HttpMethod.GET);
        boolean open = access == Access.OPEN;
        pool = method.equals(HttpMethod.GET) ? HandlerPool.QUERIES : open ? HandlerPool.SIGN_INS : HandlerPool.CHANGES;
        maxBodyBytes = open ? 16 << 10 : 256 << 10;
        operation = new Operation(method.name(), path, id, summary + access.summarySuffix);
        if (open) {
            operation.extend("security: []");
        }
    }

    /** Adds to the summary what a caller needs to know beyond it. */
    public RouteBuilder describe(String description) {
        operation.describe(description);
        return this;
    }

    /** One that is named like a segment of the path describes that segment. The others are of the query. */
    public RouteBuilder params(Param... params) {
        return params(List.of(params));
    }

    public RouteBuilder params(List<Param> params) {
        operation.addParams(params);
        return this;
    }

    /** Describes the answer. */
    public RouteBuilder returns(String description) {
        return returns(operation.status(), description);
    }

    /** The status is 200 unless this says otherwise, or the route has no answer. */
    public RouteBuilder returns(int status, String description) {
        operation.returns(status, description);
        return this;
    }

    /** Documents a header of the answer. */
    public RouteBuilder header(String name, String description) {
        operation.addHeader(name, description);
        return this;
    }

    /** Documents an answer that is text or bytes. */
    public RouteBuilder produces(String mediaType) {
        return produces(mediaType, schemas -> schemas.of(String.class));
    }

    /** Documents an answer that is this record, or for {@code text/event-stream} has it in each event. */
    public RouteBuilder produces(String mediaType, Class<? extends Record> answer) {
        return produces(mediaType, schemas -> schemas.of(answer));
    }

    /** Documents an answer whose fields no one record gives. The function runs when the document is first asked for. */
    public RouteBuilder produces(String mediaType, Function<JsonSchemas, JsonNode> schema) {
        operation.addContent(mediaType, schema);
        return this;
    }

    /** Merges members, in YAML's flow style, into the operation's object in the document. */
    public RouteBuilder extend(String members) {
        operation.extend(members);
        return this;
    }

    /** For a route that is no part of the public API. */
    public RouteBuilder undocumented() {
        documented = false;
        return this;
    }

    public RouteBuilder on(HandlerPool threads) {
        pool = threads;
        return this;
    }

    /** For a GET that changes what a cluster's servers share. */
    public RouteBuilder changing() {
        changes = true;
        return this;
    }

    /** For another program's protocol, whose errors are this record and no problem documents. */
    public <E extends Record> RouteBuilder failsAs(Class<E> body, Function<ProblemException, E> describe) {
        operation.failsAs(body);
        errorBody = describe;
        return this;
    }

    /** For a POST that changes nothing, and so need not wait for the changes or for a cluster's other servers. */
    public RouteBuilder readOnly(HandlerPool threads) {
        changes = false;
        return on(threads);
    }

    /** For a body that may be a whole file. */
    public RouteBuilder largeBody() {
        maxBodyBytes = MAX_LARGE_BODY_BYTES;
        return this;
    }

    /** Keeps the route on the plain port when the others move to HTTPS. Its path must have no parameter. */
    public RouteBuilder withoutTls() {
        needsTls = false;
        return this;
    }

    /** Mounts a route that answers with a record as JSON. */
    public <A extends Record> void answer(Class<A> answer, Function<ApiRequest, A> handler) {
        produces(Response.JSON, answer).respond(request -> json(handler.apply(request)));
    }

    /** Mounts a route that takes a record and answers with one. */
    public <B extends Record, A extends Record> void answer(
            Class<B> body, Class<A> answer, BiFunction<ApiRequest, B, A> handler) {
        produces(Response.JSON, answer).respond(body, (request, given) -> json(handler.apply(request, given)));
    }

    private Response json(Record answer) {
        Response json = Response.json(answer);
        return operation.status() == 200 ? json : json.withStatus(operation.status());
    }

    /** Mounts a route that answers 204. */
    public void run(Consumer<ApiRequest> handler) {
        operation.returnsNothing();
        respond(request -> {
            handler.accept(request);
            return Response.noContent();
        });
    }

    /** Mounts a route that takes a record and answers 204. */
    public <B extends Record> void run(Class<B> body, BiConsumer<ApiRequest, B> handler) {
        operation.returnsNothing();
        respond(body, (request, given) -> {
            handler.accept(request, given);
            return Response.noContent();
        });
    }

    /** Mounts a route that answers with what {@link #produces} has declared. */
    public void respond(Function<ApiRequest, Response> handler) {
        router.add(this, (request, none) -> handler.apply(request));
    }

    /** The same, for one that takes a record. */
    public <B extends Record> void respond(Class<B> body, BiFunction<ApiRequest, B, Response> handler) {
        operation.takes(body);
        router.add(this, (request, bytes) -> handler.apply(request, StrictJson.read(bytes, body)));
    }

    /** The same, for one that reads a body of this media type itself. */
    public void respondToBytes(String mediaType, BiFunction<ApiRequest, byte[], Response> handler) {
        operation.takesBytes(mediaType);
        router.add(this, handler::apply);
    }

    /** Mounts a route whose handler writes and ends the response itself, perhaps later. */
    public void handle(Consumer<ApiRequest> handler) {
        router.add(this, (request, none) -> {
            handler.accept(request);
            return null;
        });
    }

    /**
     * Mounts an open route for clients that do not speak proper HTTP. The handler gets every request for the path on the
     * event loop: of any method, with or without TLS, and even if its headers are malformed.
     */
    public void handleRaw(Handler<HttpServerRequest> handler) {
        router.addRaw(this, handler);
    }
}
