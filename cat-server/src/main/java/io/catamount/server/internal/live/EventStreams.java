package io.catamount.server.internal.live;

import io.catamount.server.internal.web.ApiJson;
import io.catamount.server.internal.web.ProblemException;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Server-sent events, each a whole answer that replaces the one before. So a slow reader can be given fewer, and never
 * has more than one waiting for it. One that takes nothing is closed by the listener's idle timeout.
 */
final class EventStreams {
    static final int MAX_STREAMS = 32;

    private static final Logger LOG = LoggerFactory.getLogger(EventStreams.class);
    private static final int CLOSE_SECONDS = 2;

    private final Duration period;
    private final Set<Stream> streams = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    /** Apart from the query threads, so that slow queries do not delay events. Made for the first reader. */
    private @Nullable WorkerExecutor thread;

    EventStreams(Duration period) {
        this.period = period;
    }

    /**
     * Called on the event loop. If the first answer fails, the caller gets an ordinary error.
     *
     * @param allowed asked in every period; the stream ends when it says no
     */
    void open(RoutingContext context, BooleanSupplier allowed, Supplier<? extends Record> answer) {
        if (closed || streams.size() >= MAX_STREAMS) {
            throw new ProblemException(
                    503,
                    "busy",
                    closed ? "The server is stopping." : MAX_STREAMS + " streams are open. Close one first.");
        }
        if (thread == null) {
            thread = context.vertx().createSharedWorkerExecutor("cat-streams", 1);
        }
        Stream stream = new Stream(context, allowed, answer, thread);
        streams.add(stream);
        context.addEndHandler(ended -> stream.forget());
        stream.send();
    }

    /** Ends every stream properly, so that its reader can tell a stop from a broken connection. */
    void close() {
        closed = true;
        CompletableFuture.allOf(streams.stream().map(Stream::end).toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, CLOSE_SECONDS, TimeUnit.SECONDS)
                .join();
    }

    /** All but {@link #end} runs on the event loop. */
    private final class Stream {
        private final RoutingContext context;
        private final HttpServerResponse response;
        private final Context eventLoop;
        private final Supplier<? extends Record> answer;
        private final WorkerExecutor worker;
        private final long timer;
        private boolean answering;
        private boolean writing;

        Stream(
                RoutingContext context,
                BooleanSupplier allowed,
                Supplier<? extends Record> answer,
                WorkerExecutor worker) {
            this.context = context;
            this.answer = answer;
            this.worker = worker;
            response = context.response();
            eventLoop = context.vertx().getOrCreateContext();
            timer = context.vertx().setPeriodic(period.toMillis(), id -> {
                if (allowed.getAsBoolean()) {
                    send();
                } else {
                    finish();
                }
            });
        }

        void send() {
            if (response.closed()) {
                forget();
            } else if (!writing && !answering) {
                answering = true;
                worker.executeBlocking(() -> ApiJson.bytes(answer.get()), false).onComplete(this::write, this::fail);
            }
        }

        private void write(byte[] json) {
            answering = false;
            if (response.ended() || response.closed()) {
                return;
            }
            if (!response.headWritten()) {
                response.setChunked(true)
                        .putHeader("Content-Type", "text/event-stream")
                        .putHeader("Cache-Control", "no-store")
                        .putHeader("X-Accel-Buffering", "no");
            }
            if (context.request().method().equals(HttpMethod.HEAD)) {
                response.end();
                return;
            }
            writing = true;
            // JSON escapes its line breaks, so an answer is one line.
            response.write(Buffer.buffer(json.length + 8)
                            .appendString("data: ")
                            .appendBytes(json)
                            .appendString("\n\n"))
                    .onComplete(written -> writing = false);
        }

        private void fail(Throwable cause) {
            forget();
            if (response.headWritten()) {
                LOG.error("The stream {} failed", context.request().path(), cause);
                response.reset();
            } else {
                context.fail(cause);
            }
        }

        void forget() {
            context.vertx().cancelTimer(timer);
            streams.remove(this);
        }

        CompletableFuture<Boolean> end() {
            CompletableFuture<Boolean> ended = new CompletableFuture<>();
            eventLoop.runOnContext(nothing -> finish().onComplete(done -> ended.complete(true)));
            return ended;
        }

        private Future<Void> finish() {
            forget();
            return response.ended() || response.closed() ? Future.succeededFuture() : response.end();
        }
    }
}
