package io.catamount.server.internal.http;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;

/** A whole answer, ready to go out. */
interface Reply {
    void send(HttpServerResponse response);

    static Reply of(String contentType, byte[] body) {
        return response -> response.putHeader("Content-Type", contentType)
                .putHeader("X-Content-Type-Options", "nosniff")
                .putHeader("Cache-Control", "no-store")
                .end(Buffer.buffer(body));
    }
}
