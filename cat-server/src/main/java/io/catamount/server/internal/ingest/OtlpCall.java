package io.catamount.server.internal.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.WireFormat;
import io.catamount.common.block.RefusalReason;
import io.catamount.common.block.RefusedException;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.MalformedException;
import io.catamount.otlp.internal.decode.JsonToProtobuf;
import io.catamount.otlp.internal.decode.OtlpSignal;
import io.catamount.otlp.internal.intake.OtlpSink;
import io.catamount.server.internal.web.Json;
import io.catamount.server.internal.web.ProblemException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.zip.GZIPInputStream;

/** One OTLP request in the form that it came in, which is also that of its answer. */
public final class OtlpCall {
    static final int GRPC_PREFIX_BYTES = 5;
    private static final String JSON = "application/json";
    private static final String PROTOBUF = "application/x-protobuf";
    private static final String GRPC = "application/grpc";

    /** Exporters retry UNAVAILABLE, and none of the others. */
    private static final Map<Integer, Integer> GRPC_CODES = Map.of(400, 3, 401, 16, 403, 7, 413, 8, 503, 14);

    private static final int GRPC_UNIMPLEMENTED = 12;

    private final HttpServerRequest request;
    private final OtlpSignal signal;
    private final String type;
    private final String encoding;
    private final boolean grpc;

    public OtlpCall(HttpServerRequest request, OtlpSignal signal) {
        this.request = request;
        this.signal = signal;
        type = header("Content-Type").split(";", 2)[0].strip();
        grpc = type.equals(GRPC) || type.equals(GRPC + "+proto");
        encoding = header(grpc ? "grpc-encoding" : "Content-Encoding");
    }

    private String header(String name) {
        return requireNonNullElse(request.getHeader(name), "").strip().toLowerCase(Locale.ROOT);
    }

    void checkForm() {
        if (!request.method().equals(HttpMethod.POST)) {
            request.response().putHeader("Allow", "POST");
            throw new ProblemException(405, "OTLP is sent by POST.");
        }
        if (!grpc && !type.equals(JSON) && !type.equals(PROTOBUF)) {
            throw new ProblemException(415, "The Content-Type must be " + PROTOBUF + ", " + JSON + " or " + GRPC + ".");
        }
        if (!List.of("", "identity", "gzip").contains(encoding)) {
            throw new ProblemException(415, "The only compression that is taken is gzip.");
        }
    }

    /** For any thread. Throws {@link MalformedException}. */
    byte[] protobufIn(byte[] body, int maxBytes) {
        if (grpc
                && (body.length < GRPC_PREFIX_BYTES
                        || ByteBuffer.wrap(body).getInt(1) != body.length - GRPC_PREFIX_BYTES)) {
            throw new MalformedException("the body is not one gRPC message");
        }
        byte[] plain = grpc ? Arrays.copyOfRange(body, GRPC_PREFIX_BYTES, body.length) : body;
        if (grpc ? body[0] != 0 : encoding.equals("gzip")) {
            try (InputStream unpacked = new GZIPInputStream(new ByteArrayInputStream(plain), 16 << 10)) {
                plain = unpacked.readNBytes(maxBytes + 1);
            } catch (IOException e) {
                throw new MalformedException("the body is not sound gzip");
            }
        }
        if (plain.length > maxBytes) {
            throw tooLarge(maxBytes);
        }
        return type.equals(JSON) ? JsonToProtobuf.convert(signal, plain) : plain;
    }

    static RefusedException tooLarge(int maxBytes) {
        return new RefusedException(
                RefusalReason.OVERSIZED, "the request is larger than " + (maxBytes >> 10) + " KB, uncompressed");
    }

    void succeed(OtlpSink.Receipt receipt) {
        boolean whole = receipt.rejected() == 0;
        if (type.equals(JSON)) {
            Json partial = new Json()
                    .with(signal.rejectedField, Long.toString(receipt.rejected()))
                    .with("errorMessage", receipt.reason());
            send(JSON, (whole ? new Json() : new Json().with("partialSuccess", partial)).toBytes());
            return;
        }
        ByteSink reply = new ByteSink();
        if (!whole) {
            byte[] partial = numberAndText(receipt.rejected(), receipt.reason());
            reply.writeByte(1 << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED);
            reply.writeSized(partial, 0, partial.length);
        }
        if (grpc) {
            request.response().putTrailer("grpc-status", "0");
            send(
                    GRPC,
                    Buffer.buffer()
                            .appendByte((byte) 0)
                            .appendInt(reply.size())
                            .appendBytes(reply.toByteArray())
                            .getBytes());
        } else {
            send(PROTOBUF, reply.toByteArray());
        }
    }

    /** It names no delay. Exporters would obey that in place of their growing pauses, and run out of attempts sooner. */
    public void fail(ProblemException problem) {
        HttpServerResponse response = request.response();
        int code = GRPC_CODES.getOrDefault(problem.status(), GRPC_UNIMPLEMENTED);
        String message = String.valueOf(problem.getMessage());
        if (grpc) {
            response.putHeader("Content-Type", GRPC)
                    .putHeader("grpc-accept-encoding", "gzip")
                    .putHeader("grpc-status", Integer.toString(code))
                    .putHeader("grpc-message", URLEncoder.encode(message, UTF_8).replace("+", "%20"))
                    .end();
            return;
        }
        response.setStatusCode(problem.status());
        if (type.equals(PROTOBUF)) {
            send(PROTOBUF, numberAndText(code, message));
        } else {
            send(JSON, new Json().with("code", code).with("message", message).toBytes());
        }
    }

    /** A partial success and a {@code google.rpc.Status} have the same two fields. */
    private static byte[] numberAndText(long number, String text) {
        ByteSink message = new ByteSink();
        message.writeByte(1 << 3 | WireFormat.WIRETYPE_VARINT);
        message.writeVarint(number);
        message.writeByte(2 << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED);
        message.writeString(text);
        return message.toByteArray();
    }

    private void send(String contentType, byte[] body) {
        request.response().putHeader("Content-Type", contentType).end(Buffer.buffer(body));
    }
}
