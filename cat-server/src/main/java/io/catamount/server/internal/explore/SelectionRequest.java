package io.catamount.server.internal.explore;

import io.catamount.analyzers.internal.explore.SpanSelection;
import io.catamount.analyzers.internal.services.ServiceDirectory;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.analyzers.internal.services.ServiceScope;
import io.catamount.analyzers.internal.services.ServiceSelector;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.trace.AttributeFilter;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.QueryRanges;
import io.catamount.server.internal.web.RequestedRange;
import io.catamount.server.internal.web.openapi.Param;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The parameters that say which spans a question is about, and how long it may take. */
record SelectionRequest(ServiceScope scope, SpanSelection selection, ZoneId zone, Duration budget) {
    private static final int MAX_FILTERS = 20;

    private static final Param SPANS = Param.choice(
                    "spans",
                    "Requests as the reports count them, without probes; or every transaction.",
                    "requests",
                    "all")
            .byDefault("requests");
    private static final Param MIN_MS = Param.number("minMs", "Only the spans that took at least so long.")
            .atLeast(0)
            .example(0.5);
    private static final Param MAX_MS =
            Param.number("maxMs", "Only those that took less.").atLeast(0).example(500);
    private static final Param SECONDS = Param.integer(
                    "seconds", "The time budget. When it is up, the answer is for the latest part of the range.")
            .range(1, 120)
            .byDefault(10);

    static final List<Param> PARAMS = Stream.of(
                    QueryParameters.SERVICES, RequestedRange.PARAMS, List.of(SPANS, MIN_MS, MAX_MS, SECONDS))
            .flatMap(List::stream)
            .toList();

    static SelectionRequest take(QueryParameters parameters, ServiceReports reports, long nowMillis) {
        ServiceSelector wanted = parameters.takeServices();
        ServiceDirectory services = reports.services();
        ServiceScope scope = ServiceScope.of(services, wanted.name(), services.choose(wanted));
        QueryRanges ranges = QueryRanges.takeOne(parameters, Duration.ofHours(1), nowMillis);
        if (ranges.current().lengthMillis() == 0) {
            throw new ProblemException(400, "from must be before to.");
        }
        List<AttributeFilter> filters = parameters.takeFilters();
        if (filters.size() > MAX_FILTERS) {
            throw new ProblemException(
                    400, "A question has at most " + MAX_FILTERS + " filters, not " + filters.size() + ".");
        }
        List<String> former = services.predecessorsOf(scope.key()).stream()
                .map(ServiceKey::toString)
                .toList();
        SpanSelection selection = new SpanSelection(
                scope.reportDomain(),
                wanted.namespace().orElse(null),
                former,
                former.isEmpty() ? 0 : reports.firstMillis(scope.key()),
                ranges.current().fromMillis(),
                ranges.current().toMillis(),
                !parameters.takeChoice(SPANS).equals(Optional.of("all")),
                filters,
                parameters.takeMicros(MIN_MS).orElse(0L),
                parameters.takeMicros(MAX_MS).orElse(Long.MAX_VALUE));
        return new SelectionRequest(scope, selection, ranges.zone(), Duration.ofSeconds(parameters.takeCount(SECONDS)));
    }
}
