package io.catamount.server.internal.web;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Compresses whole answers on the thread that made them. Vert.x would do it on the event loop, and to streams too. */
public final class GzipEncoder {
    private static final int MIN_BYTES = 4 << 10;
    private static final int PART_BYTES = 64 << 10;
    private static final Pattern ACCEPTED =
            Pattern.compile("(?i)(^|,)\\s*gzip\\s*(;\\s*q=(1|0\\.0*[1-9])[.\\d]*\\s*)?(,|$)");

    private GzipEncoder() {}

    static void send(Response reply, HttpServerRequest request) {
        HttpServerResponse response = request.response();
        byte[] body = reply.prepare(response);
        if (body.length >= MIN_BYTES && !response.headers().contains("Content-Encoding")) {
            response.headers().add("Vary", "Accept-Encoding");
            if (isAccepted(request)) {
                body = compress(body, Deflater.BEST_SPEED);
                response.putHeader("Content-Encoding", "gzip");
            }
        }
        response.end(Buffer.buffer(body));
    }

    public static boolean isAccepted(HttpServerRequest request) {
        return request.headers().getAll("Accept-Encoding").stream().anyMatch(ACCEPTED.asPredicate());
    }

    /** Sends an answer that is too large to hold uncompressed. A client that takes no gzip gets it part by part, as fast as it reads. */
    public static void sendCompressed(String contentType, byte[] packed, RoutingContext call) {
        HttpServerResponse response = call.response();
        Response answer = Response.of(contentType, packed).withHeader("Vary", "Accept-Encoding");
        if (isAccepted(call.request())) {
            answer.withHeader("Content-Encoding", "gzip").send(response);
            return;
        }
        try {
            sendParts(new GZIPInputStream(new ByteArrayInputStream(answer.prepare(response)), 8 << 10), call);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void sendParts(InputStream plain, RoutingContext call) {
        try {
            byte[] part = plain.readNBytes(PART_BYTES);
            if (part.length < PART_BYTES) {
                plain.close();
                call.response().end(Buffer.buffer(part));
                return;
            }
            if (!call.response().headWritten()) {
                call.response().setChunked(true);
            }
            // A write may complete at once, so the next is a task of its own, and the stack stays flat.
            call.response()
                    .write(Buffer.buffer(part))
                    .onSuccess(written -> call.vertx().runOnContext(later -> sendParts(plain, call)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static byte[] compress(byte[] plain, int level) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = compressing(packed, level)) {
            out.write(plain);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }

    public static OutputStream compressing(OutputStream packed, int level) throws IOException {
        return new GZIPOutputStream(packed, 8 << 10) {
            {
                def.setLevel(level);
            }
        };
    }
}
