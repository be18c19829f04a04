package io.catamount.analyzers.internal.deploys;

import io.catamount.analyzers.internal.caveats.Completeness;
import io.catamount.analyzers.internal.caveats.CoveredRange;
import io.catamount.analyzers.internal.changes.Measure;
import io.catamount.analyzers.internal.changes.RangeReader;
import io.catamount.analyzers.internal.changes.RowChange;
import io.catamount.analyzers.internal.changes.RowSummary;
import io.catamount.analyzers.internal.problem.ProblemHistory;
import io.catamount.analyzers.internal.statistics.TwoSampleStatistics;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.report.Step;
import io.catamount.consumer.store.Resolution;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/**
 * Judges a rollout by its latest minutes within its first hour, from the exact figures of the reports. While the version before
 * it still runs, both are taken over the same minutes, so that trouble which they share is not held against it. Safe for any thread.
 */
public final class RolloutJudge {
    private static final long MINUTE = 60_000;

    /** A verdict is final after this long. */
    public static final long JUDGED_MILLIS = 60 * MINUTE;

    private static final long WINDOW_MILLIS = 15 * MINUTE;

    /** A process that has just started is slow, so these minutes count only for failures. */
    private static final long WARM_UP_MILLIS = 2 * MINUTE;

    private static final double LEAST_SLOWDOWN = 1.5;

    // Finding nothing means little before this.
    private static final long ENOUGH_MILLIS = 5 * MINUTE;
    private static final int ENOUGH_CALLS = 100;

    /** Without the old version beside it, trouble that comes later than this more likely has another cause. */
    private static final long ALONE_MILLIS = 10 * MINUTE;

    /** A version that has had no calls for so long, and has no successor, has died or was withdrawn. */
    private static final long SILENCE_MILLIS = 2 * MINUTE;

    private static final int MAX_BASELINES = 3;
    private static final int MAX_REGRESSIONS = 10;
    private static final List<String> EXCEPTION = List.of("type", "name", "fingerprint");

    private final Reports reports;

    public RolloutJudge(Reports reports) {
        this.reports = reports;
    }

    /** By the minutes before {@code asOfMillis}. It is bad if it is worse than any version that ran before it and still does. */
    public RolloutVerdict judge(Rollout rollout, long asOfMillis) {
        long start = Resolution.MINUTE.ceil(rollout.millis());
        long limit = Math.max(start, Math.min(Resolution.MINUTE.floor(asOfMillis), start + JUDGED_MILLIS));
        NavigableMap<Long, Map<String, Long>> all = new RolloutFinder(reports)
                .callsByVersion(rollout.service(), start - RolloutFinder.ABSENCE_MILLIS, limit, Step.MINUTE);
        NavigableMap<Long, Map<String, Long>> minutes = all.tailMap(start, true);
        List<String> older = all.headMap(start, false).descendingMap().values().stream()
                .flatMap(calls -> calls.entrySet().stream()
                        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                        .map(Map.Entry::getKey))
                .distinct()
                .filter(version -> !rollout.version().isEmpty() && !version.equals(rollout.version()))
                .toList();
        // An announcement may be of a rollback, or of the version that runs already.
        String previous = !rollout.previousVersion().isEmpty()
                ? rollout.previousVersion()
                : older.isEmpty() ? rollout.version() : older.get(0);
        List<RolloutVerdict> verdicts = Stream.concat(
                        Stream.of(previous),
                        older.stream().filter(version -> endOf(version, minutes).orElse(0L) >= limit - MINUTE))
                .distinct()
                .limit(MAX_BASELINES)
                .map(version -> judge(
                        new Rollout(rollout.service(), rollout.millis(), rollout.version(), version),
                        start,
                        limit,
                        minutes,
                        older))
                .toList();
        return verdicts.stream()
                .filter(verdict -> verdict.verdict() == RolloutVerdict.Outcome.BAD)
                .findFirst()
                .orElse(verdicts.get(0));
    }

