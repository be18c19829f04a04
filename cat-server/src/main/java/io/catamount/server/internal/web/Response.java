package io.catamount.server.internal.web;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;

/** A whole answer, ready to go out. */
public interface Response {
    /** Sets the status and the headers, and returns the body. */
    byte[] prepare(HttpServerResponse response);

    default void send(HttpServerResponse response) {
        response.end(Buffer.buffer(prepare(response)));
    }

    default Response withStatus(int status) {
        return response -> prepare(response.setStatusCode(status));
    }

    static Response of(String contentType, byte[] body) {
        return response -> {
            response.putHeader("Content-Type", contentType).putHeader("Cache-Control", "no-store");
            return body;
        };
    }

    static Response noContent() {
        return response -> {
            response.setStatusCode(204);
            return new byte[0];
        };
    }
}
