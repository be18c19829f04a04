package io.catamount.server.internal.web;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/** Collects a request's body on the event loop. Vert.x's own handler would also take forms and uploads apart. */
public final class RequestBytes {
    private RequestBytes() {}

    /** Fails as soon as the body passes the limit. The rest of it is then read and dropped. */
    public static Future<byte[]> read(HttpServerRequest request, int maxBytes) {
        return read(request, maxBytes, bytes -> {});
    }

    /** The same, telling the size of each part to a listener, which may refuse it by throwing a {@link ProblemException}. */
    public static Future<byte[]> read(HttpServerRequest request, int maxBytes, IntConsumer listener) {
        Promise<byte[]> whole = Promise.promise();
        List<Buffer> parts = new ArrayList<>();
        int[] length = {0};
        request.handler(part -> {
                    if (whole.future().isComplete()) {
                        return;
                    }
                    try {
                        length[0] += part.length();
                        if (length[0] > maxBytes) {
                            throw new ProblemException(413, "The body is larger than " + (maxBytes >> 10) + " KB.");
                        }
                        listener.accept(part.length());
                        parts.add(part);
                    } catch (ProblemException refused) {
                        parts.clear();
                        whole.fail(refused);
                    }
                })
                .endHandler(end -> whole.tryComplete(joined(parts)))
                .exceptionHandler(cause -> whole.tryFail(new ProblemException(400, "The body did not arrive whole.")))
                .resume();
        if ("100-continue".equalsIgnoreCase(request.getHeader("Expect"))) {
            request.response().writeContinue();
        }
        return whole.future();
    }

    private static byte[] joined(List<Buffer> parts) {
        byte[] body = new byte[parts.stream().mapToInt(Buffer::length).sum()];
        int at = 0;
        for (Buffer part : parts) {
            part.getBytes(body, at);
            at += part.length();
        }
        parts.clear();
        return body;
    }
}
