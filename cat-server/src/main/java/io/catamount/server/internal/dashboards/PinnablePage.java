package io.catamount.server.internal.dashboards;

import static io.catamount.common.internal.input.FieldChecks.join;
import static io.catamount.common.internal.input.FieldChecks.require;

import io.catamount.common.internal.input.FieldChecks;
import io.catamount.consumer.report.Reports;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a page of the console offers to dashboards. The console ignores what it does not know, so a misspelt filter would show the
 * numbers of all calls under the title of some. {@code ConsoleDashboardsIT} keeps the two in step. A panel or a
 * parameter that ends in a dot stands for all that begin with it.
 *
 * @param panels by panel, the parameters that it needs
 * @param levels the ways to group the page's table, as the console's {@code ReportView} has them
 * @param options its parameters besides those dimensions.
 */
public record PinnablePage(
        String path,
        boolean acrossServices,
        Map<String, List<String>> panels,
        List<List<String>> levels,
        List<String> options) {
    private static final List<String> REPORT_OPTIONS = List.of("compare", "by", "sort", "filter");

    /** A plug-in's dimension of such a name is written {@code where.NAME}. */
    private static final Set<String> CONSOLE_PARAMS =
            Set.of("service", "range", "from", "to", "compare", "by", "sort", "filter", "page", "scope");

    private static final Map<String, List<String>> CHOICES = Map.of(
            "compare",
            List.of("day", "week"),
            "spans",
            List.of("all"),
            "retired",
            List.of("true"),
            "show",
            List.of("all"));

    /** In these rows, {@code panel:a,b} needs the parameters a and b. */
    static final List<PinnablePage> BUILT_IN = List.of(
            report(
                    "transactions",
                    false,
                    "totals rate latency failures distribution table",
                    "type type,name host httpMethod httpStatus version"),
            report("events", false, "totals rate failures table", "type type,name host"),
            report("problems", false, "count table", "kind,type,name,fingerprint host"),
            report(
                    "cross",
                    false,
                    "totals:callee rate:callee latency:callee top-rate top-latency table",
                    "caller,callee method calleeHost callerHost"),
            report(
                    "cost",
                    false,
                    "totals:name calls:name time:name top-sql top-cache top-call table",
                    "type,name host"),
            report(
                    "storage",
                    true,
                    "totals:resource rate:resource latency:resource failures:resource top-rate top-latency table",
                    "kind,resource caller operation server"),
            report(
                    "business",
                    false,
                    "totals:name sum:name count:name mean:name values:name table",
                    "name name,tags name,host"),
            other(
                    "heartbeats",
                    false,
                    "heap cpu gc threads load memory chart:group,name table instances",
                    "host group name retired sort filter"),
            other("overview", true, "table", "show sort filter"),
            other("slos", true, "table", "sort"),
            other("explore", true, "heat-map table", "spans minMs by sort where. not."));

    static PinnablePage ofPlugin(String report, Reports reports) {
        return new PinnablePage(
                "report/" + report,
                reports.isAcrossDomains(report),
                panelsOf("totals table figure."),
                reports.dimensions(report).stream().map(List::of).toList(),
                REPORT_OPTIONS);
    }

    private static PinnablePage report(String path, boolean acrossServices, String panels, String levels) {
        return new PinnablePage(
                path,
                acrossServices,
                panelsOf(panels),
                Stream.of(levels.split(" "))
                        .map(level -> List.of(level.split(",")))
                        .toList(),
                REPORT_OPTIONS);
    }

    private static PinnablePage other(String path, boolean acrossServices, String panels, String options) {
        return new PinnablePage(path, acrossServices, panelsOf(panels), List.of(), List.of(options.split(" ")));
    }

    private static Map<String, List<String>> panelsOf(String row) {
        Map<String, List<String>> panels = new LinkedHashMap<>();
        for (String panel : row.split(" ", -1)) {
            List<String> words = List.of(panel.split("[:,]"));
            panels.put(words.get(0), words.subList(1, words.size()));
        }
        return panels;
    }

    /** Throws a {@code BadFieldException} for a panel, at {@code at} in its document, that this page cannot draw as it is asked. */
    void check(String at, DashboardPanel panel) {
        requireAmong(panels.keySet(), join(at, "panel"), panel.panel());
        require(
                acrossServices || !panel.service().orElse("").equals(DashboardPanel.ALL_SERVICES),
                join(at, "service"),
                path + " is about one service at a time.");
        Map<String, String> params = panel.params().orElse(Map.of());
        params.forEach((name, value) -> checkParam(join(at, "params." + name), name, value));
        for (String needed : panels.getOrDefault(panel.panel(), List.of())) {
            require(
                    params.containsKey(needed),
                    join(at, "params"),
                    "the panel " + panel.panel() + " of " + path + " needs the parameter " + needed + ".");
        }
        if (params.containsKey("by") && !levels.isEmpty()) {
            List<String> groupings = groupingsLeft(params.keySet());
            require(
                    groupings.contains(params.get("by")),
                    join(at, "params.by"),
                    groupings.isEmpty()
                            ? "the other parameters leave nothing to group by."
                            : "with these parameters, one of " + String.join("; ", groupings) + ".");
        }
    }

    private void checkParam(String at, String name, String value) {
        FieldChecks.notTooLong(at, name);
        FieldChecks.notTooLong(at, value);
        List<String> known = new ArrayList<>(levels.stream()
                .flatMap(List::stream)
                .distinct()
                .map(PinnablePage::paramFor)
                .toList());
        boolean isDimension = known.contains(name);
        known.addAll(options);
        requireAmong(known, at, name);
        List<String> choices = CHOICES.getOrDefault(name, List.of(value));
        require(
                isDimension || choices.contains(value),
                at,
                "give " + String.join(" or ", choices) + ", or leave it out.");
    }

    /** Each level without the dimensions that a parameter fixes. */
    private List<String> groupingsLeft(Set<String> given) {
        return levels.stream()
                .map(level -> String.join(
                        ",",
                        level.stream()
                                .filter(dimension -> !given.contains(paramFor(dimension)))
                                .toList()))
                .filter(level -> !level.isEmpty())
                .distinct()
                .toList();
    }

    /** What a report's page calls a dimension in its URL. */
    public static String paramFor(String dimension) {
        return CONSOLE_PARAMS.contains(dimension) ? "where." + dimension : dimension;
    }

    private void requireAmong(Collection<String> known, String at, String given) {
        require(
                known.stream()
                        .anyMatch(one ->
                                one.endsWith(".") ? given.startsWith(one) && !given.equals(one) : given.equals(one)),
                at,
                path + " has "
                        + known.stream()
                                .map(one -> one.endsWith(".") ? one + "KEY" : one)
                                .collect(Collectors.joining(", "))
                        + ", and no \"" + given + "\".");
    }
}
