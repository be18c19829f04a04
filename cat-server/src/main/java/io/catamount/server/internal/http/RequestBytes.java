package io.catamount.server.internal.http;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;

/** Collects a request's body on the event loop. Vert.x's own handler would also take forms and uploads apart. */
final class RequestBytes {
    private RequestBytes() {}

    /** Fails as soon as the body passes the limit. The rest of it is then read and dropped. */
    static Future<byte[]> read(HttpServerRequest request, int maxBytes) {
        Promise<byte[]> whole = Promise.promise();
        Buffer body = Buffer.buffer();
        request.handler(part -> {
                    if (body.length() + part.length() > maxBytes) {
                        whole.tryFail(new Problem(413, "The body is larger than " + (maxBytes >> 10) + " KB."));
                    } else {
                        body.appendBuffer(part);
                    }
                })
                .endHandler(end -> whole.tryComplete(body.getBytes()))
                .exceptionHandler(cause -> whole.tryFail(new Problem(400, "The body did not arrive whole.")))
                .resume();
        if ("100-continue".equalsIgnoreCase(request.getHeader("Expect"))) {
            request.response().writeContinue();
        }
        return whole.future();
    }
}
