package io.catamount.analyzers.internal.changes;

import io.catamount.analyzers.internal.caveats.AnswerCaveats;
import io.catamount.analyzers.internal.caveats.CoveredRange;
import io.catamount.analyzers.internal.diagnosis.ComparedRanges;
import io.catamount.analyzers.internal.diagnosis.Diagnoser;
import io.catamount.analyzers.internal.problem.ProblemHistory;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.report.BadQueryException;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Answers "what changed?" for one service, from the diagnosis of its environment. Traces go sooner than reports, and a client may
 * send only totals. Then its reports are compared name by name, which cannot tell causes from symptoms. Safe for any thread.
 */
public final class Changes {
    private static final int MAX_FINDINGS = 20;

    /** With fewer requests than this in either range, finding nothing means little. */
    private static final int ENOUGH_REQUESTS = 100;

    private static final int ENOUGH_TRACES = 30;

    private final Reports reports;
    private final Diagnoser diagnoser;

    public Changes(Reports reports, Diagnoser diagnoser) {
        this.reports = reports;
        this.diagnoser = diagnoser;
    }

    public Explanation explain(ServiceKey service, ComparedRanges asked) {
        ReportQuery askedBefore =
                new ReportQuery(service.toString(), asked.earlierFromMillis(), asked.earlierToMillis(), Map.of());
        ReportQuery askedAfter = askedBefore.over(asked.fromMillis(), asked.toMillis());
        ReportQuery later = asKept(askedAfter);
        ReportQuery earlier = endingBy(later.fromMillis(), asKept(askedBefore));
        RangeReader before = new RangeReader(reports, earlier);
        RangeReader after = new RangeReader(reports, later);
        RowSummary requestsBefore = requestsOf(before);
        RowSummary requestsAfter = requestsOf(after);
        long fewest = Math.min(requestsBefore.count, requestsAfter.count);

        Diagnoser.TwoWays found = diagnoser.diagnoseBothWays(new ComparedRanges(
                service.environment(), earlier.fromMillis(), earlier.toMillis(), later.fromMillis(), later.toMillis()));
        FindingWriter writer = new FindingWriter(
                service,
                before,
                after,
                new ProblemHistory(
                        reports,
                        new ReportQuery(later.domain(), later.fromMillis(), later.toMillis(), Map.of("kind", "error"))
                                .withRowsFor(List.of("type", "name", "fingerprint"))));
        writer.addAll(found.diagnosis().causes(), true);
        writer.addAll(found.improvements(), false);
        boolean hasTraces =
                found.requestsRead().getOrDefault(service.toString(), 0) >= Math.min(ENOUGH_TRACES, fewest / 2 + 1);
        List<Finding> findings = (hasTraces
                        ? writer.findings().stream()
                        : Stream.concat(
                                writer.findings().stream().filter(one -> one.kind() == Finding.Kind.TRAFFIC),
                                fromReports(before, after)))
                .limit(MAX_FINDINGS)
                .toList();

        Explanation.Verdict verdict = !findings.isEmpty()
                ? Explanation.Verdict.CHANGED
                : fewest < ENOUGH_REQUESTS ? Explanation.Verdict.TOO_LITTLE_DATA : Explanation.Verdict.UNCHANGED;
        String summary = !findings.isEmpty()
                ? findings.get(0).summary()
                : String.format(
                        Locale.ROOT,
                        verdict == Explanation.Verdict.UNCHANGED
                                ? "Nothing changed in latency or failures, over %,d requests against %,d earlier."
                                : "There is too little data to tell: %,d requests against %,d earlier.",
                        requestsAfter.count,
                        requestsBefore.count);
        return new Explanation(
                service.toString(),
                verdict,
                summary,
                side(after, askedAfter, later, requestsAfter),
                side(before, askedBefore, earlier, requestsBefore),
                findings);
    }

    private static RowSummary requestsOf(RangeReader range) {
        RowSummary transactions = range.total("transaction", Map.of());
        RowSummary requests = range.total("top", Map.of());
        return requests.count > 0 ? requests : transactions;
    }

    private static Stream<Finding> fromReports(RangeReader before, RangeReader after) {
        return Stream.concat(
                findingsOf(RowChange.between(before, after), true),
                findingsOf(RowChange.between(after, before), false));
    }

    private static Stream<Finding> findingsOf(List<RowChange> changes, boolean worse) {
        return changes.stream().map(change -> {
            RowChange forwards = worse ? change : change.reversed();
            double greatest = changes.stream()
                    .filter(other -> other.measure() == change.measure())
                    .mapToDouble(RowChange::excess)
                    .max()
                    .orElseThrow();
            Optional<RowChange> timed = Optional.of(forwards).filter(one -> one.measure() == Measure.LATENCY);
            return new Finding(
                    change.subject().containsKey("name") ? Finding.Kind.NAME : Finding.Kind.TYPE,
                    change.measure(),
                    worse,
                    change.subject(),
                    forwards.summary(),
                    greatest == 0 ? 1 : Math.rint(1_000 * change.excess() / greatest) / 1_000,
                    forwards.traceId(),
                    null,
                    forwards.before().figures(timed.map(RowChange::levelBefore)),
                    forwards.after().figures(timed.map(RowChange::levelAfter)),
                    null);
        });
    }

    private static Explanation.Side side(RangeReader reader, ReportQuery asked, ReportQuery read, RowSummary requests) {
        boolean moved = asked.fromMillis() != read.fromMillis() || asked.toMillis() != read.toMillis();
        return new Explanation.Side(
                new CoveredRange(
                        read.fromMillis(), read.toMillis(), AnswerCaveats.ofComparedRange(reader.caveats(), moved)),
                requests.figures(Optional.empty()));
    }

    /** The range that the reports can answer for: whole hours, where the minutes have expired. */
    private ReportQuery asKept(ReportQuery range) {
        ReportResult covered = reports.query("transaction", range);
        return range.over(covered.fromMillis(), covered.toMillis());
    }

    /** Ends the earlier range early if need be, as an hour in both ranges would be compared with itself. */
    private static ReportQuery endingBy(long millis, ReportQuery earlier) {
        if (earlier.toMillis() <= millis) {
            return earlier;
        }
        if (earlier.fromMillis() >= millis) {
            throw new BadQueryException("both ranges start in the hour from " + Instant.ofEpochMilli(millis)
                    + ", whose minutes are no longer kept; compare whole hours");
        }
        return earlier.over(earlier.fromMillis(), millis);
    }
}
