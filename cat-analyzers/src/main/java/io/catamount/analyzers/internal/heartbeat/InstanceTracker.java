package io.catamount.analyzers.internal.heartbeat;

import io.catamount.analyzers.internal.caveats.AnswerCaveats;
import io.catamount.analyzers.internal.caveats.Completeness;
import io.catamount.common.internal.input.Doc;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.store.Resolution;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells which instances have gone silent, by the server's clock. Safe for any thread. */
public final class InstanceTracker {
    /** Clients beat once a minute, so this is three beats missed. */
    private static final long SILENT_AFTER_MILLIS = 3 * 60_000;

    private static final long REMEMBERED_MILLIS = 24 * 3_600_000;

    /** With any of these, a host may have spoken without the state report knowing. */
    private static final Set<Caveat.Reason> MAY_MISS_TREES = Set.of(Caveat.Reason.LAGGING, Caveat.Reason.DAMAGED_LOG);

    private final AnswerCaveats caveats;
    private final Reports reports;

    /** One host of one domain. */
    public record Instance(
            String domain,
            String host,
            @Nullable String hostName,

            @Doc("When its last tree was received. " + Doc.TIME)
            long lastTree,

            @Doc("When its last heartbeat was received. " + Doc.TIME) @Nullable
            Long lastHeartbeat,

            @Doc("Null when the server may be to blame for the silence.") @Nullable
            Boolean silent) {}

    /** The instances, by domain and host. */
    @Doc(name = "Instances")
    public record InstanceList(long silentAfterMs, Completeness completeness, List<Instance> instances) {}

    public InstanceTracker(AnswerCaveats caveats) {
        this.caveats = caveats;
        // Outages earlier in the day do not matter here.
        this.reports = caveats.engineReports();
    }

    /** Those heard from in the last day. The domain may be {@link ReportQuery#ALL_DOMAINS}. */
    public InstanceList of(String domain, long nowMillis) {
        long from = Resolution.HOUR.floor(nowMillis - REMEMBERED_MILLIS);
        long to = Resolution.HOUR.ceil(nowMillis + 1);
        ReportResult state = reports.query("state", new ReportQuery(domain, from, to, Map.of()));
        long quietSince = nowMillis - SILENT_AFTER_MILLIS;
        List<Caveat> recentOutages = outagesAfter(domain, quietSince);
        boolean mayMissTrees =
                reports.query("state", new ReportQuery(domain, quietSince, to, Map.of())).caveats().stream()
                        .anyMatch(caveat -> MAY_MISS_TREES.contains(caveat.reason()));
        List<Caveat> ofHeartbeats = new ArrayList<>();

        Map<String, Map<String, Long>> beats = new HashMap<>();
        List<Instance> instances = new ArrayList<>();
        for (Map<String, @Nullable Object> row : state.rows()) {
            String own = String.valueOf(row.get("domain"));
            String host = String.valueOf(row.get("host"));
            if (!(row.get("lastSeen") instanceof Long seen)
                    || row.containsKey("overflow")
                    || own.equals(ReportLimits.UNKNOWN_DOMAIN)
                    || own.equals(ReportLimits.OVERFLOW)) {
                continue;
            }
            Boolean silent = seen < quietSince;
            // A host that fell silent before an outage began is silent whatever the outage hid.
            if (silent
                    && (mayMissTrees
                            || (!recentOutages.isEmpty()
                                    && !outagesAfter(own, seen).isEmpty()))) {
                silent = null;
            }
            Long beat = beats.computeIfAbsent(own, key -> lastBeats(key, from, to, ofHeartbeats))
                    .get(host);
            instances.add(new Instance(own, host, (String) row.get("hostName"), seen, beat, silent));
        }
        instances.sort(Comparator.comparing(Instance::domain).thenComparing(Instance::host));
        return new InstanceList(
                SILENT_AFTER_MILLIS,
                AnswerCaveats.ofInstances(state.caveats(), recentOutages, ofHeartbeats),
                instances);
    }

    private List<Caveat> outagesAfter(String domain, long millis) {
        return caveats.outagesIn(domain, millis, millis + SILENT_AFTER_MILLIS);
    }

    private Map<String, Long> lastBeats(String domain, long from, long to, List<Caveat> ofHeartbeats) {
        Map<String, String> beats = Map.of(
                HeartbeatAnalyzer.GROUP.name(), HeartbeatAnalyzer.BEATS.get(0),
                Dimension.NAME.name(), HeartbeatAnalyzer.BEATS.get(1));
        // Heartbeats are filed by the client's clock, which may be an hour ahead.
        ReportResult result = reports.query(
                HeartbeatAnalyzer.NAME,
                new ReportQuery(domain, from, to + Resolution.HOUR.millis(), beats).withRowsFor(List.of("host")));
        ofHeartbeats.addAll(result.caveats());
        Map<String, Long> byHost = new HashMap<>();
        for (Map<String, @Nullable Object> row : result.rows()) {
            if (row.get(HeartbeatCell.LAST_SEEN) instanceof Long seen) {
                byHost.put(String.valueOf(row.get("host")), seen);
            }
        }
        return byHost;
    }
}
