package io.catamount.server.internal.traces;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.analyzers.internal.focus.TraceFocus;
import io.catamount.analyzers.internal.services.ServiceScope;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.message.SpanKind;
import io.catamount.consumer.trace.Trace;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One page of a stitched trace. Spans are flat lists, as JSON parsers give up long before a tree's depth limit. */
@Doc(
        value = "A tree is referred to by its index in trees, and a span by its index among all of its tree's spans.",
        name = "Trace")
record TraceAnswer(
        String id,
        List<TraceTree> trees,

        @Doc("The attributes of each process.") @JsonInclude(Include.NON_EMPTY)
        List<Map<String, String>> resources,

        @Nullable Integer nextSkip,

        @Doc("The absent trees, each with the span that names it.")
        List<Trace.Missing> missing,

        int missingCount,
        List<CriticalStep> criticalPath,
        int criticalPathCount,
        @Doc("Which limit the trace went past.") @Nullable String cut,
        @Doc("The span to look at first.") TraceFocus.Place focus) {

    @Doc(name = "Tree")
    record TraceTree(
            String id,
            @JsonInclude(Include.NON_EMPTY) String parentId,
            @JsonInclude(Include.NON_EMPTY) String rootId,

            @Doc(schema = "pattern: '^[0-9a-f]{32}$'") @JsonInclude(Include.NON_EMPTY)
            String w3cTraceId,

            String domain,
            @JsonUnwrapped ServiceScope.Labels labels,
            String host,
            @Doc("Its index in resources.") Optional<Integer> resource,

            @Doc("How many requests it stands for, if its source samples.")
            Optional<Long> weight,

            @JsonInclude(Include.NON_EMPTY) String hostName,
            @JsonInclude(Include.NON_EMPTY) String threadGroup,
            @JsonInclude(Include.NON_EMPTY) String threadId,
            @JsonInclude(Include.NON_EMPTY) String threadName,
            @Doc(Doc.TIME) long start,
            Trace.@Nullable Parent parent,

            @Doc("In order, each under the nearest earlier one of lesser depth.")
            List<TraceSpan> spans,

            int firstSpan,
            int spanCount,
            @Nullable Integer nextSkip) {}

    @Doc(name = "Span")
    record TraceSpan(
            int depth,
            SpanKind kind,
            String type,
            String name,
            @Doc(Doc.TIME) long start,
            Optional<Double> durationMs,

            @Doc("The time in which none of its children ran.")
            Optional<Double> selfMs,

            @Doc("Its share of the critical path.") Optional<Double> criticalMs,

            @Doc("The time that the stack samples in and under it stand for.")
            Optional<Double> sampledMs,

            @Doc("Flow control refused the call.") @JsonInclude(Include.NON_DEFAULT)
            boolean blocked,

            @JsonInclude(Include.NON_EMPTY) Map<String, String> tags,
            String status,
            boolean failed,

            @Doc("Its attributes as key=value, with & between, and then its text.") @JsonInclude(Include.NON_EMPTY)
            String data,

            @Doc(
                    value = "Each is a string, a number or a boolean.",
                    schema = "additionalProperties: {type: [string, number, boolean]}")
            @JsonInclude(Include.NON_EMPTY)
            Map<String, Object> attributes,

            @Doc("The rest of its data. Only beside attributes.") @JsonInclude(Include.NON_EMPTY)
            String text,

            @Doc("Its W3C span id.") @JsonInclude(Include.NON_EMPTY)
            String spanId,

            @Doc("The spans that caused it, such as the sends of its messages.") @JsonInclude(Include.NON_EMPTY)
            List<SpanLink> links,

            @Doc("The spans that link to it.") @JsonInclude(Include.NON_EMPTY)
            List<LinkingSpan> linkedFrom) {}

    record SpanLink(String traceId, String spanId) {}

    record LinkingSpan(
            String traceId,
            String domain,
            @JsonUnwrapped ServiceScope.Labels labels,
            String type,
            String name,
            @Doc(Doc.TIME) long start) {}

    record CriticalStep(int tree, int span, String domain, String type, String name, double criticalMs) {}
}
