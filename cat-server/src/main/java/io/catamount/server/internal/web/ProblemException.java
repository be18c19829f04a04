package io.catamount.server.internal.web;

import io.catamount.common.internal.input.BadFieldException;
import io.catamount.common.internal.input.Doc;
import io.vertx.core.http.HttpServerResponse;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An error for the caller, sent as an RFC 9457 problem document. */
public final class ProblemException extends RuntimeException {
    @Doc("An RFC 9457 problem document.")
    record Problem(
            String type,
            String title,
            int status,
            @Doc("Names the cause.") String detail,

            @Doc("A word for scripts, where one status has several causes.")
            Optional<String> reason,

            @Doc("The value at fault, by its path in the body of the request.")
            Optional<String> field,

            @Doc("What is wrong with that value, without its path.")
            Optional<String> complaint,

            Optional<Number> minimum,
            Optional<Number> maximum,
            Optional<Number> exclusiveMinimum,
            Optional<Number> exclusiveMaximum,
            Optional<Integer> maxLength,
            Optional<Integer> maxItems) {}

    private final int status;

    /** By their names in {@link Problem}. */
    private final Map<String, Object> members = new HashMap<>();

    private final Map<String, String> headers = new HashMap<>();

    public ProblemException(int status, String detail) {
        this(status, null, detail);
    }

    /** The reason is a word for scripts, where one status has several causes. */
    public ProblemException(int status, @Nullable String reason, String detail) {
        super(detail, null, false, false);
        this.status = status;
        members.putAll(Map.of("type", "about:blank", "status", status, "detail", detail));
        if (reason != null) {
            members.put("reason", reason);
        }
        if (status == 401) {
            headers.put("WWW-Authenticate", "Bearer");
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

    /** A new document's name is in use. */
    public static ProblemException taken(String detail) {
        return new ProblemException(409, "taken", detail).at("name");
    }

    /** Names the value at fault, by its path in the request's body. */
    public ProblemException at(String field) {
        members.put("field", field);
        return this;
    }

    public ProblemException withHeader(String name, String value) {
        headers.put(name, value);
        return this;
    }

    /** Empty if it has none. */
    public String reason() {
        return String.valueOf(members.getOrDefault("reason", ""));
    }

    public int status() {
        return status;
    }

    /** Sends its status and headers with another body. */
    void sendAs(Record body, HttpServerResponse response) {
        headers.forEach(response::putHeader);
        Response.json(body).withStatus(status).send(response);
    }

    public void send(HttpServerResponse response) {
        members.put("title", response.setStatusCode(status).getStatusMessage());
        headers.forEach(response::putHeader);
        Problem problem = ApiJson.MAPPER.convertValue(members, Problem.class);
        Response.of("application/problem+json", ApiJson.bytes(problem)).send(response);
    }
}
