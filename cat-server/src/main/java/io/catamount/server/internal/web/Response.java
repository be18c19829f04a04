package io.catamount.server.internal.web;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;

/** A complete response that has not been sent. */
public interface Response {
    String JSON = "application/json";

    /** JSON with no other status or header, which an {@link InnerCalls inner call} can read. */
    final class Json implements Response {
        final byte[] body;

        private Json(byte[] body) {
            this.body = body;
        }

        @Override
        public byte[] prepare(HttpServerResponse response) {
            return of(JSON, body).prepare(response);
        }
    }

    /** Sets the status and the headers, and returns the body. */
    byte[] prepare(HttpServerResponse response);

    default void send(HttpServerResponse response) {
        response.end(Buffer.buffer(prepare(response)));
    }

    default Response withStatus(int status) {
        return response -> prepare(response.setStatusCode(status));
    }

    default Response withHeader(String name, String value) {
        return response -> prepare(response.putHeader(name, value));
    }

    static Response of(String contentType, byte[] body) {
        return response -> {
            response.putHeader("Content-Type", contentType).putHeader("Cache-Control", "no-store");
            return body;
        };
    }

    static Response json(Object answer) {
        return new Json(ApiJson.bytes(answer));
    }

    static Response noContent() {
        return response -> {
            response.setStatusCode(204);
            return new byte[0];
        };
    }
}
