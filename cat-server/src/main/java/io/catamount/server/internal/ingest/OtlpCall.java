package io.catamount.server.internal.ingest;

import static io.catamount.otlp.internal.decode.OtlpEncoding.GRPC;
import static io.catamount.otlp.internal.decode.OtlpEncoding.JSON;
import static io.catamount.otlp.internal.decode.OtlpEncoding.PROTOBUF;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.catamount.otlp.internal.decode.OtlpCompression;
import io.catamount.otlp.internal.decode.OtlpEncoding;
import io.catamount.otlp.internal.decode.OtlpSignal;
import io.catamount.otlp.internal.decode.PartialSuccess;
import io.catamount.server.internal.web.ProblemException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.net.URLEncoder;
import java.util.Locale;
import java.util.Map;

/** The HTTP side of one OTLP request: its headers, and the status, headers and trailers of its response. */
final class OtlpCall {
    /** By HTTP status. Exporters retry UNAVAILABLE, and none of the others. */
    private static final Map<Integer, Integer> GRPC_CODES = Map.of(400, 3, 401, 16, 403, 7, 413, 8, 503, 14);

    private static final int GRPC_UNIMPLEMENTED = 12;

    private final HttpServerRequest request;
    private final OtlpSignal signal;
    private final String contentType;
    /** JSON if the content type is none of OTLP's, as the refusal is then written so. */
    private final OtlpEncoding encoding;

    private final String compression;

    OtlpCall(HttpServerRequest request, OtlpSignal signal) {
        this.request = request;
        this.signal = signal;
        String given = header("Content-Type").split(";", 2)[0].strip();
        contentType = given.equals(GRPC.contentType + "+proto") ? GRPC.contentType : given;
        encoding = contentType.equals(GRPC.contentType)
                ? GRPC
                : contentType.equals(PROTOBUF.contentType) ? PROTOBUF : JSON;
        compression = header(encoding == GRPC ? "grpc-encoding" : "Content-Encoding");
    }

    private String header(String name) {
        return requireNonNullElse(request.getHeader(name), "").strip().toLowerCase(Locale.ROOT);
    }

    void checkHeaders() {
        if (!request.method().equals(HttpMethod.POST)) {
            request.response().putHeader("Allow", "POST");
            throw new ProblemException(405, "OTLP is sent by POST.");
        }
        if (!contentType.equals(encoding.contentType)) {
            throw new ProblemException(
                    415,
                    "The Content-Type must be " + PROTOBUF.contentType + ", " + JSON.contentType + " or "
                            + GRPC.contentType + ".");
        }
        if (OtlpCompression.named(compression).isEmpty()) {
            throw new ProblemException(415, "The compression must be gzip, deflate or zstd.");
        }
    }

    /** For any thread. */
    byte[] decode(byte[] body, int maxBytes) {
        return encoding.decode(signal, body, OtlpCompression.named(compression).orElseThrow(), maxBytes);
    }

    void succeed(PartialSuccess result) {
        HttpServerResponse response = request.response().putHeader("Content-Type", encoding.contentType);
        if (encoding == GRPC) {
            response.putTrailer("grpc-status", "0");
        }
        response.end(Buffer.buffer(encoding.encodeResponse(signal, result)));
    }

    /** Sends no Retry-After. Exporters would obey that in place of their backoff, and run out of attempts sooner. */
    void fail(ProblemException problem) {
        HttpServerResponse response = request.response().putHeader("Content-Type", encoding.contentType);
        int code = GRPC_CODES.getOrDefault(problem.status(), GRPC_UNIMPLEMENTED);
        String message = String.valueOf(problem.getMessage());
        if (encoding == GRPC) {
            response.putHeader("grpc-accept-encoding", OtlpCompression.NAMES)
                    .putHeader("grpc-status", Integer.toString(code))
                    .putHeader("grpc-message", URLEncoder.encode(message, UTF_8).replace("+", "%20"))
                    .end();
        } else {
            response.setStatusCode(problem.status()).end(Buffer.buffer(encoding.encodeStatus(code, message)));
        }
    }
}
