package io.catamount.server.internal.ingest;

import io.catamount.consumer.internal.access.Visibility;
import io.catamount.otlp.internal.decode.OtlpSignal;
import io.catamount.otlp.internal.decode.RequestServices;
import io.catamount.server.internal.web.AccessControl;
import io.catamount.server.internal.web.HttpListener;
import io.catamount.server.internal.web.ProblemException;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Picks OTLP's requests out of those on the HTTP ports, checks their TLS and ingest token, and hands them to the {@link
 * OtlpEndpoint}. It runs on the event loop, and answers 503 until {@link #serve} is called.
 */
public final class OtlpPorts {
    private final HttpListener http;
    private final IngestGuard guard;
    private final WorkerExecutor workers;
    private volatile @Nullable OtlpEndpoint endpoint;

    public OtlpPorts(HttpListener http, IngestGuard guard) {
        this.http = http;
        this.guard = guard;
        workers = http.vertx()
                .createSharedWorkerExecutor("cat-otlp", Runtime.getRuntime().availableProcessors());
        http.intercept(this::interceptOnSharedPort);
    }

    /** Adds a port that takes OTLP and nothing else, with TLS if there is a certificate. */
    public OtlpPorts addPort(InetSocketAddress address) throws IOException {
        http.addPort(
                address,
                request -> OtlpEndpoint.signalOf(request)
                        .ifPresentOrElse(
                                signal -> admit(request, signal),
                                () -> notOtlp().send(request.response())));
        return this;
    }

    private static ProblemException notOtlp() {
        return new ProblemException(
                404, "This port takes only OTLP, at /v1/traces, /v1/metrics and /v1/logs or by gRPC.");
    }

    void serve(OtlpEndpoint started) {
        endpoint = started;
    }

    private boolean interceptOnSharedPort(HttpServerRequest request) {
        OtlpSignal signal = OtlpEndpoint.signalOf(request).orElse(null);
        if (signal == null) {
            return false;
        }
        if (http.lacksTls(request)) {
            guard.rejected().add(request.remoteAddress().hostAddress(), "OTLP", null, RejectedClients.Reason.NEEDS_TLS);
            new OtlpCall(request, signal).fail(http.needsTls());
        } else {
            admit(request, signal);
        }
        return true;
    }

    private void admit(HttpServerRequest request, OtlpSignal signal) {
        OtlpEndpoint started = endpoint;
        String token = AccessControl.bearerToken(request).orElse("");
        String address = request.remoteAddress().hostAddress();
        // Tokens from the API are not known until the server has started, and exporters do not try again after a 401.
        Optional<Visibility> writable =
                started == null ? Optional.empty() : guard.admitToken(token, address, "OTLP", null);
        if (started == null) {
            new OtlpCall(request, signal).fail(HttpListener.starting());
        } else if (writable.isEmpty()) {
            new OtlpCall(request, signal)
                    .fail(new ProblemException(
                            401,
                            token.isEmpty()
                                    ? "Send the header \"Authorization: Bearer <ingest token>\"."
                                    : "The ingest token is wrong."));
        } else {
            started.handle(request, signal, workers, protobuf -> {
                if (!writable.get().isAll()) {
                    RequestServices.in(protobuf)
                            .forEach(service -> guard.require(writable.get(), service.toString(), address, "OTLP"));
                }
                return protobuf;
            });
        }
    }
}
