package io.catamount.server.internal.http;

import static java.util.Objects.requireNonNull;

import io.catamount.common.lifecycle.Disposable;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The HTTP port. It is bound first, and answers 503 until {@link #serve} gives it its routes. */
public final class HttpListener implements Disposable {
    private static final int QUERY_THREADS = 3;
    private static final int MAX_LINE_BYTES = 32 << 10;
    private static final int IDLE_SECONDS = 120;
    private static final int WAIT_SECONDS = 10;

    private final Vertx vertx;
    private final HttpServer server;

    /** Apart from the query threads, so that slow queries cannot keep clients from finding the server. */
    private final WorkerExecutor routerThread;

    private volatile @Nullable CatRouter catRouter;
    private volatile Handler<HttpServerRequest> routes =
            request -> new Problem(503, "starting", "The server is starting.").send(request.response());

    public HttpListener(InetSocketAddress address) throws IOException {
        vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                .setWorkerPoolSize(QUERY_THREADS)
                .setInternalBlockingPoolSize(1)
                .setFileSystemOptions(new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false)));
        routerThread = vertx.createSharedWorkerExecutor("cat-router", 1);
        server = vertx.createHttpServer(new HttpServerOptions()
                        .setMaxInitialLineLength(MAX_LINE_BYTES)
                        .setIdleTimeout(IDLE_SECONDS))
                .requestHandler(request -> dispatch(request, routes))
                // Python's client leaves the colon out of its Host header. By then its URL has been read.
                .invalidRequestHandler(request -> dispatch(request, HttpListener::refuse));
        try {
            await(server.listen(address.getPort(), address.getAddress().getHostAddress()));
        } catch (IOException e) {
            destroy();
            throw e;
        }
    }

    public int port() {
        return server.actualPort();
    }

    public void serve(Routes api, CatRouter router) {
        catRouter = router;
        routes = api.mount(vertx);
    }

    /** Every method and path that is answered, such as {@code GET /api/v1/traces/:id}. */
    public List<String> mountedRoutes() {
        List<String> all = new ArrayList<>(List.of("GET " + CatRouter.PATH));
        if (routes instanceof Router router) {
            for (Route route : router.getRoutes()) {
                if (route.getPath() != null) {
                    route.methods().forEach(method -> all.add(method + " " + route.getPath()));
                }
            }
        }
        return all;
    }

    private void dispatch(HttpServerRequest request, Handler<HttpServerRequest> otherwise) {
        CatRouter router = catRouter;
        if (router == null || !CatRouter.PATH.equals(request.path())) {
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

    private static void refuse(HttpServerRequest request) {
        new Problem(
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
        try {
            future.toCompletionStage().toCompletableFuture().get(WAIT_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw new IOException(requireNonNull(e.getCause()).getMessage(), e);
        } catch (TimeoutException e) {
            throw new IOException("the HTTP server did not answer in " + WAIT_SECONDS + " seconds", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted", e);
        }
    }
}
