package io.catamount.analyzers.internal.instance;

import static java.util.Objects.requireNonNull;

import io.catamount.analyzers.internal.services.ServiceDirectory;
import io.catamount.common.internal.ResourceAttributes;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.store.Resolution;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The processes of one service in the day up to a time, and which of them are retired by then. For one thread. */
public final class InstanceHistory {
    /** Clients beat once a minute, so this is three beats missed. */
    static final long SILENT_AFTER_MILLIS = 3 * 60_000;

    static final long REMEMBERED_MILLIS = 24 * 3_600_000;

    /** A rolling deploy starts a pod before it stops the one that it replaces. */
    private static final long OVERLAP_MILLIS = 10 * 60_000;

    private static final long LATE_START_MILLIS = 6 * 60_000;

    /** Processes that begin closer together than this are replicas. */
    private static final long SAME_START_MILLIS = 30_000;

    /** Kubernetes replaces a pod that dies. So one that is gone for this long, while others report, was scaled away. */
    private static final long SCALED_AWAY_MILLIS = 15 * 60_000;

    final List<Run> processes;
    private final IdentityHashMap<Run, Retirement> retired = new IdentityHashMap<>();
    private final long nowMillis;

    /** Why a process is not expected to report again. */
    @Doc(name = "Retirement")
    public enum Retirement {
        STOPPED,
        REPLACED,
        REMOVED
    }

    /** One process. The id and the version are empty if its client gives none. */
    record Run(
            String host,
            String id,
            String version,
            long firstMillis,
            long lastMillis,
            @Nullable Long lastHeartbeat,
            boolean stopped,
            Map<String, String> resource) {}

    /** The reports must be the engine's own, which have no past under other keys. */
    public InstanceHistory(Reports engine, ServiceDirectory services, ServiceKey service, long nowMillis) {
        this.nowMillis = nowMillis;
        processes = read(engine, service);
        // A deploy that adds a label replaces a process with one of another key.
        List<Run> all = new ArrayList<>(processes);
        services.refinementsOf(service).forEach(next -> all.addAll(read(engine, next)));
        NavigableMap<Long, Integer> starts = new TreeMap<>();
        all.stream()
                .filter(process -> process.firstMillis <= nowMillis)
                .forEach(process -> starts.merge(process.firstMillis, 1, Integer::sum));
        boolean anyReports = all.stream().anyMatch(process -> !isQuiet(process) && !process.stopped);
        for (Run gone : processes.stream()
                .filter(process -> isQuiet(process) || process.stopped)
                .sorted(Comparator.comparingLong(Run::lastMillis))
                .toList()) {
            // Each start replaces one process at most.
            Long start = starts.ceilingKey(Math.max(
                    gone.lastMillis - OVERLAP_MILLIS,
                    gone.firstMillis + Math.min(SAME_START_MILLIS, gone.lastMillis - gone.firstMillis + 1)));
            // A host that says nothing of itself may be a machine, which a much later one does not replace.
            start = start != null && gone.resource.isEmpty() && start > gone.lastMillis + LATE_START_MILLIS
                    ? null
                    : start;
            if (start != null) {
                starts.computeIfPresent(start, (same, left) -> left == 1 ? null : left - 1);
            }
            if (gone.stopped || start != null) {
                retired.put(gone, gone.stopped ? Retirement.STOPPED : Retirement.REPLACED);
            } else if (anyReports
                    && gone.resource.containsKey(ResourceAttributes.POD)
                    && nowMillis - gone.lastMillis > SCALED_AWAY_MILLIS) {
                retired.put(gone, Retirement.REMOVED);
            }
        }
    }

    @SuppressWarnings("unchecked") // See InstanceCell.
    private List<Run> read(Reports engine, ServiceKey service) {
        ReportQuery query = new ReportQuery(
                service.toString(),
                Resolution.HOUR.floor(nowMillis - REMEMBERED_MILLIS),
                Resolution.HOUR.ceil(nowMillis + 1),
                Map.of());
        return engine.query(InstanceAnalyzer.NAME, query.inDetail()).rows().stream()
                .filter(row -> !row.containsKey("overflow"))
                .map(row -> new Run(
                        String.valueOf(row.get("host")),
                        String.valueOf(row.get("instance")),
                        String.valueOf(row.get("version")),
                        (Long) requireNonNull(row.get("firstSeen")),
                        (Long) requireNonNull(row.get("lastSeen")),
                        (Long) row.get("lastHeartbeat"),
                        Boolean.TRUE.equals(row.get("stopped")),
                        (Map<String, String>) requireNonNull(row.get("resource"))))
                .toList();
    }

    private boolean isQuiet(Run process) {
        return process.lastMillis < nowMillis - SILENT_AFTER_MILLIS;
    }

    @Nullable
    Retirement retirementOf(Run process) {
        return retired.get(process);
    }

    /** Whether the host has had processes, and the last one there is retired. */
    public boolean isRetired(String host) {
        return processes.stream()
                .filter(process -> process.host.equals(host))
                .max(Comparator.comparingLong(Run::lastMillis))
                .filter(retired::containsKey)
                .isPresent();
    }
}
