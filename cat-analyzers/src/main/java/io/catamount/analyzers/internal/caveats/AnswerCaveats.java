package io.catamount.analyzers.internal.caveats;

import io.catamount.analyzers.internal.live.LiveAnswer;
import io.catamount.consumer.internal.scan.ScanResult;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.trace.SearchPage;
import io.catamount.consumer.trace.TraceQuery;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Decides which caveats each kind of answer carries, with a method for each. Safe for any thread.
 *
 * <p>A result of the engine already has the caveats that the engine knows of: those of its cells, caps, expiry, trees set
 * aside, lag and an unreadable store. Every other source is listed here. Alerts, error budgets and proposed limits read
 * {@link #reports}, and pass on its caveats.
 */
public final class AnswerCaveats {
    /** What keeps a tree from reaching the log, which the log itself cannot know. */
    private static final Set<Caveat.Reason> NEVER_LOGGED = Set.of(
            Caveat.Reason.REFUSED,
            Caveat.Reason.CLIENT_DROPS,
            Caveat.Reason.UNCLEAN_STOP,
            Caveat.Reason.NOT_RECEIVING,
            Caveat.Reason.NOT_IMPORTED,
            Caveat.Reason.NO_RECORDS);

    private final Reports engine;
    private final CaveatSource outages;
    private final Reports reports;

    /**
     * Joins the server's own sources with those that read the reports.
     *
     * @param outages the times in which the server did not receive
     * @param heldBack the trees that a cluster has received and not yet written to Kafka
     */
    public AnswerCaveats(Reports engine, CaveatSource outages, CaveatSource heldBack) {
        this.engine = engine;
        this.outages = outages;
        this.reports = new CaveatedReports(
                engine,
                List.of(
                        outages,
                        heldBack,
                        new RefusedTreeCaveats(engine),
                        new BatchedCallCaveats(engine),
                        new PeerCaveats(engine)));
    }

    /** Reports whose results have the caveats of the engine and of every source. */
    public Reports reports() {
        return reports;
    }

    /** Reports whose results have only the engine's caveats. */
    public Reports engineReports() {
        return engine;
    }

    /** A search has the log's own caveats, and those of the reports that mean that trees never reached the log. */
    public Completeness ofTraceSearch(TraceQuery query, SearchPage page) {
        ReportResult state = reports.query(
                ReportQuery.isAll(query.domain()) ? "top" : "state",
                new ReportQuery(query.domain(), query.fromMillis(), query.toMillis(), Map.of()));
        return Completeness.of(Stream.concat(
                        page.caveats().stream(),
                        state.caveats().stream().filter(caveat -> NEVER_LOGGED.contains(caveat.reason())))
                .toList());
    }

    /** A scan has its own caveats, its readers', and those of the reports that mean that trees never reached the log. */
    public static Completeness ofScan(
            List<Caveat> ofReports, ScanResult<?> scan, long fromMillis, List<Caveat> ofReaders) {
        List<Caveat> caveats = new ArrayList<>(scan.caveats());
        if (!scan.finished()) {
            caveats.add(new Caveat(
                    Caveat.Reason.OUT_OF_TIME, "The scan ran out of time, and read only some of these traces."));
        }
        if (fromMillis < scan.expiredBeforeMillis()) {
            caveats.add(new Caveat(
                    Caveat.Reason.EXPIRED,
                    "Traces are kept in full only from " + Instant.ofEpochMilli(scan.expiredBeforeMillis())
                            + ". Earlier ones are left out."));
        }
        caveats.addAll(ofReaders);
        ofReports.stream()
                .filter(caveat ->
                        NEVER_LOGGED.contains(caveat.reason()) || caveat.reason() == Caveat.Reason.SAMPLED_SOURCE)
                .forEach(caveats::add);
        return Completeness.of(caveats.stream().distinct().toList());
    }

    /** The caveats of the outages alone. */
    public List<Caveat> outagesIn(String domain, long fromMillis, long toMillis) {
        return outages.caveats("state", domain, fromMillis, toMillis);
    }

    /** The list of instances has the engine's caveats and the recent outages. An unreadable heartbeat still shows a live host. */
    public static Completeness ofInstances(
            List<Caveat> ofState, List<Caveat> recentOutages, List<Caveat> ofHeartbeats) {
        return Completeness.of(Stream.concat(
                        Stream.concat(ofState.stream(), recentOutages.stream()),
                        ofHeartbeats.stream().filter(caveat -> caveat.reason() != Caveat.Reason.SET_ASIDE))
                .distinct()
                .toList());
    }

    /** Each range of "what changed?" has the first caveat of each reason among the results read, and says if it was moved. */
    public static Completeness ofComparedRange(List<Caveat> read, boolean movedToWholeHours) {
        Map<Caveat.Reason, Caveat> byReason = new LinkedHashMap<>();
        read.forEach(caveat -> byReason.putIfAbsent(caveat.reason(), caveat));
        if (movedToWholeHours) {
            byReason.put(
                    Caveat.Reason.WIDENED,
                    new Caveat(
                            Caveat.Reason.WIDENED,
                            "Moved to whole hours, as the minutes of that time are no longer kept."));
        }
        return Completeness.of(List.copyOf(byReason.values()));
    }

    /**
     * A CAT page has the caveats of all the results read, sorted, and {@code noMinutes} if it got hours where it asked for
     * minutes. It is incomplete if those hours had calls, as it would otherwise show a quiet time.
     */
    public static Completeness ofCatPage(List<Caveat> read, boolean gotHours, boolean hoursHadCalls) {
        Completeness ofResults = Completeness.of(read);
        List<Completeness.Reason> reasons = new ArrayList<>(ofResults.reasons());
        if (gotHours) {
            reasons.add(new Completeness.Reason("noMinutes", "These rows are kept only by the hour."));
        }
        reasons.sort(Comparator.comparing(Completeness.Reason::reason));
        return new Completeness(ofResults.complete() && !hoursHadCalls, reasons.isEmpty(), reasons);
    }

    /** The live view reads no report, so it has only the reasons that it counted itself. */
    public static Completeness ofLiveView(LiveAnswer answer) {
        return new Completeness(
                answer.reasons().stream().noneMatch(LiveAnswer.Reason::callsMissing),
                answer.reasons().isEmpty(),
                answer.reasons().stream()
                        .map(reason -> new Completeness.Reason(reason.reason(), reason.message()))
                        .toList());
    }
}
