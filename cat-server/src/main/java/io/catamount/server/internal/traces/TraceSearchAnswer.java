package io.catamount.server.internal.traces;

import io.catamount.common.internal.KeyLength;
import io.catamount.common.message.Span;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.log.UnreachableException;
import io.catamount.consumer.internal.trace.PastedIds;
import io.catamount.consumer.internal.trace.TraceReader;
import io.catamount.consumer.report.BadQueryException;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.trace.SearchPage;
import io.catamount.consumer.trace.SearchPosition;
import io.catamount.consumer.trace.Trace;
import io.catamount.consumer.trace.TraceQuery;
import io.catamount.server.internal.web.Completeness;
import io.catamount.server.internal.web.Json;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.RequestedRange;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Reads a search's parameters, and writes its page as JSON. */
final class TraceSearchAnswer {
    private static final int DEFAULT_LIMIT = 50;

    /** What keeps a tree from reaching the log, which the log itself cannot know. */
    private static final Set<Caveat.Reason> NEVER_LOGGED = Set.of(
            Caveat.Reason.REFUSED, Caveat.Reason.CLIENT_DROPS, Caveat.Reason.UNCLEAN_STOP, Caveat.Reason.NOT_RECEIVING);

    private final TraceReader traces;
    private final Reports reports;
    private final Clock clock;

    TraceSearchAnswer(TraceReader traces, Reports reports, Clock clock) {
        this.reports = reports;
        this.traces = traces;
        this.clock = clock;
    }

    /** The value of {@code next}. It carries the range, as the default one moves with the clock. */
    private record Bookmark(long fromMillis, long toMillis, SearchPosition position, boolean respelled) {
        private static final String RESPELLED = "_1";

        static Bookmark parse(String text) {
            try {
                long[] fields = Stream.of(text.split("_", -1))
                        .mapToLong(field -> Long.parseUnsignedLong(field, Character.MAX_RADIX))
                        .toArray();
                if (fields.length == 5 || (fields.length == 6 && text.endsWith(RESPELLED))) {
                    return new Bookmark(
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

    Json answer(QueryParameters parameters) {
        Optional<Bookmark> bookmark = parameters.take("next").map(Bookmark::parse);
        TraceQuery typed = query(parameters, bookmark);
        try {
            Optional<SearchPage.Hit> pasted = bookmark.isEmpty() ? findPastedId(typed) : Optional.empty();
            if (pasted.isPresent()) {
                return describe(typed, new SearchPage(List.of(pasted.get()), null, false, List.of()), List.of(), false)
                        .with("byId", true);
            }
            boolean respelled = bookmark.filter(Bookmark::respelled).isPresent();
            TraceQuery query = respelled ? new SearchSpelling(reports, typed).corrected() : typed;
            SearchPage page = traces.search(query);
            if (bookmark.isEmpty() && page.hits().isEmpty()) {
                query = new SearchSpelling(reports, typed).corrected();
                respelled = !query.equals(typed);
                page = respelled ? traces.search(query) : page;
            }
            return describe(query, page, caveats(query, page), respelled);
        } catch (IOException e) {
            throw new ProblemException(500, "unreadable", "The traces could not be read: " + e.getMessage());
        }
    }

    /** An id says more than all other conditions, so its trace is found in any domain and at any time. */
    private Optional<SearchPage.Hit> findPastedId(TraceQuery query) throws IOException {
        Optional<String> id = Stream.of(query.text(), query.name(), query.type(), query.host())
                .flatMap(text -> text == null ? Stream.empty() : PastedIds.idIn(text).stream())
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

    private static Json describe(TraceQuery query, SearchPage page, List<Caveat> caveats, boolean respelled) {
        SearchPosition next = page.next();
        Json answer = new Json()
                .with("domain", query.domain())
                .with("from", query.fromMillis())
                .with("to", query.toMillis())
                .with("completeness", Completeness.of(caveats))
                .with("traces", page.hits().stream().map(TraceSearchAnswer::hit).toList())
                .with(
                        "next",
                        next == null
                                ? null
                                : new Bookmark(query.fromMillis(), query.toMillis(), next, respelled).text())
                .with("stoppedEarly", page.stoppedEarly());
        return respelled
                ? answer.with(
                        "searched",
                        new Json()
                                .with("type", query.type())
                                .with("name", query.name())
                                .with("host", query.host()))
                : answer;
    }

    private List<Caveat> caveats(TraceQuery query, SearchPage page) {
        ReportResult intake =
                reports.query("state", new ReportQuery(query.domain(), query.fromMillis(), query.toMillis(), Map.of()));
        return Stream.concat(
                        page.caveats().stream(),
                        intake.caveats().stream().filter(caveat -> NEVER_LOGGED.contains(caveat.reason())))
                .toList();
    }

    private TraceQuery query(QueryParameters parameters, Optional<Bookmark> next) {
        String domain = parameters.takeDomain();
        long nowMillis = clock.millis();
        // "Today" must not move on between two pages.
        RequestedRange asked =
                RequestedRange.take(parameters, next.map(Bookmark::fromMillis).orElse(nowMillis));
        long to = asked.to().or(() -> next.map(Bookmark::toMillis)).orElse(Resolution.MINUTE.ceil(nowMillis + 1));
        long from = asked.from().or(() -> next.map(Bookmark::fromMillis)).orElse(to - Resolution.HOUR.millis());
        if (from >= to) {
            throw new BadQueryException("from must be before to");
        }
        TraceQuery query = new TraceQuery(
                domain,
                Resolution.MINUTE.floor(from),
                Resolution.MINUTE.ceil(to),
                parameters.take("host").orElse(null),
                parameters.take("type").orElse(null),
                parameters.take("name").orElse(null),
                parameters.take("failed").map(TraceSearchAnswer::failed).orElse(null),
                parameters
                        .take("minMs")
                        .map(String::strip)
                        .map(TraceSearchAnswer::micros)
                        .orElse(0L),
                parameters
                        .take("text")
                        .map(String::strip)
                        .filter(text -> !text.isEmpty())
                        .orElse(null),
                parameters.takeCount("limit").orElse(DEFAULT_LIMIT),
                next.map(Bookmark::position).orElse(null));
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

    private static long micros(String millis) {
        if (!millis.matches("\\d{1,12}(\\.\\d{1,20})?")) {
            throw new ProblemException(
                    400, "minMs must be a number of milliseconds, such as 500 or 0.5, not \"" + millis + "\".");
        }
        return new BigDecimal(millis)
                .movePointRight(3)
                .setScale(0, RoundingMode.CEILING)
                .longValue();
    }

    private static Json hit(SearchPage.Hit hit) {
        SearchPage.Glimpse root = hit.root();
        SearchPage.Glimpse match = hit.match();
        return new Json()
                .with("id", hit.id())
                .with("domain", hit.origin().domain())
                .with("host", hit.origin().host())
                .with("start", root.startMillis())
                .with("type", root.type())
                .with("name", root.name())
                .with("durationMs", TraceAnswer.millis(root.durationMicros()))
                .with("status", root.status())
                .with("failed", root.failed())
                .with("anyFailed", hit.failed())
                .with(
                        "match",
                        new Json()
                                .with("span", match.number())
                                .with("type", match.type())
                                .with("name", match.name())
                                .with("start", match.startMillis())
                                .with("durationMs", TraceAnswer.millis(match.durationMicros()))
                                .with("status", match.status())
                                .with("failed", match.failed()));
    }
}
