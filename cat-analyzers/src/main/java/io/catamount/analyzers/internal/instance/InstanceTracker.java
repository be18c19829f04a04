package io.catamount.analyzers.internal.instance;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.analyzers.internal.caveats.AnswerCaveats;
import io.catamount.analyzers.internal.caveats.Completeness;
import io.catamount.analyzers.internal.heartbeat.HeartbeatAnalyzer;
import io.catamount.analyzers.internal.services.ServiceDirectory;
import io.catamount.analyzers.internal.services.ServiceScope;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.store.Resolution;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lists the instances, and tells which have gone silent, by the server's clock. Safe for any thread. */
public final class InstanceTracker {
    /** With any of these, a host may have spoken without the state report knowing. */
    private static final Set<Caveat.Reason> MAY_MISS_TREES = Set.of(Caveat.Reason.LAGGING, Caveat.Reason.DAMAGED_LOG);

    private final AnswerCaveats caveats;
    private final Reports reports;

    /** One process, or one host whose client does not tell its processes apart. */
    public record Instance(
            String domain,
            @JsonUnwrapped ServiceScope.Labels labels,
            String host,
            @Nullable String hostName,

            @Doc("What tells it from the host's other processes.") @JsonInclude(JsonInclude.Include.NON_EMPTY)
            String id,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) String version,

            @Doc("When its last tree was received. " + Doc.TIME)
            long lastTree,

            @Doc("When its last heartbeat was received. " + Doc.TIME) @Nullable
            Long lastHeartbeat,

            @Doc("Null when the server may be to blame for the silence.") @Nullable
            Boolean silent,

            Optional<InstanceHistory.Retirement> retired,

