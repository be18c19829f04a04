package io.catamount.server.internal.web;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** Compresses whole answers on the thread that made them. Vert.x would do it on the event loop, and to streams too. */
public final class GzipEncoder {
    private static final int MIN_BYTES = 4 << 10;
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

    public static byte[] compress(byte[] plain, int level) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed, 8 << 10) {
            {
                def.setLevel(level);
            }
        }) {
            out.write(plain);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }
}
