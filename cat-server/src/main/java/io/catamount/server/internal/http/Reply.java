package io.catamount.server.internal.http;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;

/** A whole answer, ready to go out. */
interface Reply {
    /** Sets the status and the headers, and returns the body. */
    byte[] prepare(HttpServerResponse response);

    default void send(HttpServerResponse response) {
        response.end(Buffer.buffer(prepare(response)));
    }

    default Reply withStatus(int status) {
        return response -> prepare(response.setStatusCode(status));
    }

    static Reply of(String contentType, byte[] body) {
        return response -> {
            response.putHeader("Content-Type", contentType).putHeader("Cache-Control", "no-store");
            return body;
        };
    }

    static Reply noContent() {
        return response -> {
            response.setStatusCode(204);
            return new byte[0];
        };
    }
}