    private RolloutVerdict judge(
            Rollout rollout,
            long start,
            long limit,
            NavigableMap<Long, Map<String, Long>> minutes,
            List<String> older) {
        long lastCalls = rollout.version().isEmpty()
                ? (minutes.isEmpty() ? start : minutes.lastKey() + MINUTE)
                : endOf(rollout.version(), minutes).orElse(start);
        boolean hasOwnPast = rollout.version().equals(rollout.previousVersion());
        long endOfPrevious =
                hasOwnPast ? start : endOf(rollout.previousVersion(), minutes).orElse(start);
        boolean sideBySide = !hasOwnPast && lastCalls > start && endOfPrevious >= lastCalls - MINUTE;
        long end = sideBySide ? lastCalls : Math.min(lastCalls, endOfPrevious + ALONE_MILLIS);
        boolean running = lastCalls > start && lastCalls >= limit - SILENCE_MILLIS;
        boolean succeeded = minutes.tailMap(lastCalls).values().stream()
                .flatMap(calls -> calls.keySet().stream())
                .anyMatch(version -> !older.contains(version));
        long from = Math.max(start, end - WINDOW_MILLIS);

        LongFunction<ReportQuery> later = since -> query(rollout, rollout.version(), since, end);
        LongFunction<ReportQuery> earlier = since -> sideBySide
                ? query(rollout, rollout.previousVersion(), since, end)
                : query(
                        rollout,
                        rollout.previousVersion(),
                        rollout.millis() - RolloutFinder.ABSENCE_MILLIS,
                        Resolution.MINUTE.floor(rollout.millis()));
        RolloutVerdict.Side before = side(rollout.previousVersion(), earlier.apply(from));
        RolloutVerdict.Side after = side(rollout.version(), later.apply(from));

        long warm = Math.min(end, Math.max(from, start + WARM_UP_MILLIS));
        List<RowChange> changes = changes(earlier.apply(from), later.apply(from));
        List<RolloutVerdict.Regression> regressions = Stream.of(
                        changes.stream()
                                .filter(change -> change.measure() == Measure.FAILURES)
                                .map(RolloutJudge::regression),
                        newExceptions(rollout, start, end, sideBySide, before.calls(), after.calls()),
                        (warm == from ? changes : changes(earlier.apply(warm), later.apply(warm)))
                                .stream()
                                        .filter(change -> change.measure() == Measure.LATENCY
                                                && change.levelAfter() >= LEAST_SLOWDOWN * change.levelBefore())
                                        .map(RolloutJudge::regression))
                .flatMap(found -> found)
                .limit(MAX_REGRESSIONS)
                .toList();
        boolean enough = (running || succeeded)
                && end - start >= ENOUGH_MILLIS
                && Math.min(before.calls(), after.calls()) >= ENOUGH_CALLS;
        RolloutVerdict.Outcome outcome = !regressions.isEmpty()
                ? RolloutVerdict.Outcome.BAD
                : enough
                        ? RolloutVerdict.Outcome.GOOD
                        : limit - start < JUDGED_MILLIS
                                ? RolloutVerdict.Outcome.PENDING
                                : RolloutVerdict.Outcome.TOO_LITTLE_DATA;
        return new RolloutVerdict(
                outcome,
                summary(rollout, outcome, regressions, before, after),
                sideBySide,
                lastCalls == limit && lastCalls > start,
                after,
                before,
                regressions);
    }

    private static Optional<Long> endOf(String version, NavigableMap<Long, Map<String, Long>> minutes) {
        return minutes.descendingMap().entrySet().stream()
                .filter(minute -> minute.getValue().containsKey(version))
                .map(minute -> minute.getKey() + MINUTE)
                .findFirst();
    }

