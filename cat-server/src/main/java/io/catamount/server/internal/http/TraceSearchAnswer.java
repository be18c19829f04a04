package io.catamount.server.internal.http;

import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.trace.Traces;
import io.catamount.consumer.report.BadQueryException;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.trace.SearchPage;
import io.catamount.consumer.trace.SearchPosition;
import io.catamount.consumer.trace.TraceQuery;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Reads a search's parameters, and writes its page as JSON. */
final class TraceSearchAnswer {
    private static final int DEFAULT_LIMIT = 50;

    /** What keeps a tree from reaching the log, which the log itself cannot know. */
    private static final Set<Caveat.Reason> NEVER_LOGGED = Set.of(
            Caveat.Reason.REFUSED, Caveat.Reason.CLIENT_DROPS, Caveat.Reason.UNCLEAN_STOP, Caveat.Reason.NOT_RECEIVING);

    private final Traces traces;
    private final Reports reports;
    private final Clock clock;

    TraceSearchAnswer(Traces traces, Reports reports, Clock clock) {
        this.reports = reports;
        this.traces = traces;
        this.clock = clock;
    }

    /** The value of {@code next}. It carries the range, as the default one moves with the clock. */
    private record Bookmark(long fromMillis, long toMillis, SearchPosition position) {
        static Bookmark parse(String text) {
            try {
                long[] fields = Stream.of(text.split("_", -1))
                        .mapToLong(field -> Long.parseUnsignedLong(field, Character.MAX_RADIX))
                        .toArray();
                if (fields.length == 5) {
                    return new Bookmark(fields[0], fields[1], new SearchPosition(fields[2], fields[3], fields[4]));
                }
            } catch (NumberFormatException e) {
                // Refused below, like one of the wrong length.
            }
            throw new Problem(400, "next must be as an earlier page gave it, not \"" + text + "\".");
        }

        String text() {
            return LongStream.of(fromMillis, toMillis, position.offset(), position.startMillis(), position.tieBreak())
                    .mapToObj(field -> Long.toUnsignedString(field, Character.MAX_RADIX))
                    .collect(Collectors.joining("_"));
        }
    }

    Json answer(Parameters parameters) {
        TraceQuery query = query(parameters);
        SearchPage page;
        try {
            page = traces.search(query);
        } catch (IOException e) {
            throw new Problem(500, "unreadable", "The traces could not be read: " + e.getMessage());
        }
        SearchPosition next = page.next();
        return new Json()
                .with("domain", query.domain())
                .with("from", query.fromMillis())
                .with("to", query.toMillis())
                .with("completeness", new Completeness(caveats(query, page)).json())
                .with("traces", page.hits().stream().map(TraceSearchAnswer::hit).toList())
                .with("next", next == null ? null : new Bookmark(query.fromMillis(), query.toMillis(), next).text())
                .with("stoppedEarly", page.stoppedEarly());
    }

    private List<Caveat> caveats(TraceQuery query, SearchPage page) {
        ReportResult intake =
                reports.query("state", new ReportQuery(query.domain(), query.fromMillis(), query.toMillis(), Map.of()));
        return Stream.concat(
                        page.caveats().stream(),
                        intake.caveats().stream().filter(caveat -> NEVER_LOGGED.contains(caveat.reason())))
                .toList();
    }

    private TraceQuery query(Parameters parameters) {
        String domain = parameters.takeDomain();
        Optional<Bookmark> next = parameters.take("next").map(Bookmark::parse);
        long nowMillis = clock.millis();
        // "Today" must not move on between two pages.
        AskedRange asked =
                AskedRange.take(parameters, next.map(Bookmark::fromMillis).orElse(nowMillis));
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
                parameters.take("minMs").map(TraceSearchAnswer::micros).orElse(0L),
                parameters.take("text").orElse(null),
                parameters.takeCount("limit").orElse(DEFAULT_LIMIT),
                next.map(Bookmark::position).orElse(null));
        parameters.refuseOthers();
        return query;
    }

    private static boolean failed(String text) {
        return switch (text) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default -> throw new Problem(400, "failed must be true or false, not \"" + text + "\".");
        };
    }

    private static long micros(String millis) {
        if (!millis.matches("\\d{1,12}(\\.\\d{1,20})?")) {
            throw new Problem(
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
