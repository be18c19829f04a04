package io.catamount.server.internal.ingest;

import static java.util.Objects.requireNonNull;

import io.catamount.common.block.RefusalReason;
import io.catamount.common.block.RefusedException;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.internal.LogThrottle;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.access.ForbiddenException;
import io.catamount.consumer.internal.log.UnreachableException;
import io.catamount.otlp.internal.decode.OtlpEncoding;
import io.catamount.otlp.internal.decode.OtlpSignal;
import io.catamount.otlp.internal.decode.PartialSuccess;
import io.catamount.otlp.internal.intake.OtlpSink;
import io.catamount.server.internal.outages.OutageHistory;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.RequestBytes;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.http.HttpServerRequest;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * OTLP over HTTP and gRPC. A unary gRPC call is a POST with five bytes before the body and its status in a trailer, so both
 * share one way in, with one limit on the bytes in memory before and after decompression.
 *
 * <p>Exporters give a batch up after a few refusals, so a request that cannot be taken is held for a while before it is refused.
 */
final class OtlpEndpoint {
    private static final Logger LOG = LoggerFactory.getLogger(OtlpEndpoint.class);
    private static final int REQUESTS_IN_MEMORY = 3;

    /** What a request takes beside its body, which also bounds how many can wait. */
    private static final int REQUEST_BYTES = 4 << 10;

    /** Without a deadline, a slow sender would keep its share of the memory for ever. */
    private static final long BODY_NANOS = TimeUnit.MINUTES.toNanos(1);

    /** Exporters wait ten seconds for an answer. */
    private static final long HOLD_MILLIS = 8_000;

    private static final long ROOM_PAUSE_MILLIS = 50;

    /** Longer, as each attempt reads the request again. */
    private static final long FAILURE_PAUSE_MILLIS = 500;

    private final OtlpSink intake;
    private final OtlpDelayDetector delays;
    private final int maxBytes;
    private final AtomicLong bytesInMemory = new AtomicLong();
    private final LogThrottle logThrottle;
    private final Clock clock;

    OtlpEndpoint(OtlpSink intake, OutageHistory outages, int maxBytes, Clock clock) {
        this.delays = new OtlpDelayDetector(outages);
        this.intake = intake;
        this.clock = clock;
        this.maxBytes = maxBytes;
        this.logThrottle = new LogThrottle(clock);
    }

    static Optional<OtlpSignal> signalOf(HttpServerRequest request) {
        return Stream.of(OtlpSignal.values())
                .filter(signal -> signal.httpPath.equals(request.path()) || signal.grpcPath.equals(request.path()))
                .findFirst();
    }

    /** On the event loop. The check throws a {@link ForbiddenException} for a request that its sender may not write. */
    void handle(HttpServerRequest request, OtlpSignal signal, WorkerExecutor workers, UnaryOperator<byte[]> check) {
        OtlpCall call = new OtlpCall(request, signal);
        try {
            call.checkHeaders();
            checkMemory(bytesInMemory.get());
        } catch (ProblemException refused) {
            call.fail(refused);
            return;
        }
        String peer = request.remoteAddress().hostAddress();
        long[] held = {REQUEST_BYTES};
        long deadline = clock.nanos() + BODY_NANOS;
        bytesInMemory.addAndGet(REQUEST_BYTES);
        RequestBytes.read(request, maxBytes + OtlpEncoding.GRPC_PREFIX_BYTES, bytes -> {
                    held[0] += bytes;
                    checkMemory(bytesInMemory.addAndGet(bytes));
                    if (clock.nanos() - deadline > 0) {
                        throw new ProblemException(503, "The body took over a minute to arrive. Send it again.");
                    }
                })
                .compose(body -> new HeldRequest(
                                workers, () -> intake.export(signal, check.apply(call.decode(body, maxBytes)), peer))
                        .untilTaken())
                .onComplete(done -> bytesInMemory.addAndGet(-held[0]))
                .onSuccess(call::succeed)
                .onFailure(cause -> call.fail(toProblem(cause, peer)));
    }