    private static ReportQuery query(Rollout rollout, String version, long fromMillis, long toMillis) {
        return new ReportQuery(
                        rollout.service().toString(),
                        fromMillis,
                        toMillis,
                        rollout.version().isEmpty() ? Map.of() : Map.of("version", version))
                .where("name", RolloutFinder.NO_PROBE);
    }

    private RolloutVerdict.Side side(String version, ReportQuery query) {
        ReportResult result = reports.query("transaction", query);
        return new RolloutVerdict.Side(
                version,
                new CoveredRange(result.fromMillis(), result.toMillis(), Completeness.of(result.caveats())),
                result.total().get("count") instanceof Long calls ? calls : 0);
    }

    private List<RowChange> changes(ReportQuery earlier, ReportQuery later) {
        return RowChange.between(new RangeReader(reports, earlier), new RangeReader(reports, later));
    }

    private static RolloutVerdict.Regression regression(RowChange change) {
        return new RolloutVerdict.Regression(
                change.measure().name().toLowerCase(Locale.ROOT),
                change.subject(),
                change.summary(),
                change.levelBefore(),
                change.levelAfter(),
                change.traceId());
    }

    /** Those that no kept report has before the rollout, and that the old version's hosts do not log as well. */
    private Stream<RolloutVerdict.Regression> newExceptions(
            Rollout rollout, long start, long end, boolean sideBySide, long callsBefore, long callsAfter) {
        ReportQuery errors = new ReportQuery(rollout.service().toString(), start, end, Map.of("kind", "error"))
                .withRowsFor(EXCEPTION);
        RangeReader reader = new RangeReader(reports, errors);
        Map<Map<String, String>, RowSummary> logged = reader.rows("problem", errors);
        if (logged.isEmpty()) {
            return Stream.empty();
        }
        Set<String> newHosts = new HashSet<>();
        reader.rows("transaction", query(rollout, rollout.version(), start, end).withRowsFor(List.of("host")))
                .keySet()
                .forEach(key -> newHosts.addAll(key.values()));
        Set<Map<String, String>> ofOldHosts = sideBySide
                ? reader.rows("problem", errors.where("host", host -> !newHosts.contains(host)))
                        .keySet()
                : Set.of();
        ProblemHistory history = new ProblemHistory(reports, errors);
        return logged.entrySet().stream()
                .filter(error -> !ofOldHosts.contains(error.getKey())
                        && TwoSampleStatistics.ofFailures(
                                        0, (double) callsBefore, (double) error.getValue().count, (double)
                                                Math.max(callsAfter, error.getValue().count))
                                >= TwoSampleStatistics.needed(logged.size())
                        && history.firstSeen(error.getKey(), start).isNew())
                .map(error -> new RolloutVerdict.Regression(
                        "newException",
                        error.getKey(),
                        String.format(
                                Locale.ROOT,
                                "%s is new, and was logged %,d times.",
                                error.getKey().get("name"),
                                error.getValue().count),
                        0,
                        (double) error.getValue().count,
                        error.getValue().traceId("recentTraceId")));
    }

    private static String summary(
            Rollout rollout,
            RolloutVerdict.Outcome outcome,
            List<RolloutVerdict.Regression> regressions,
            RolloutVerdict.Side before,
            RolloutVerdict.Side after) {
        String what = (rollout.version().isEmpty() ? "The change to " : "Version " + rollout.version() + " of ")
                + rollout.service().name();
        String against = rollout.previousVersion().isEmpty() ? "what ran before" : rollout.previousVersion();
        String calls = String.format(Locale.ROOT, "%,d calls against %,d.", after.calls(), before.calls());
        return what
                + switch (outcome) {
                    case BAD ->
                        " is worse than " + against + ". " + regressions.get(0).summary();
                    case GOOD -> " is no worse than " + against + ", over " + calls;
                    case PENDING -> " cannot be judged yet, after " + calls;
                    case TOO_LITTLE_DATA -> " had too few calls to be judged, or has stopped: " + calls;
                };
    }
}
