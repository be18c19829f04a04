package io.catamount.analyzers.internal.changes;

import io.catamount.analyzers.internal.problem.ProblemHistory;
import io.catamount.consumer.report.BadQueryException;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Answers "what changed?" from a domain's reports. {@link RangeComparison} reads them, {@link CandidateChanges} keeps what differs by more
 * than chance and enough to matter, and {@link CauseAttribution} tells causes from their symptoms. Safe for any thread.
 */
public final class Changes {
    private static final int MAX_FINDINGS = 20;

    /** With fewer requests than this in either range, finding nothing means little. */
    private static final int ENOUGH_REQUESTS = 100;

    private final Reports reports;

    /** It needs the transaction report, and uses top, problem, dependency, cross and storage where they exist. */
    public Changes(Reports reports) {
        this.reports = reports;
    }

    /** Throws {@link BadQueryException} unless the earlier range has ended when the other starts. */
    public Explanation explain(
            String domain, long earlierFromMillis, long earlierToMillis, long fromMillis, long toMillis) {
        ReportQuery askedBefore = new ReportQuery(domain, earlierFromMillis, earlierToMillis, Map.of());
        ReportQuery askedAfter = askedBefore.over(fromMillis, toMillis);
        if (askedBefore.toMillis() > askedAfter.fromMillis()) {
            throw new BadQueryException("the earlier range must have ended when the other starts, but it ends at "
                    + Instant.ofEpochMilli(askedBefore.toMillis()) + ", after "
                    + Instant.ofEpochMilli(askedAfter.fromMillis()));
        }
        ReportQuery after = asKept(askedAfter);
        ReportQuery before = endingBy(after.fromMillis(), asKept(askedBefore));
        RangeComparison comparison = new RangeComparison(reports, before, after);
        List<CandidateChange> candidates = new ArrayList<>();
        for (Measure measure : Measure.values()) {
            for (int sign : new int[] {1, -1}) {
                candidates.addAll(new CauseAttribution(new CandidateChanges(comparison, measure, sign)).run());
            }
        }
        List<CandidateChange> ranked = rank(candidates);
        lookUpFirstSeen(ranked, after);
        List<Finding> findings = findings(ranked);
        RowPair requests = comparison.requests;
        Explanation.Verdict verdict = !findings.isEmpty()
                ? Explanation.Verdict.CHANGED
                : Math.min(requests.before().count, requests.after().count) < ENOUGH_REQUESTS
                        ? Explanation.Verdict.TOO_LITTLE_DATA
                        : Explanation.Verdict.UNCHANGED;
        String summary = findings.isEmpty()
                ? FindingMessages.ofNothing(verdict, requests)
                : findings.get(0).summary();
        return new Explanation(
                domain,
                verdict,
                summary,
                comparison.after.side(askedAfter, requests.after()),
                comparison.before.side(askedBefore, requests.before()),
                findings);
    }

    /** An error that the earlier range lacks may still be an old one. */
    private void lookUpFirstSeen(List<CandidateChange> candidates, ReportQuery after) {
        List<CandidateChange> errors = candidates.stream()
                .filter(candidate -> candidate.kind == Finding.Kind.ERROR && candidate.pair.before().count == 0)
                .toList();
        if (errors.isEmpty()) {
            return;
        }
        ProblemHistory history = new ProblemHistory(
                reports,
                new ReportQuery(after.domain(), after.fromMillis(), after.toMillis(), Map.of("kind", "error"))
                        .withRowsFor(List.of("type", "name", "fingerprint")));
        for (CandidateChange error : errors) {
            error.firstSeen =
                    history.firstSeen(error.subject, error.pair.after().firstSeenMillis());
        }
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

    /** Causes first, and among them what got worse; then the symptoms, in the order of their causes. */
    private static List<CandidateChange> rank(List<CandidateChange> candidates) {
        List<CandidateChange> causes = candidates.stream()
                .filter(candidate -> candidate.cause == null)
                .sorted(Comparator.comparing((CandidateChange cause) -> !cause.isWorse())
                        .thenComparingDouble(cause -> -cause.impact)
                        .thenComparingDouble(cause -> -cause.size()))
                .limit(MAX_FINDINGS)
                .toList();
        Stream<CandidateChange> symptoms = causes.stream()
                .flatMap(cause -> candidates.stream()
                        .filter(candidate -> candidate.cause == cause)
                        .sorted(Comparator.comparingDouble(symptom -> -symptom.size())));
        return Stream.concat(causes.stream(), symptoms).limit(MAX_FINDINGS).toList();
    }

    private static List<Finding> findings(List<CandidateChange> ranked) {
        return ranked.stream()
                .map(candidate -> new Finding(
                        candidate.kind,
                        candidate.measure,
                        candidate.isWorse(),
                        candidate.subject,
                        FindingMessages.of(candidate),
                        Math.rint(candidate.share * 1_000) / 1_000,
                        candidate.traceId(),
                        candidate.cause == null ? null : ranked.indexOf(candidate.cause),
                        candidate.figures(candidate.pair.before(), candidate.shift.before()),
                        candidate.figures(candidate.pair.after(), candidate.shift.after()),
                        candidate.firstSeen))
                .toList();
    }
}
