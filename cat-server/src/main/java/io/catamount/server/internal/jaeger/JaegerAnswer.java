package io.catamount.server.internal.jaeger;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.common.internal.input.Doc;
import io.catamount.server.internal.web.ProblemException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The envelope of every answer of Jaeger's. */
record JaegerAnswer<T>(
        @Nullable List<T> data,
        int total,
        int limit,
        int offset,
        @Nullable List<Fault> errors) {
    @Doc(name = "JaegerError")
    record Fault(Optional<Integer> code, String msg, Optional<String> traceID) {
        static Fault of(String message) {
            return new Fault(Optional.empty(), message, Optional.empty());
        }
    }

    @Doc(name = "JaegerFailure")
    record Failure(@JsonUnwrapped JaegerAnswer<String> envelope) {
        static Failure of(ProblemException problem) {
            Fault fault =
                    new Fault(Optional.of(problem.status()), String.valueOf(problem.getMessage()), Optional.empty());
            return new Failure(new JaegerAnswer<>(null, 0, 0, 0, List.of(fault)));
        }
    }

    /** Jaeger counts only its lists of names. */
    static <T> JaegerAnswer<T> counted(List<T> data) {
        return new JaegerAnswer<>(data, data.size(), 0, 0, null);
    }

    static <T> JaegerAnswer<T> of(List<T> data, List<Fault> errors) {
        return new JaegerAnswer<>(data, 0, 0, 0, errors.isEmpty() ? null : errors);
    }
}
