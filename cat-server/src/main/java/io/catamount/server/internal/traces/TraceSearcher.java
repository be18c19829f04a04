package io.catamount.server.internal.traces;

import io.catamount.analyzers.internal.caveats.AnswerCaveats;
import io.catamount.analyzers.internal.caveats.Completeness;
import io.catamount.analyzers.internal.caveats.CoveredRange;
import io.catamount.analyzers.internal.services.ServiceDirectory;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.analyzers.internal.services.ServiceScope;
import io.catamount.analyzers.internal.services.ServiceSelector;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.message.Span;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.access.Visibility;
import io.catamount.consumer.internal.log.UnreachableException;
import io.catamount.consumer.internal.trace.TraceIdParser;
import io.catamount.consumer.internal.trace.TraceReader;
import io.catamount.consumer.report.BadQueryException;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.trace.SearchPage;
import io.catamount.consumer.trace.SearchPosition;
import io.catamount.consumer.trace.Trace;
import io.catamount.consumer.trace.TraceQuery;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.RequestedRange;
import io.catamount.server.internal.web.openapi.Param;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Reads a search's parameters, and runs it: by a pasted id, as it was typed, or else respelled. Safe for any thread. */
final class TraceSearcher {
    private static final int DEFAULT_LIMIT = 50;

    private static final Param HOST = Param.text("host", "The tree's host.");
    private static final Param TYPE =
            Param.text("type", "A span's type at any depth.").example("SQL");
    private static final Param NAME = Param.text("name", "That span's name as sent or as folded.");
    private static final Param FAILED =
            Param.flag("failed", "Whether that span failed. With no type or name, whether any did.");
    private static final Param MIN_MS = Param.number(
                    "minMs", "That span took at least so long. With no type or name, the root did.")
            .atLeast(0)
            .example(0.5);
    private static final Param TEXT = Param.text("text", "A piece of any span's name, status or data, in either case.");
    private static final Param LIMIT = Param.integer("limit", "Hits on a page.")
            .range(1, TraceQuery.MAX_LIMIT)
            .byDefault(DEFAULT_LIMIT);
    private static final Param NEXT = Param.text("next", "The next of the page before.");

    /** Besides the domain and the range. */
    static final List<Param> PARAMS = List.of(HOST, TYPE, NAME, FAILED, MIN_MS, TEXT, LIMIT, NEXT);

    private final TraceReader traces;
    private final ServiceReports reports;
    private final AnswerCaveats caveats;
    private final Clock clock;

    TraceSearcher(TraceReader traces, ServiceReports reports, AnswerCaveats caveats, Clock clock) {
        this.reports = reports;
        this.traces = traces;
        this.caveats = caveats;
        this.clock = clock;
    }

    /** The value of {@code next}. It carries the range, as the default one moves with the clock. */
    private record PageToken(long fromMillis, long toMillis, SearchPosition position, boolean respelled) {
        private static final String RESPELLED = "_1";

        static PageToken parse(String text) {
            try {
                long[] fields = Stream.of(text.split("_", -1))
                        .mapToLong(field -> Long.parseUnsignedLong(field, Character.MAX_RADIX))
                        .toArray();
                if (fields.length == 5 || (fields.length == 6 && text.endsWith(RESPELLED))) {
                    return new PageToken(
                            fields[0],
                            fields[1],
                            new SearchPosition(fields[2], fields[3], fields[4]),
                            fields.length == 6);
                }
            } catch (NumberFormatException e) {
                // Refused below, like one of the wrong length.
            }
            throw new ProblemException(400, "next must be as an earlier page gave it, not \"" + text + "\".");
        }

        String text() {
            return LongStream.of(fromMillis, toMillis, position.offset(), position.startMillis(), position.tieBreak())
                    .mapToObj(field -> Long.toUnsignedString(field, Character.MAX_RADIX))
                    .collect(Collectors.joining("_", "", respelled ? RESPELLED : ""));
        }
    }

    TraceSearchAnswer search(QueryParameters parameters) {
        Optional<PageToken> token = parameters.take(NEXT).map(PageToken::parse);
        ServiceSelector wanted = parameters.takeServices();
        ServiceDirectory services = reports.services();
        ServiceScope scope = ServiceScope.of(services, wanted.name(), services.choose(wanted));
        TraceQuery typed = query(scope.reportDomain(), parameters, token);
        if (wanted.name().isEmpty() && wanted.namespace().isPresent()) {
            throw new ProblemException(400, "namespace narrows a domain, so give one.");
        }
        try {
            Optional<SearchPage.Hit> pasted = token.isEmpty() ? findPastedId(typed) : Optional.empty();
            if (pasted.isPresent()) {
                return answer(scope, typed, new SearchPage(List.of(pasted.get()), null, false, List.of()), false, true);
            }
            boolean respelled = token.filter(PageToken::respelled).isPresent();
            TraceQuery query = respelled ? new SearchTermNormalizer(reports, typed).corrected() : typed;
            SearchPage page = searchWithPast(services, query);
            if (token.isEmpty() && page.hits().isEmpty() && !scope.key().isAll()) {
                query = new SearchTermNormalizer(reports, typed).corrected();
                respelled = !query.equals(typed);
                page = respelled ? searchWithPast(services, query) : page;
            }
            return answer(scope, query, page, respelled, false);
        } catch (IOException e) {
            throw new ProblemException(500, "unreadable", "The traces could not be read: " + e.getMessage());
        }
    }

