package io.catamount.analyzers.internal.diagnosis;

import io.catamount.analyzers.internal.sample.SampledRequests;
import io.catamount.analyzers.internal.services.ServiceDirectory;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Step;
import io.catamount.consumer.store.Resolution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the services whose requests have stopped. No trace can show that, so it reads the reports. */
final class TrafficStops {
    private static final long MINUTE = 60_000;

    /** The last minutes are held against the quietest tenth of the earlier range, so that a job that pauses has not stopped. */
    private static final int MINUTES = 2;

    private static final int MINUTES_OF_A_QUIET_SERVICE = 10;
    private static final double FALLEN = 0.2;
    private static final int LEAST_TRACES = 20;
    private static final int LEAST_IN_A_LULL = 5;

    /** So long after a minute, its trees have come. */
    private static final long ARRIVAL_MILLIS = 15_000;

    /** Of each lost request. Its callers show what it cost them, if it has any. */
    private static final double HARM_AT_THE_FRONT = Harm.FAILED / 2;

    private static final Set<Caveat.Reason> DOUBTS = Set.of(
            Caveat.Reason.LAGGING,
            Caveat.Reason.NOT_RECEIVING,
            Caveat.Reason.UNCLEAN_STOP,
            Caveat.Reason.STORE_DOWN,
            Caveat.Reason.UNREACHABLE,
            Caveat.Reason.NOT_IMPORTED,
            Caveat.Reason.NO_RECORDS,
            Caveat.Reason.WIDENED);

    private final ServiceReports reports;
    private final ServiceDirectory services;
    private final ComparedRanges ranges;
    private final Map<String, String> callers = new HashMap<>();

    /** The requests that one trace makes of a service come and go together, so they are one piece of evidence. */
    private final Map<String, Double> requestsPerTrace;

    TrafficStops(ServiceReports reports, ServiceDirectory services, ComparedRanges ranges, SampledRequests earlier) {
        this.reports = reports;
        this.services = services;
        this.ranges = ranges;
        callers.putAll(earlier.producers());
        requestsPerTrace = IntStream.range(0, earlier.size())
                .filter(earlier::isEntry)
                .boxed()
                .collect(Collectors.groupingBy(
                        earlier::domain,
                        Collectors.collectingAndThen(
                                Collectors.mapping(earlier::front, Collectors.toList()),
                                fronts -> (double) fronts.size()
                                        / Set.copyOf(fronts).size())));
        for (int span = 0; span < earlier.size(); span++) {
            int parent = earlier.parent(span);
            if (parent != SampledRequests.NONE && !earlier.domain(parent).equals(earlier.domain(span))) {
                callers.putIfAbsent(earlier.domain(span), earlier.domain(parent));
            }
        }
    }

    /** Each is linked to what it follows from, among these signals and each other. */
    List<Signal> find(List<Signal> others, long nowMillis) {
        long end = Math.min(ranges.toMillis(), Resolution.MINUTE.floor(nowMillis - ARRIVAL_MILLIS));
        Map<Site, Signal> stops = new LinkedHashMap<>();
        IntStream.of(MINUTES, MINUTES_OF_A_QUIET_SERVICE)
                .filter(minutes -> end - minutes * MINUTE >= ranges.fromMillis())
                .forEach(minutes -> stopsIn(minutes, end).forEach(stop -> stops.putIfAbsent(stop.site, stop)));
        List<Signal> all =
                Stream.concat(others.stream(), stops.values().stream()).toList();
        stops.values().forEach(stop -> stop.cause = causeOf(stop, all));
        return List.copyOf(stops.values());
    }

    private List<Signal> stopsIn(int minutes, long endMillis) {
        String all = ServiceKey.allOf(ranges.environment()).toString();
        ReportQuery query = new ReportQuery(all, ranges.earlierFromMillis(), ranges.earlierToMillis(), Map.of())
                .withRowsFor(List.of("domain"));
        ReportResult last = reports.query("top", query.over(endMillis - minutes * MINUTE, endMillis));
        if (last.caveats().stream().anyMatch(caveat -> DOUBTS.contains(caveat.reason()))) {
            return List.of();
        }
        Map<String, Double> lately = countsOf(last);
        double seconds = (double) (ranges.earlierToMillis() - ranges.earlierFromMillis()) / 1_000;
        List<Signal> stops = new ArrayList<>();
        countsOf(reports.query("top", query)).forEach((shown, count) -> {
            ServiceKey service = services.peerIn(ranges.environment(), shown);
            double now = lately.getOrDefault(shown, 0.0);
            double before = count / seconds;
            double after = now / (minutes * 60);
            double traces = before * minutes * 60 / requestsPerTrace.getOrDefault(service.toString(), 1.0);
            double quietest = after > FALLEN * before || traces < LEAST_TRACES ? 0 : quietest(service, minutes);
            if (quietest >= LEAST_IN_A_LULL
                    && now <= FALLEN * quietest
                    && !reports.isMoving(services, service, endMillis)) {
                double harm = callers.containsKey(service.toString()) ? Harm.HANDLED_FAILURE : HARM_AT_THE_FRONT;
                stops.add(new Signal(
                        Evidence.Kind.TRAFFIC_STOPPED,
                        Site.of(service.toString(), null),
                        (before - after) * minutes * 60,
                        harm * (before - after),
                        before,
                        after));
            }
        });
        return stops;
    }

    private static Map<String, Double> countsOf(ReportResult result) {
        return result.rows().stream()
                .collect(Collectors.toMap(
                        row -> String.valueOf(row.get("domain")), TrafficStops::countOf, Double::sum, TreeMap::new));
    }

    private static double countOf(Map<String, @Nullable Object> row) {
        return row.get("count") instanceof Number count ? count.doubleValue() : 0;
    }

    private double quietest(ServiceKey service, int length) {
        long from = Math.max(ranges.earlierFromMillis(), ranges.earlierToMillis() - Resolution.DAY.millis());
        ReportResult result = reports.query(
                "top",
                new ReportQuery(service.toString(), from, ranges.earlierToMillis(), Map.of())
                        .withSeries(Step.MINUTE, false));
        double[] minutes =
                result.series().stream().mapToDouble(TrafficStops::countOf).toArray();
        int[] active = IntStream.range(0, minutes.length)
                .filter(minute -> minutes[minute] > 0)
                .toArray();
        // It may have begun in the range, or stopped in it. A job that ran for a short while has only ended.
        if (active.length < Math.max(length, minutes.length / 3)) {
            return 0;
        }
        double[] sums = IntStream.rangeClosed(active[0] + length, active[active.length - 1] + 1)
                .mapToDouble(end -> Arrays.stream(minutes, end - length, end).sum())
                .sorted()
                .toArray();
        return sums[sums.length / 10];
    }

    /** The nearest caller above it that has stopped calling, has stopped itself, or fails. */
    private @Nullable Signal causeOf(Signal stop, List<Signal> signals) {
        Set<String> visited = new HashSet<>(Set.of(stop.site.domain()));
        for (String next = callers.get(stop.site.domain());
                next != null && visited.add(next);
                next = callers.get(next)) {
            String caller = next;
            Optional<Signal> cause = signals.stream()
                    .filter(signal -> signal.site.domain().equals(caller)
                            && !signal.root().equals(stop))
                    .filter(signal -> signal.kind == Evidence.Kind.TRAFFIC_STOPPED
                            || signal.kind == Evidence.Kind.CALLS_STOPPED
                            || signal.kind == Evidence.Kind.FAILURES)
                    .findFirst();
            if (cause.isPresent()) {
                return cause.get();
            }
        }
        return null;
    }
}
