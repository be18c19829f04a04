package io.catamount.analyzers.internal.changes;

import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.Reports;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A domain's calls in two ranges, broken down in every way that the reports keep by the minute. */
final class RangeComparison {
    final RangeReader before;
    final RangeReader after;

    final RowPair requests;

    /** By type. */
    final Map<List<String>, RowPair> types;

    /** By type and name. */
    final Map<List<String>, RowPair> names;

    /** By type and host. */
    final Map<List<String>, RowPair> hosts;

    /** By kind and callee. */
    final Map<List<String>, RowPair> downstreams;

    /** By kind and host. A host may serve several callees. */
    final Map<List<String>, RowPair> downstreamHosts = new LinkedHashMap<>();

    /** For each of those, the callee that it serves most. */
    final Map<List<String>, String> calleeOfHost = new HashMap<>();

    /** By type, name and fingerprint. */
    final Map<List<String>, RowPair> errors;

    RangeComparison(Reports reports, ReportQuery earlier, ReportQuery later) {
        before = new RangeReader(reports, earlier);
        after = new RangeReader(reports, later);
        Map<String, String> ownCalls = Map.of("caller", later.domain());
        types = pairs("transaction", Map.of(), true, "type");
        names = pairs("transaction", Map.of(), true, "type", "name");
        hosts = pairs("transaction", Map.of(), true, "type", "host");
        downstreams = pairs("dependency", ownCalls, true, "kind", "callee");
        errors = pairs("problem", Map.of("kind", "error"), false, "type", "name", "fingerprint");

        pairs("cross", ownCalls, true, "calleeHost")
                .forEach((key, pair) -> downstreamHosts.put(List.of(CallLayers.SERVICE, key.get(0)), pair));
        after.table("cross", ownCalls, List.of("calleeHost", "callee"), false)
                .keySet()
                .forEach(key -> calleeOfHost.putIfAbsent(List.of(CallLayers.SERVICE, key.get(0)), key.get(1)));
        downstreamHosts.putAll(pairs("storage", Map.of(), true, "kind", "server"));
        after.table("storage", Map.of(), List.of("kind", "server", "resource"), false)
                .keySet()
                .forEach(key -> calleeOfHost.putIfAbsent(key.subList(0, 2), key.get(2)));

        requests = pairs("top", Map.of(), false, "domain").values().stream()
                .filter(pair -> pair.before().count > 0 || pair.after().count > 0)
                .findFirst()
                .or(() -> types.values().stream().findFirst())
                .orElse(RowPair.NONE);
    }

    /** The later range's busiest first. */
    private Map<List<String>, RowPair> pairs(String report, Map<String, String> filters, boolean timed, String... by) {
        Map<List<String>, RowSummary> earlier = before.table(report, filters, List.of(by), timed);
        Map<List<String>, RowPair> pairs = new LinkedHashMap<>();
        after.table(report, filters, List.of(by), timed)
                .forEach((key, row) -> pairs.put(key, new RowPair(earlier.getOrDefault(key, RowSummary.NONE), row)));
        earlier.forEach((key, row) -> pairs.putIfAbsent(key, new RowPair(row, RowSummary.NONE)));
        return pairs;
    }
}
