package io.catamount.server.internal.web;

import static java.util.Objects.requireNonNull;

import io.catamount.common.lifecycle.Disposable;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.KeyCertOptions;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** The HTTP port, and the HTTPS port if any. They are bound first, and answer 503 until {@link #serve} is called. */
public final class HttpListener implements Disposable {
    private static final String CONTENT_POLICY = "default-src 'none'; script-src 'self'; style-src 'self';"
            + " img-src 'self'; connect-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'self'";

    private static final int MAX_LINE_BYTES = 32 << 10;
    private static final int IDLE_SECONDS = 120;
    private static final int WAIT_SECONDS = 10;
    private static final int HTTP2_WINDOW_BYTES = 1 << 20;

    private final Consumer<Throwable> onFailedHandshake;
    private final Vertx vertx;
    private final HttpServer server;
    private final Set<Integer> ports = new HashSet<>();
    private volatile Predicate<HttpServerRequest> interceptor = request -> false;
    private volatile @Nullable HttpServer tlsServer;
    private volatile @Nullable ServerCertificate certificate;
    private volatile @Nullable ApiRouter router;

    public HttpListener(InetSocketAddress address, Consumer<Throwable> onFailedHandshake) throws IOException {
        this.onFailedHandshake = onFailedHandshake;
        vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                .setWorkerPoolSize(1)
                .setInternalBlockingPoolSize(1)
                .setFileSystemOptions(new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false)));
        try {
            server = listen(address, new HttpServerOptions(), this::route);
        } catch (IOException e) {
            destroy();
            throw e;
        }
    }

    /** Moves the routes to a port with TLS, but for those that are declared to stay. Call it once. */
    public HttpListener addTls(InetSocketAddress address, ServerCertificate presented) throws IOException {
        certificate = presented;
        tlsServer = listen(address, withTls(presented), this::route);
        return this;
    }

    /** Adds a port with a handler of its own, and with TLS if there is a certificate. */
    public void addPort(InetSocketAddress address, Handler<HttpServerRequest> handler) throws IOException {
        listen(address, certificate().map(HttpListener::withTls).orElseGet(HttpServerOptions::new), handler);
    }

    /**
     * Lets another protocol share the HTTP and HTTPS ports. The interceptor sees each request on the event loop before
     * any check, even while the server is starting, and returns whether it has taken it. Call it once.
     */
    public void intercept(Predicate<HttpServerRequest> takes) {
        interceptor = takes;
    }

    public Optional<ServerCertificate> certificate() {
        return Optional.ofNullable(certificate);
    }

    private static HttpServerOptions withTls(ServerCertificate certificate) {
        return new HttpServerOptions()
                .setSsl(true)
                .setUseAlpn(true)
                .setKeyCertOptions(KeyCertOptions.wrap(certificate));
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
                // CAT's Python client leaves the colon out of its Host header. By then its URL has been read.
                .invalidRequestHandler(request -> dispatch(request, HttpListener::refuse));
        listener.exceptionHandler(failure -> {
            // A probe that only connects ends with an I/O error, which is not worth reporting.
            if (failure instanceof SSLException) {
                onFailedHandshake.accept(failure);
            }
        });
        await(listener.listen(address.getPort(), address.getAddress().getHostAddress()), WAIT_SECONDS);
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

    public Vertx vertx() {
        return vertx;
    }

    public void serve(AccessControl accessControl, List<Api> apis) {
        router = new ApiRouter(vertx, accessControl, apis);
    }

    /** Every method and path that is answered, such as {@code GET /api/v1/traces/:id}. */
    public List<String> mountedRoutes() {
        return requireNonNull(router).mountedRoutes();
    }

    private void dispatch(HttpServerRequest request, Handler<HttpServerRequest> otherwise) {
        ApiRouter started = router;
        Handler<HttpServerRequest> raw = started == null ? null : started.rawHandlers.get(request.path());
        if (raw != null) {
            raw.handle(request);
            return;
        }
        request.response()
                .putHeader("Content-Security-Policy", CONTENT_POLICY)
                .putHeader("X-Content-Type-Options", "nosniff")
                .putHeader("Referrer-Policy", "no-referrer");
        otherwise.handle(request);
    }

    private void route(HttpServerRequest request) {
        if (interceptor.test(request)) {
            return;
        }
        ApiRouter started = router;
        if (started == null) {
            starting().send(request.response());
        } else if (lacksTls(request) && !started.pathsWithoutTls.contains(request.path())) {
            needsTls().send(request.response());
        } else {
            started.routes.handle(request);
        }
    }

    /** Whether it came in the clear although there is an HTTPS port. */
    public boolean lacksTls(HttpServerRequest request) {
        return tlsServer != null && !request.isSSL();
    }

    /** Not a redirect, which would let a script go on sending its token in the clear. */
    public ProblemException needsTls() {
        return new ProblemException(
                403,
                "tls",
                "This port has only the router and the health checks. Use https and port "
                        + httpsPort().orElseThrow() + ".");
    }

    public static ProblemException starting() {
        return new ProblemException(503, "starting", "The server is starting.");
    }

    private static void refuse(HttpServerRequest request) {
        String cause = request.decoderResult().cause().getMessage();
        new ProblemException(400, "The request is not valid HTTP: " + cause).send(request.response());
        request.connection().close();
    }

    @Override
    public void destroy() throws IOException {
        await(vertx.close(), WAIT_SECONDS);
    }

    /** For any thread but the event loop. */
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
}
