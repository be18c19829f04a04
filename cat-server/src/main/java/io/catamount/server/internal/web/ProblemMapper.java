package io.catamount.server.internal.web;

import io.catamount.common.internal.input.BadFieldException;
import io.catamount.consumer.report.BadQueryException;
import io.vertx.ext.web.RoutingContext;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Chooses the problem document for a request that has failed or has no route. */
final class ProblemMapper {
    private static final Logger LOG = LoggerFactory.getLogger(ProblemMapper.class);

    private final AccessControl accessControl;
    private final Map<Class<?>, BiFunction<Throwable, String, ProblemException>> mappers = new LinkedHashMap<>();

    ProblemMapper(AccessControl accessControl) {
        this.accessControl = accessControl;
        map(BadFieldException.class, (bad, request) -> ProblemException.of(bad));
        map(
                BadQueryException.class,
                (bad, request) -> new ProblemException(400, "The query is wrong: " + bad.getMessage() + "."));
    }

    <E extends Exception> void map(Class<E> type, BiFunction<E, String, ProblemException> mapper) {
        mappers.put(type, (failure, request) -> mapper.apply(type.cast(failure), request));
    }

    /** The status is the router's: 500 for any exception. */
    ProblemException explain(RoutingContext call, int status) {
        return explain(call, call.failure(), status);
    }

    ProblemException explain(RoutingContext call, @Nullable Throwable failure, int status) {
        if (failure instanceof ProblemException problem) {
            return problem;
        }
        String request = call.request().method() + " " + call.request().path();
        // An anonymous caller learns neither which routes there are, nor the paths that a failure may name.
        boolean anonymous = accessControl.caller(call.request()).isEmpty();
        Optional<ProblemException> mapped = mapped(failure, request);
        if (mapped.isPresent() && (mapped.get().status() < 500 || !anonymous)) {
            return mapped.get();
        }
        if (status == 500) {
            LOG.error("{} failed", request, failure);
            return new ProblemException(
                    mapped.map(ProblemException::status).orElse(500),
                    request + " failed: " + (anonymous ? "see the server's log." : failure));
        }
        if (anonymous) {
            return AccessControl.challenge(call.request());
        }
        return switch (status) {
            case 400 -> new ProblemException(400, request + " has a bad escape, or lacks a Host header.");
            case 404 -> new ProblemException(404, "There is no route " + request + ".");
            default ->
                new ProblemException(405, request + " is not allowed. /api/v1/openapi.json has each path's methods.");
        };
    }

    private Optional<ProblemException> mapped(@Nullable Throwable failure, String request) {
        return Optional.ofNullable(failure)
                .flatMap(thrown -> mappers.entrySet().stream()
                        .filter(mapper -> mapper.getKey().isInstance(thrown))
                        .findFirst()
                        .map(mapper -> mapper.getValue().apply(thrown, request)));
    }
}
