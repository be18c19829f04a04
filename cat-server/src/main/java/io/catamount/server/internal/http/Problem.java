package io.catamount.server.internal.http;

import io.vertx.core.http.HttpServerResponse;
import org.jspecify.annotations.Nullable;

/** An error for the caller, sent as an RFC 9457 problem document. */
final class Problem extends RuntimeException {
    private final int status;
    private final @Nullable String reason;

    Problem(int status, String detail) {
        this(status, null, detail);
    }

    /** The reason is a word for scripts, where one status has several causes. */
    Problem(int status, @Nullable String reason, String detail) {
        super(detail, null, false, false);
        this.status = status;
        this.reason = reason;
    }

    int status() {
        return status;
    }

    void send(HttpServerResponse response) {
        response.setStatusCode(status);
        Json document = new Json()
                .with("type", "about:blank")
                .with("title", response.getStatusMessage())
                .with("status", status)
                .with("detail", getMessage());
        if (reason != null) {
            document.with("reason", reason);
        }
        if (status == 401) {
            response.putHeader("WWW-Authenticate", "Bearer");
        }
        Reply.of("application/problem+json", document.toBytes()).send(response);
    }
}
