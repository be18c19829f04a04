package io.catamount.server.internal.traces;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.analyzers.internal.caveats.CoveredRange;
import io.catamount.analyzers.internal.services.ServiceScope;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.trace.SearchPage;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One page of a search for traces. */
@Doc(name = "SearchPage")
record TraceSearchAnswer(
        @JsonUnwrapped ServiceScope scope,
        @JsonUnwrapped CoveredRange range,
        List<SearchHit> traces,
        @Doc("Null when the search is over.") @Nullable String next,

        @Doc("The page read all that it may and can be short. Go on with next.")
        boolean stoppedEarly,

        @Doc("The conditions as they were respelled, since nothing was found as they were typed.")
        Optional<RespelledSearch> searched,

        @Doc("A condition was the id of a stored trace. That is the only hit.") @JsonInclude(Include.NON_DEFAULT)
        boolean byId) {

    @Doc("A tree, with the fields of its root.")
    record SearchHit(
            String id,
            String domain,
            @JsonUnwrapped ServiceScope.Labels labels,
            String host,
            @Doc(Doc.TIME) long start,
            String type,
            String name,
            double durationMs,
            String status,
            boolean failed,
            boolean anyFailed,
            @Doc("The first span that matched.") MatchedSpan match) {

        static SearchHit of(SearchPage.Hit hit) {
            SearchPage.Glimpse root = hit.root();
            ServiceKey service = ServiceKey.parse(hit.origin().domain());
            return new SearchHit(
                    hit.id(),
                    service.name(),
                    ServiceScope.Labels.of(service),
                    hit.origin().host(),
                    root.startMillis(),
                    root.type(),
                    root.name(),
                    TracePager.millis(root.durationMicros()),
                    root.status(),
                    root.failed(),
                    hit.failed(),
                    MatchedSpan.of(hit.match()));
        }
    }

    record MatchedSpan(
            int span,
            String type,
            String name,
            @Doc(Doc.TIME) long start,
            double durationMs,
            String status,
            boolean failed) {
        static MatchedSpan of(SearchPage.Glimpse span) {
            return new MatchedSpan(
                    span.number(),
                    span.type(),
                    span.name(),
                    span.startMillis(),
                    TracePager.millis(span.durationMicros()),
                    span.status(),
                    span.failed());
        }
    }

    record RespelledSearch(
            @Nullable String type,
            @Nullable String name,
            @Nullable String host) {}
}
