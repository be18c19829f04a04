package io.catamount.server.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.catamount.common.block.RefusalReason;
import io.catamount.common.block.RefusedException;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.internal.Throttle;
import io.catamount.common.time.Clock;
import io.catamount.server.internal.otlp.OtlpSink;
import io.catamount.server.internal.otlp.Signal;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.http.HttpServerRequest;
import java.security.MessageDigest;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * OTLP over HTTP and gRPC. A unary gRPC call is a POST with five bytes before the body and its status in a trailer, so both
 * share one way in, with one limit on the bytes in memory before and after decompression.
 */
public final class OtlpEndpoint {
    private static final Logger LOG = LoggerFactory.getLogger(OtlpEndpoint.class);
    private static final int MAX_BYTES = 16 << 20;
    private static final int REQUESTS_IN_MEMORY = 3;

    /** What a request takes beside its body, which also bounds how many can wait. */
    private static final int REQUEST_BYTES = 4 << 10;

    /** A sender that trickles would keep its share of the memory for ever. */
    private static final long BODY_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final OtlpSink intake;
    private final byte[] ingestToken;
    private final int maxBytes;
    private final AtomicLong bytesInMemory = new AtomicLong();
    private final Throttle logThrottle;
    private final Clock clock;

    /** An empty token lets every exporter in. */
    public OtlpEndpoint(OtlpSink intake, String ingestToken, long heapBytes, Clock clock) {
        this.intake = intake;
        this.clock = clock;
        this.ingestToken = ingestToken.getBytes(UTF_8);
        this.maxBytes = (int) Math.min(MAX_BYTES, heapBytes / 32);
        this.logThrottle = new Throttle(clock);
    }

    static Optional<Signal> signalOf(HttpServerRequest request) {
        return Stream.of(Signal.values())
                .filter(signal -> signal.httpPath.equals(request.path()) || signal.grpcPath.equals(request.path()))
                .findFirst();
    }

    /** On the event loop. */
    void handle(HttpServerRequest request, Signal signal, WorkerExecutor workers) {
        OtlpCall call = new OtlpCall(request, signal);
        try {
            call.checkForm();
            checkToken(request);
            checkRoom();
        } catch (Problem refused) {
            call.fail(refused);
            return;
        }
        String peer = request.remoteAddress().hostAddress();
        long[] held = {REQUEST_BYTES};
        long deadline = clock.nanos() + BODY_NANOS;
        bytesInMemory.addAndGet(REQUEST_BYTES);
        RequestBytes.read(request, maxBytes + OtlpCall.GRPC_PREFIX_BYTES, bytes -> {
                    held[0] += bytes;
                    if (bytesInMemory.addAndGet(bytes) > (long) REQUESTS_IN_MEMORY * maxBytes) {
                        throw busy();
                    }
                    if (clock.nanos() - deadline > 0) {
                        throw new Problem(503, "The body took over a minute to arrive. Send it again.");
                    }
                })
                .compose(body -> workers.executeBlocking(() -> export(call, signal, body, peer), false))
                .compose(durable -> Future.fromCompletionStage(durable, Vertx.currentContext()))
                .onComplete(done -> bytesInMemory.addAndGet(-held[0]))
                .onSuccess(call::succeed)
                .onFailure(cause -> call.fail(explain(cause, peer)));
    }

    private CompletableFuture<OtlpSink.Receipt> export(OtlpCall call, Signal signal, byte[] body, String peer) {
        checkRoom();
        return intake.export(signal, call.protobufIn(body, maxBytes), peer);
    }

    private void checkToken(HttpServerRequest request) {
        Optional<String> shown = Gate.bearer(request);
        if (ingestToken.length > 0 && !MessageDigest.isEqual(shown.orElse("").getBytes(UTF_8), ingestToken)) {
            throw new Problem(
                    401,
                    shown.isPresent()
                            ? "The ingest token is wrong."
                            : "Send the header \"Authorization: Bearer <ingest token>\".");
        }
    }

    private void checkRoom() {
        if (!intake.hasRoom() || bytesInMemory.get() > (long) REQUESTS_IN_MEMORY * maxBytes) {
            throw busy();
        }
    }

    private static Problem busy() {
        return new Problem(503, "The server cannot take more just now. Send the same request again.");
    }

    private Problem explain(Throwable failure, String peer) {
        Throwable cause = failure instanceof CompletionException ? requireNonNull(failure.getCause()) : failure;
        if (cause instanceof Problem tooLarge && tooLarge.status() == 413) {
            cause = OtlpCall.tooLarge(maxBytes);
        }
        if (cause instanceof MalformedException bad) {
            intake.refuse(bad, peer);
            boolean oversized = RefusedException.reasonOf(bad) == RefusalReason.OVERSIZED;
            return new Problem(oversized ? 413 : 400, "Nothing was taken: " + bad.getMessage() + ".");
        }
        if (cause instanceof Problem problem) {
            return problem;
        }
        if (logThrottle.allows()) {
            LOG.error("An OTLP request failed, and its exporter was told to send it again", cause);
        }
        return busy();
    }
}
