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
        RangeComparison survey = new RangeComparison(reports, before, after);
        survey.before.noteIfMovedFrom(askedBefore);
        survey.after.noteIfMovedFrom(askedAfter);
        List<CandidateChange> suspects = new ArrayList<>();
        for (Measure measure : Measure.values()) {
            for (int sign : new int[] {1, -1}) {
                suspects.addAll(new CauseAttribution(new CandidateChanges(survey, measure, sign)).run());
            }
        }
        List<CandidateChange> ranked = rank(suspects);
        lookUpFirstSeen(ranked, after);
        List<Finding> findings = findings(ranked);
        RowPair requests = survey.requests;
        Explanation.Verdict verdict = !findings.isEmpty()
                ? Explanation.Verdict.CHANGED
                : Math.min(requests.before().count, requests.after().count) < ENOUGH_REQUESTS
                        ? Explanation.Verdict.TOO_LITTLE_DATA
                        : Explanation.Verdict.UNCHANGED;
        String summary = findings.isEmpty()
                ? FindingMessages.ofNothing(verdict, requests)
                : findings.get(0).summary();
        return new Explanation(
                verdict, summary, survey.before.side(requests.before()), survey.after.side(requests.after()), findings);
    }

    /** An error that the earlier range lacks may still be an old one. */
    private void lookUpFirstSeen(List<CandidateChange> suspects, ReportQuery after) {
        List<CandidateChange> errors = suspects.stream()
                .filter(suspect -> suspect.kind == Finding.Kind.ERROR && suspect.pair.before().count == 0)
                .toList();
        if (errors.isEmpty()) {
            return;
        }
        ProblemHistory history = new ProblemHistory(
                reports,
                new ReportQuery(after.domain(), after.fromMillis(), after.toMillis(), Map.of("kind", "error"))
                        .withRowsFor(List.of("type", "name", "fingerprint")));
        for (CandidateChange error : errors) {
            ProblemHistory.FirstSeen first =
                    history.firstSeen(error.subject, error.pair.after().firstSeenMillis());
            error.firstSeen = first;
            error.isNew = first.millis() >= after.fromMillis() && !first.maybeEarlier();
        }
    }

    /** A range whose minutes have expired covers whole hours. */
    private ReportQuery asKept(ReportQuery range) {
        ReportResult covered = reports.query("transaction", range);
        return range.over(covered.fromMillis(), covered.toMillis());
    }

    /** An hour that was in both ranges would be compared with itself. */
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
    private static List<CandidateChange> rank(List<CandidateChange> suspects) {
        List<CandidateChange> causes = suspects.stream()
                .filter(suspect -> suspect.cause == null)
                .sorted(Comparator.comparing((CandidateChange cause) -> !cause.isWorse())
                        .thenComparingDouble(cause -> -cause.impact)
                        .thenComparingDouble(cause -> -cause.size()))
                .limit(MAX_FINDINGS)
                .toList();
        Stream<CandidateChange> symptoms = causes.stream()
                .flatMap(cause -> suspects.stream()
                        .filter(suspect -> suspect.cause == cause)
                        .sorted(Comparator.comparingDouble(symptom -> -symptom.size())));
        return Stream.concat(causes.stream(), symptoms).limit(MAX_FINDINGS).toList();
    }

    private static List<Finding> findings(List<CandidateChange> ranked) {
        return ranked.stream()
                .map(suspect -> new Finding(
                        suspect.kind,
                        suspect.measure,
                        suspect.isWorse(),
                        suspect.subject,
                        FindingMessages.of(suspect),
                        suspect.figures(suspect.pair.before(), suspect.shift.before()),
                        suspect.figures(suspect.pair.after(), suspect.shift.after()),
                        Math.rint(suspect.share * 1_000) / 1_000,
                        suspect.traceId(),
                        suspect.cause == null ? null : ranked.indexOf(suspect.cause),
                        suspect.firstSeen,
                        suspect.isNew))
                .toList();
    }
}