    /** One request's attempts, on its event loop. Trying again is safe, as the log knows a repeat. */
    private final class HeldRequest {
        private final WorkerExecutor workers;
        private final Supplier<CompletableFuture<PartialSuccess>> export;
        private final Context context = Vertx.currentContext();
        private final long arrivedNanos = clock.nanos();
        private long pausedMillis;

        HeldRequest(WorkerExecutor workers, Supplier<CompletableFuture<PartialSuccess>> export) {
            this.workers = workers;
            this.export = export;
        }

        Future<PartialSuccess> untilTaken() {
            // Even if the request is taken in the end, its exporter may have timed out, or its queue overflowed.
            return attempt().andThen(outcome -> {
                long waited = waitedMillis();
                if (waited >= OutageHistory.EXPORTER_PATIENCE_MILLIS) {
                    delays.add(clock.millis() - waited, clock.millis());
                }
            });
        }

        private Future<PartialSuccess> attempt() {
            if (!intake.hasRoom()) {
                return retry(busy(), ROOM_PAUSE_MILLIS);
            }
            // The room may be gone by the time that a worker is free.
            return workers.executeBlocking(
                            () -> intake.hasRoom()
                                    ? export.get()
                                    : CompletableFuture.<PartialSuccess>failedFuture(busy()),
                            false)
                    .compose(durable -> Future.fromCompletionStage(durable, context))
                    .recover(failure ->
                            causeOf(failure) instanceof MalformedException || failure instanceof ForbiddenException
                                    ? Future.failedFuture(failure)
                                    : retry(failure, FAILURE_PAUSE_MILLIS));
        }

        private Future<PartialSuccess> retry(Throwable failure, long pauseMillis) {
            if (intake.isStopping() || waitedMillis() >= HOLD_MILLIS) {
                return Future.failedFuture(failure);
            }
            pausedMillis += pauseMillis;
            return context.owner().timer(pauseMillis).compose(over -> attempt());
        }

        private long waitedMillis() {
            return Math.max(pausedMillis, TimeUnit.NANOSECONDS.toMillis(clock.nanos() - arrivedNanos));
        }
    }

    private void checkMemory(long bytes) {
        if (bytes > (long) REQUESTS_IN_MEMORY * maxBytes) {
            delays.add(clock.millis(), clock.millis());
            throw busy();
        }
    }

    private static Throwable causeOf(Throwable failure) {
        return failure instanceof CompletionException ? requireNonNull(failure.getCause()) : failure;
    }

    private static ProblemException busy() {
        return new ProblemException(503, "The server cannot take more just now. Send the same request again.");
    }

    private ProblemException toProblem(Throwable failure, String peer) {
        Throwable cause = causeOf(failure);
        if (cause instanceof ProblemException tooLarge && tooLarge.status() == 413) {
            cause = OtlpEncoding.tooLarge(maxBytes);
        }
        if (cause instanceof MalformedException bad) {
            intake.refuse(bad, peer);
            boolean oversized = RefusedException.reasonOf(bad) == RefusalReason.OVERSIZED;
            return new ProblemException(oversized ? 413 : 400, "Nothing was taken: " + bad.getMessage() + ".");
        }
        if (cause instanceof ForbiddenException) {
            return new ProblemException(403, "services", "Nothing was taken: " + cause.getMessage() + ".");
        }
        if (cause instanceof ProblemException problem) {
            return problem;
        }
        if (cause instanceof UnreachableException) {
            if (logThrottle.allows()) {
                LOG.warn("An OTLP exporter was told to send its request again, as {}", cause.getMessage());
            }
        } else if (logThrottle.allows()) {
            LOG.error("An OTLP request failed, and its exporter was told to send it again", cause);
        }
        return busy();
    }
}
