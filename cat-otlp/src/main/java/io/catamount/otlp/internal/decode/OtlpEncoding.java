package io.catamount.otlp.internal.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.google.protobuf.WireFormat;
import io.catamount.common.block.RefusalReason;
import io.catamount.common.block.RefusedException;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.MalformedException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The three encodings of an OTLP request's body. The response has the same one. */
public enum OtlpEncoding {
    PROTOBUF("application/x-protobuf"),
    JSON("application/json"),
    /** Protobuf after a prefix: one byte that says whether it is compressed, and four for its length. */
    GRPC("application/grpc");

    public static final int GRPC_PREFIX_BYTES = 5;

    public final String contentType;

    OtlpEncoding(String contentType) {
        this.contentType = contentType;
    }

    /** The request as plain protobuf. Throws {@link MalformedException}. A gRPC body says itself whether it is compressed. */
    public byte[] decode(OtlpSignal signal, byte[] body, OtlpCompression compression, int maxBytes) {
        boolean grpc = this == GRPC;
        if (grpc
                && (body.length < GRPC_PREFIX_BYTES
                        || ByteBuffer.wrap(body).getInt(1) != body.length - GRPC_PREFIX_BYTES)) {
            throw new MalformedException("the body is not one gRPC message");
        }
        byte[] plain = grpc ? Arrays.copyOfRange(body, GRPC_PREFIX_BYTES, body.length) : body;
        if (!grpc || body[0] != 0) {
            plain = compression.decompress(plain, maxBytes + 1);
        }
        if (plain.length > maxBytes) {
            throw tooLarge(maxBytes);
        }
        return this == JSON ? JsonToProtobuf.convert(signal, plain) : plain;
    }

    public static RefusedException tooLarge(int maxBytes) {
        return new RefusedException(
                RefusalReason.OVERSIZED, "the request is larger than " + (maxBytes >> 10) + " KB, uncompressed");
    }

    /** The body of a success, which is an empty message if nothing was rejected. */
    public byte[] encodeResponse(OtlpSignal signal, PartialSuccess result) {
        if (this == JSON) {
            String partial = "\"partialSuccess\":{\"" + signal.rejectedField + "\":\"" + result.rejected()
                    + "\",\"errorMessage\":";
            return (result.rejected() == 0 ? "{}" : "{" + partial + quote(result.reason()) + "}}").getBytes(UTF_8);
        }
        ByteSink message = new ByteSink();
        if (result.rejected() != 0) {
            byte[] partial = numberAndText(result.rejected(), result.reason());
            message.writeByte(1 << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED);
            message.writeSized(partial, 0, partial.length);
        }
        byte[] bytes = message.toByteArray();
        return this == PROTOBUF
                ? bytes
                : ByteBuffer.allocate(GRPC_PREFIX_BYTES + bytes.length)
                        .put((byte) 0)
                        .putInt(bytes.length)
                        .put(bytes)
                        .array();
    }

    /** The body of a failure over HTTP: a {@code google.rpc.Status}. */
    public byte[] encodeStatus(int code, String message) {
        return this == JSON
                ? ("{\"code\":" + code + ",\"message\":" + quote(message) + "}").getBytes(UTF_8)
                : numberAndText(code, message);
    }

    private static String quote(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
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
}
