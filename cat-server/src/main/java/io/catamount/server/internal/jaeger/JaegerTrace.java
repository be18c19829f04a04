package io.catamount.server.internal.jaeger;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.message.ServiceKey;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A trace in Jaeger's JSON. Times are in microseconds.
 *
 * @param chars about how long that JSON is
 * @param cut whether spans were left out for their size
 */
record JaegerTrace(
        @Doc("Its W3C trace id, or else the message id of its first tree.")
        String traceID,

        List<JaegerSpan> spans,
        Map<String, JaegerProcess> processes,
        @Nullable List<String> warnings,
        @JsonIgnore long chars,
        @JsonIgnore boolean cut) {

    /** The folded name is the operation as the list of operations has it. */
    record JaegerSpan(
            String traceID,
            String spanID,
            String operationName,
            @JsonIgnore String foldedName,
            List<JaegerReference> references,
            long startTime,
            long duration,
            List<JaegerTag> tags,
            List<JaegerLog> logs,
            String processID,
            @Nullable List<String> warnings) {
        JaegerSpan withWarnings(List<String> all) {
            return new JaegerSpan(
                    traceID,
                    spanID,
                    operationName,
                    foldedName,
                    references,
                    startTime,
                    duration,
                    tags,
                    logs,
                    processID,
                    all);
        }
    }

    record JaegerReference(
            @Doc(schema = "enum: [CHILD_OF, FOLLOWS_FROM]") String refType, String traceID, String spanID) {}

    record JaegerProcess(@JsonIgnore ServiceKey key, String serviceName, List<JaegerTag> tags) {}

    record JaegerLog(long timestamp, List<JaegerTag> fields) {}

    record JaegerTag(
            String key,

            @Doc(schema = "enum: [string, bool, int64, float64]")
            String type,

            @Doc(schema = "type: [string, number, boolean]") Object value) {
        static List<JaegerTag> of(Map<String, ?> values) {
            return values.entrySet().stream()
                    .map(one -> new JaegerTag(one.getKey(), typeOf(one.getValue()), one.getValue()))
                    .toList();
        }

        private static String typeOf(Object value) {
            return value instanceof Boolean
                    ? "bool"
                    : value instanceof Long ? "int64" : value instanceof Double ? "float64" : "string";
        }
    }
}