    private SearchPage searchWithPast(ServiceDirectory services, TraceQuery query) throws IOException {
        ServiceKey key = ServiceKey.parse(query.domain());
        List<TraceQuery> queries = new ArrayList<>(List.of(query));
        if (key.isAll() && !Visibility.current().isAll()) {
            // A page of the whole fleet might have none of the caller's.
            List<TraceQuery> own = services.all().stream()
                    .filter(one -> one.environment().equals(key.environment()))
                    .map(one -> query.in(one.toString(), query.toMillis()))
                    .toList();
            queries = own.isEmpty() ? queries : new ArrayList<>(own);
        }
        for (ServiceKey earlier : services.predecessorsOf(key)) {
            long until = Math.min(query.toMillis(), reports.firstMillis(key));
            if (query.fromMillis() < until) {
                queries.add(query.in(earlier.toString(), until));
            }
        }
        return traces.searchAll(queries);
    }

    /** An id says more than all other conditions, so its trace is found in any domain and at any time. */
    private Optional<SearchPage.Hit> findPastedId(TraceQuery query) throws IOException {
        Optional<String> id = Stream.of(query.text(), query.name(), query.type(), query.host())
                .flatMap(text -> text == null ? Stream.empty() : TraceIdParser.idIn(text).stream())
                .findFirst();
        try {
            return id.isEmpty() ? Optional.empty() : traces.read(id.get(), trace -> firstTree(id.get(), trace));
        } catch (UnreachableException e) {
            // The search that follows has the reason among its caveats.
            return Optional.empty();
        }
    }

    private static SearchPage.Hit firstTree(String id, Trace trace) {
        Trace.Tree tree = trace.trees().get(0);
        Span span = tree.span(0);
        SearchPage.Glimpse root = new SearchPage.Glimpse(
                0,
                KeyLength.shorten(span.type()),
                KeyLength.shorten(span.name()),
                span.startMillis(),
                tree.durationMicros(0),
                KeyLength.shorten(span.status()),
                span.failed());
        boolean anyFailed = IntStream.range(0, tree.spanCount())
                .anyMatch(number -> tree.span(number).failed());
        return new SearchPage.Hit(
                new SearchPosition(0, span.startMillis(), 0), id, tree.message().origin(), anyFailed, root, root);
    }

    private TraceSearchAnswer answer(
            ServiceScope scope, TraceQuery query, SearchPage page, boolean respelled, boolean byId) {
        SearchPosition next = page.next();
        Completeness completeness = byId ? Completeness.of(List.of()) : caveats.ofTraceSearch(query, page);
        return new TraceSearchAnswer(
                scope,
                new CoveredRange(query.fromMillis(), query.toMillis(), completeness),
                page.hits().stream().map(TraceSearchAnswer.SearchHit::of).toList(),
                next == null ? null : new PageToken(query.fromMillis(), query.toMillis(), next, respelled).text(),
                page.stoppedEarly(),
                respelled
                        ? Optional.of(new TraceSearchAnswer.RespelledSearch(query.type(), query.name(), query.host()))
                        : Optional.empty(),
                byId);
    }

    private TraceQuery query(String domain, QueryParameters parameters, Optional<PageToken> next) {
        long nowMillis = clock.millis();
        // "Today" must not move on between two pages.
        RequestedRange asked =
                RequestedRange.take(parameters, next.map(PageToken::fromMillis).orElse(nowMillis));
        long to = asked.to().or(() -> next.map(PageToken::toMillis)).orElse(Resolution.MINUTE.ceil(nowMillis + 1));
        long from = asked.from().or(() -> next.map(PageToken::fromMillis)).orElse(to - Resolution.HOUR.millis());
        if (from >= to) {
            throw new BadQueryException("from must be before to");
        }
        TraceQuery query = new TraceQuery(
                domain,
                Resolution.MINUTE.floor(from),
                Resolution.MINUTE.ceil(to),
                parameters.take(HOST).orElse(null),
                parameters.take(TYPE).orElse(null),
                parameters.take(NAME).orElse(null),
                parameters.take(FAILED).map(TraceSearcher::failed).orElse(null),
                parameters.takeMicros(MIN_MS).orElse(0L),
                parameters
                        .take(TEXT)
                        .map(String::strip)
                        .filter(text -> !text.isEmpty())
                        .orElse(null),
                parameters.takeCount(LIMIT.name()).orElse(DEFAULT_LIMIT),
                next.map(PageToken::position).orElse(null),
                parameters.takeFilters());
        parameters.refuseOthers();
        return query;
    }

    private static boolean failed(String text) {
        return switch (text) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default -> throw new ProblemException(400, "failed must be true or false, not \"" + text + "\".");
        };
    }
}
