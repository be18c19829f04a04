package io.catamount.server.internal.web;

import static java.util.Objects.requireNonNull;

import io.catamount.common.lifecycle.Disposable;
import io.catamount.otlp.internal.decode.OtlpSignal;
import io.catamount.server.internal.ingest.CatRouterApi;
import io.catamount.server.internal.ingest.IngestGuard;
import io.catamount.server.internal.ingest.OtlpCall;
import io.catamount.server.internal.ingest.OtlpEndpoint;
import io.catamount.server.internal.ingest.RejectedSenders;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** The HTTP port, and the HTTPS port if any. They are bound first, and answer 503 until {@link #serve} is called. */
public final class HttpListener implements Disposable {
    private static final String CONTENT_POLICY = "default-src 'none'; script-src 'self'; style-src 'self';"
            + " img-src 'self'; connect-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'self'";
    private static final List<String> HEALTH_CHECKS = List.of("/healthz", "/readyz");
    private static final int MAX_LINE_BYTES = 32 << 10;
    private static final int IDLE_SECONDS = 120;
    private static final int WAIT_SECONDS = 10;
    private static final int HTTP2_WINDOW_BYTES = 1 << 20;

    private final IngestGuard guard;
    private final Vertx vertx;
    private final HttpServer server;

    /** Apart from the query threads, so that slow queries cannot keep clients from finding the server. */
    private final WorkerExecutor routerThread;

    private final WorkerExecutor otlpThreads;
    private final Set<Integer> ports = new HashSet<>();

    private volatile @Nullable OtlpEndpoint otlp;
    private volatile @Nullable HttpServer tlsServer;
    private volatile @Nullable CatRouterApi catRouter;
    private volatile Handler<HttpServerRequest> routes = request -> starting().send(request.response());

    public HttpListener(InetSocketAddress address, IngestGuard guard) throws IOException {
        this.guard = guard;
        vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                .setWorkerPoolSize(1)
                .setInternalBlockingPoolSize(1)
                .setFileSystemOptions(new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false)));
        routerThread = vertx.createSharedWorkerExecutor("cat-router", 1);
        otlpThreads = vertx.createSharedWorkerExecutor(
                "cat-otlp", Runtime.getRuntime().availableProcessors());
        try {
            server = listen(address, new HttpServerOptions(), this::route);
        } catch (IOException e) {
            destroy();
            throw e;
        }
    }

    /** Moves the routes to a port with TLS. The plain one keeps what CAT's clients and probes ask for. Call it once. */
    public HttpListener addTls(InetSocketAddress address, Path chain, Path key) throws IOException {
        tlsServer = listen(address, withTls(chain, key), this::route);
        return this;
    }

    /** Adds a port that takes OTLP and nothing else, with TLS if there is a certificate. */
    public HttpListener addOtlp(InetSocketAddress address, Optional<Path> chain, Optional<Path> key)
            throws IOException {
        listen(
                address,
                chain.isPresent() ? withTls(chain.get(), key.orElseThrow()) : new HttpServerOptions(),
                request -> {
                    if (!takeOtlp(request)) {
                        new ProblemException(
                                        404,
                                        "This port takes only OTLP, at /v1/traces, /v1/metrics and /v1/logs or by gRPC.")
                                .send(request.response());
                    }
                });
        return this;
    }

    private static HttpServerOptions withTls(Path chain, Path key) throws IOException {
        PemKeyCertOptions pem = new PemKeyCertOptions()
                .setCertValue(Buffer.buffer(Files.readAllBytes(chain)))
                .setKeyValue(Buffer.buffer(Files.readAllBytes(key)));
        return new HttpServerOptions().setSsl(true).setUseAlpn(true).setKeyCertOptions(pem);
    }

    private HttpServer listen(InetSocketAddress address, HttpServerOptions options, Handler<HttpServerRequest> handler)
            throws IOException {
        if (ports.contains(address.getPort())) {
            // Vert.x would let the two share it.
            throw new IOException(address.getPort() == port() ? "it is the HTTP port" : "it is given twice");
        }
        options.getInitialSettings().setInitialWindowSize(HTTP2_WINDOW_BYTES).setMaxHeaderListSize(2L * MAX_LINE_BYTES);
        HttpServer listener = vertx.createHttpServer(options.setMaxInitialLineLength(MAX_LINE_BYTES)
                        .setIdleTimeout(IDLE_SECONDS)
                        .setHttp2ConnectionWindowSize(HTTP2_WINDOW_BYTES))
                .requestHandler(request -> dispatch(request, handler))
                // Python's client leaves the colon out of its Host header. By then its URL has been read.
                .invalidRequestHandler(request -> dispatch(request, HttpListener::refuse));
        listener.exceptionHandler(failure -> {
            // A probe that only connects ends with an I/O error, and is no sender.
            if (failure instanceof SSLException) {
                guard.noteFailedHandshake(null, "HTTPS", failure);
            }
        });
        await(listener.listen(address.getPort(), address.getAddress().getHostAddress()));
        ports.add(listener.actualPort());
        return listener;
    }

    public OptionalInt httpsPort() {
        HttpServer secure = tlsServer;
        return secure == null ? OptionalInt.empty() : OptionalInt.of(secure.actualPort());
    }

    public int port() {
        return server.actualPort();
    }

    public void serve(ApiRouter api, CatRouterApi router, OtlpEndpoint endpoint) {
        otlp = endpoint;
        catRouter = router;
        routes = api.mount(vertx);
    }

    /** Every method and path that is answered, such as {@code GET /api/v1/traces/:id}. */
    public List<String> mountedRoutes() {
        List<String> all = new ArrayList<>(List.of("GET " + CatRouterApi.PATH));
        if (routes instanceof Router router) {
            for (Route route : router.getRoutes()) {
                route.methods().forEach(method -> all.add(method + " " + route.getPath()));
            }
        }
        return all;
    }

    private void dispatch(HttpServerRequest request, Handler<HttpServerRequest> otherwise) {
        CatRouterApi router = catRouter;
        if (router == null || !CatRouterApi.PATH.equals(request.path())) {
            request.response()
                    .putHeader("Content-Security-Policy", CONTENT_POLICY)
                    .putHeader("X-Content-Type-Options", "nosniff")
                    .putHeader("Referrer-Policy", "no-referrer");
            otherwise.handle(request);
            return;
        }
        String uri = request.uri();
        String host = request.getHeader("Host");
        String local = request.localAddress().hostAddress();
        routerThread
                .executeBlocking(() -> router.answer(uri, host, local), false)
                // One write with a length, and then a close: all that the simplest clients understand.
                .compose(reply -> request.response()
                        .putHeader("Content-Type", reply.contentType())
                        .putHeader("Connection", "close")
                        .end(reply.body()))
                .onComplete(sent -> request.connection().close());
    }

    private void route(HttpServerRequest request) {
        OptionalInt https = httpsPort();
        if (https.isEmpty() || request.isSSL() || HEALTH_CHECKS.contains(String.valueOf(request.path()))) {
            if (!takeOtlp(request)) {
                routes.handle(request);
            }
            return;
        }
        // Not a redirect, which would let a script go on sending its token in the clear.
        ProblemException needsTls = new ProblemException(
                403,
                "tls",
                "This port has only the router and the health checks. Use https and port " + https.getAsInt() + ".");
        Optional<OtlpSignal> signal = OtlpEndpoint.signalOf(request);
        if (signal.isPresent()) {
            guard.turnedAway()
                    .add(request.remoteAddress().hostAddress(), "OTLP", null, RejectedSenders.Reason.NEEDS_TLS);
            new OtlpCall(request, signal.get()).fail(needsTls);
        } else {
            needsTls.send(request.response());
        }
    }

    private boolean takeOtlp(HttpServerRequest request) {
        Optional<OtlpSignal> signal = OtlpEndpoint.signalOf(request);
        if (signal.isEmpty()) {
            return false;
        }
        OtlpEndpoint endpoint = otlp;
        String token = Authenticator.bearer(request).orElse("");
        if (!guard.admitsToken(token, request.remoteAddress().hostAddress(), "OTLP", null)) {
            String why = token.isEmpty()
                    ? "Send the header \"Authorization: Bearer <ingest token>\"."
                    : "The ingest token is wrong.";
            new OtlpCall(request, signal.get()).fail(new ProblemException(401, why));
        } else if (endpoint == null) {
            new OtlpCall(request, signal.get()).fail(starting());
        } else {
            endpoint.handle(request, signal.get(), otlpThreads);
        }
        return true;
    }

    private static void refuse(HttpServerRequest request) {
        new ProblemException(
                        400,
                        "The request is not valid HTTP: "
                                + request.decoderResult().cause().getMessage())
                .send(request.response());
        request.connection().close();
    }

    @Override
    public void destroy() throws IOException {
        await(vertx.close());
    }

    private static void await(Future<?> future) throws IOException {
        await(future, WAIT_SECONDS);
    }

    public static void await(Future<?> future, long seconds) throws IOException {
        try {
            future.toCompletionStage().toCompletableFuture().get(seconds, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw new IOException(requireNonNull(e.getCause()).getMessage(), e);
        } catch (TimeoutException e) {
            throw new IOException("the HTTP server did not answer in " + seconds + " seconds", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted", e);
        }
    }

    private static ProblemException starting() {
        return new ProblemException(503, "starting", "The server is starting.");
    }
}