            @Doc("Only in the list of one domain.") @JsonInclude(JsonInclude.Include.NON_EMPTY)
            Map<String, String> resource) {}

    /** The instances, by domain and host. */
    @Doc(name = "Instances")
    public record InstanceList(
            @JsonUnwrapped ServiceScope scope,
            long silentAfterMs,
            Completeness completeness,
            @Doc("Listed or not.") int retiredCount,
            List<Instance> instances) {}

    public InstanceTracker(AnswerCaveats caveats) {
        this.caveats = caveats;
        // Outages earlier in the day do not matter here.
        this.reports = caveats.engineReports();
    }

    /** Those of the scope's services that are wanted, and were heard from in the last day. */
    public InstanceList of(
            ServiceDirectory services,
            ServiceScope scope,
            Predicate<ServiceKey> wanted,
            boolean withRetired,
            long nowMillis) {
        Listing listing = new Listing(services, scope, nowMillis);
        ReportResult state =
                reports.query("state", new ReportQuery(scope.reportDomain(), listing.from, listing.to, Map.of()));
        List<Instance> all = new ArrayList<>();
        state.rows().stream()
                .filter(row -> row.get("lastSeen") != null && !row.containsKey("overflow"))
                .collect(Collectors.groupingBy(row -> ServiceKey.parse(String.valueOf(row.get("domain")))))
                .forEach((service, hosts) -> {
                    if (ServiceDirectory.isAService(service) && wanted.test(service)) {
                        all.addAll(listing.instancesOf(service, hosts));
                    }
                });
        all.sort(Comparator.comparing(Instance::domain)
                .thenComparing(Instance::host)
                .thenComparing(Instance::id));
        List<Instance> active =
                all.stream().filter(instance -> instance.retired.isEmpty()).toList();
        return new InstanceList(
                scope,
                InstanceHistory.SILENT_AFTER_MILLIS,
                AnswerCaveats.ofInstances(state.caveats(), listing.recentOutages, listing.ofHeartbeats),
                all.size() - active.size(),
                withRetired ? all : active);
    }

    private List<Caveat> outagesAfter(String domain, long millis) {
        return caveats.outagesIn(domain, millis, millis + InstanceHistory.SILENT_AFTER_MILLIS);
    }

    /** The making of one list. */
    private final class Listing {
        final long from;
        final long to;
        final List<Caveat> recentOutages;
        final List<Caveat> ofHeartbeats = new ArrayList<>();
        private final ServiceDirectory services;
        private final boolean ofOneService;
        private final long nowMillis;
        private final long quietSince;
        private final boolean mayMissTrees;

        Listing(ServiceDirectory services, ServiceScope scope, long nowMillis) {
            this.services = services;
            this.nowMillis = nowMillis;
            ofOneService = !scope.key().isAll();
            from = Resolution.HOUR.floor(nowMillis - InstanceHistory.REMEMBERED_MILLIS);
            to = Resolution.HOUR.ceil(nowMillis + 1);
            quietSince = nowMillis - InstanceHistory.SILENT_AFTER_MILLIS;
            recentOutages = outagesAfter(scope.reportDomain(), quietSince);
            mayMissTrees =
                    reports
                            .query("state", new ReportQuery(scope.reportDomain(), quietSince, to, Map.of()))
                            .caveats()
                            .stream()
                            .anyMatch(caveat -> MAY_MISS_TREES.contains(caveat.reason()));
        }

        /** The hosts are rows of the state report, which also has those whose trees were all refused. */
        List<Instance> instancesOf(ServiceKey service, List<Map<String, @Nullable Object>> hosts) {
            InstanceHistory history = new InstanceHistory(reports, services, service, nowMillis);
            Map<String, List<InstanceHistory.Run>> byHost =
                    history.processes.stream().collect(Collectors.groupingBy(InstanceHistory.Run::host));
            Map<String, Long> beats = lastBeats(service.toString());
            List<Instance> instances = new ArrayList<>();
            for (Map<String, @Nullable Object> row : hosts) {
                String host = String.valueOf(row.get("host"));
                long hostSeen = (Long) requireNonNull(row.get("lastSeen"));
                List<InstanceHistory.Run> runs = byHost.getOrDefault(
                        host, List.of(new InstanceHistory.Run(host, "", "", 0, hostSeen, null, false, Map.of())));
                for (InstanceHistory.Run run : runs) {
                    boolean isTheHost = runs.size() == 1 && !run.stopped();
                    long seen = isTheHost ? hostSeen : run.lastMillis();
                    InstanceHistory.Retirement retired =
                            (seen < quietSince || run.stopped()) ? history.retirementOf(run) : null;
                    instances.add(new Instance(
                            services.nameIn(service.environment(), service),
                            ServiceScope.Labels.of(service),
                            host,
                            (String) row.get("hostName"),
                            run.id(),
                            run.version(),
                            seen,
                            isTheHost ? beats.get(host) : run.lastHeartbeat(),
                            retired == null ? isSilent(service, seen) : Boolean.FALSE,
                            Optional.ofNullable(retired),
                            ofOneService ? run.resource() : Map.of()));
                }
            }
            return instances;
        }

        private @Nullable Boolean isSilent(ServiceKey service, long seenMillis) {
            if (seenMillis >= quietSince) {
                return false;
            }
            // A host that fell silent before an outage began is silent whatever the outage hid.
            boolean mayHaveSpoken = mayMissTrees
                    || (!recentOutages.isEmpty()
                            && !outagesAfter(service.toString(), seenMillis).isEmpty());
            return mayHaveSpoken ? null : true;
        }

        private Map<String, Long> lastBeats(String domain) {
            // Heartbeats are filed by the client's clock, which may be an hour ahead.
            ReportResult result = reports.query(
                    HeartbeatAnalyzer.NAME,
                    new ReportQuery(domain, from, to + Resolution.HOUR.millis(), HeartbeatAnalyzer.BEATS_FILTER)
                            .withRowsFor(List.of("host")));
            ofHeartbeats.addAll(result.caveats());
            Map<String, Long> byHost = new HashMap<>();
            for (Map<String, @Nullable Object> row : result.rows()) {
                if (row.get("lastSeen") instanceof Long seen) {
                    byHost.put(String.valueOf(row.get("host")), seen);
                }
            }
            return byHost;
        }
    }
}
