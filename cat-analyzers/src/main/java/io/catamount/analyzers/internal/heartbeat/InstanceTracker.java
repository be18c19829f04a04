package io.catamount.analyzers.internal.heartbeat;

import io.catamount.analyzers.internal.caveats.CaveatSource;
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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells which instances have gone silent, by the server's clock. Safe for any thread. */
public final class InstanceTracker {
    /** Clients beat once a minute, so this is three beats missed. */
    public static final long SILENT_AFTER_MILLIS = 3 * 60_000;

    private static final long REMEMBERED_MILLIS = 24 * 3_600_000;

    /** With any of these, a host may have spoken without the state report knowing. */
    private static final Set<Caveat.Reason> BLIND = Set.of(Caveat.Reason.LAGGING, Caveat.Reason.DAMAGED_LOG);

    private final Reports reports;
    private final CaveatSource outages;

    /**
     * One host of one domain. Times are those of receipt.
     *
     * @param silent null if it has not been heard from, but the server may be to blame
     */
    public record Instance(
            String domain,
            String host,
            @Nullable String hostName,
            long lastTreeMillis,
            @Nullable Long lastHeartbeatMillis,
            @Nullable Boolean silent) {}

    /** The instances by domain and host, and what may be wrong with the list. */
    public record InstanceList(List<Instance> instances, List<Caveat> caveats) {}

    /** The reports should be without the outages' caveats, since old outages do not matter here. */
    public InstanceTracker(Reports reports, CaveatSource outages) {
        this.reports = reports;
        this.outages = outages;
    }

    /** Those heard from in the last day. The domain may be {@link ReportQuery#ALL_DOMAINS}. */
    public InstanceList of(String domain, long nowMillis) {
        long from = Resolution.HOUR.floor(nowMillis - REMEMBERED_MILLIS);
        long to = Resolution.HOUR.ceil(nowMillis + 1);
        ReportResult state = reports.query("state", new ReportQuery(domain, from, to, Map.of()));
        long quietSince = nowMillis - SILENT_AFTER_MILLIS;
        List<Caveat> recentOutages = outagesAfter(domain, quietSince);
        boolean blind = reports.query("state", new ReportQuery(domain, quietSince, to, Map.of())).caveats().stream()
                .anyMatch(caveat -> BLIND.contains(caveat.reason()));
        Set<Caveat> caveats = new LinkedHashSet<>(state.caveats());
        caveats.addAll(recentOutages);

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
                    && (blind
                            || (!recentOutages.isEmpty()
                                    && !outagesAfter(own, seen).isEmpty()))) {
                silent = null;
            }
            Long beat = beats.computeIfAbsent(own, key -> lastBeats(key, from, to, caveats))
                    .get(host);
            instances.add(new Instance(own, host, (String) row.get("hostName"), seen, beat, silent));
        }
        instances.sort(Comparator.comparing(Instance::domain).thenComparing(Instance::host));
        return new InstanceList(instances, List.copyOf(caveats));
    }

    private List<Caveat> outagesAfter(String domain, long millis) {
        return outages.caveats("state", domain, millis, millis + SILENT_AFTER_MILLIS);
    }

    private Map<String, Long> lastBeats(String domain, long from, long to, Set<Caveat> caveats) {
        Map<String, String> beats = Map.of(
                HeartbeatAnalyzer.GROUP.name(), HeartbeatAnalyzer.BEATS.get(0),
                Dimension.NAME.name(), HeartbeatAnalyzer.BEATS.get(1));
        // Heartbeats are filed by the client's clock, which may be an hour ahead.
        ReportResult result = reports.query(
                HeartbeatAnalyzer.NAME,
                new ReportQuery(domain, from, to + Resolution.HOUR.millis(), beats).withRowsFor(List.of("host")));
        result.caveats().stream()
                .filter(caveat -> caveat.reason() != Caveat.Reason.SET_ASIDE)
                .forEach(caveats::add);
        Map<String, Long> byHost = new HashMap<>();
        for (Map<String, @Nullable Object> row : result.rows()) {
            if (row.get(HeartbeatCell.LAST_SEEN) instanceof Long seen) {
                byHost.put(String.valueOf(row.get("host")), seen);
            }
        }
        return byHost;
    }
}
