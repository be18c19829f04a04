package io.catamount.server.internal.web;

import io.catamount.common.internal.input.BadFieldException;
import io.vertx.core.http.HttpServerResponse;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An error for the caller, sent as an RFC 9457 problem document. */
public final class ProblemException extends RuntimeException {
    private final int status;
    private final Map<String, Object> members = new LinkedHashMap<>();

    public ProblemException(int status, String detail) {
        this(status, null, detail);
    }

    /** The reason is a word for scripts, where one status has several causes. */
    public ProblemException(int status, @Nullable String reason, String detail) {
        super(detail, null, false, false);
        this.status = status;
        if (reason != null) {
            members.put("reason", reason);
        }
    }

    static ProblemException of(BadFieldException bad) {
        ProblemException problem = new ProblemException(400, String.valueOf(bad.getMessage())).at(bad.field());
        problem.members.put("complaint", bad.complaint());
        problem.members.putAll(bad.constraints());
        return problem;
    }

    /** The document is not at the revision that the caller has seen. */
    public static ProblemException conflict(String detail) {
        return new ProblemException(409, "conflict", detail);
    }

    /** A new document's name belongs to another. */
    public static ProblemException taken(String detail) {
        return new ProblemException(409, "taken", detail).at("name");
    }

    /** Names the value at fault, by its path in the request's body. */
    ProblemException at(String field) {
        members.put("field", field);
        return this;
    }

    public int status() {
        return status;
    }

    public void send(HttpServerResponse response) {
        response.setStatusCode(status);
        Json document = new Json()
                .with("type", "about:blank")
                .with("title", response.getStatusMessage())
                .with("status", status)
                .with("detail", getMessage());
        members.forEach(document::with);
        if (status == 401) {
            response.putHeader("WWW-Authenticate", "Bearer");
        }
        Response.of("application/problem+json", document.toBytes()).send(response);
    }
}
