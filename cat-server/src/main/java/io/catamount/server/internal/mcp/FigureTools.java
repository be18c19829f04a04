package io.catamount.server.internal.mcp;

import static io.catamount.server.internal.mcp.McpTool.DOMAIN;
import static io.catamount.server.internal.mcp.McpTool.ENVIRONMENT;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.consumer.report.Reports;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.openapi.Param;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The tools that answer with rows of figures. */
final class FigureTools {
    private static final int MAX_SORTED = 5_000;
    private static final int MAX_POINTS = 30;
    private static final int STACKS = 3;
    private static final int FRAMES = 15;
    private static final Param ROWS = McpTool.limit("rows", 10, 50);
    private static final Param METHODS = McpTool.limit("methods", 10, 50);
    private static final Param SORT = Param.text(
            "sort",
            "The field whose highest values come first, such as p99Ms, failures or meanMs. By default the busiest rows do.");
    private static final Param STEP = Param.choice(
            "step",
            "Adds the total over time, to see when something began. The last " + MAX_POINTS + " points are given.",
            "minute",
            "hour",
            "day");
    private static final List<String> MINOR_FIELDS = List.of("p90Ms", "p999Ms", "p9999Ms", "stdDevMs", "selfCount");
    private static final List<String> NOT_IN_A_POINT =
            List.of("buckets", "recentTraceId", "slowestTraceId", "failedTraceId", "errorTraceId");

    private FigureTools() {}

    static McpTool report(Reports reports) {
        Param report = Param.choice("report", "Which report.", reports.names().toArray(String[]::new))
                .byDefault("transaction");
        String dimensions = reports.names().stream()
                .map(name -> name + ": " + String.join(", ", reports.dimensions(name)))
                .collect(Collectors.joining("; "));
        return new McpTool(
                "report",
                "Read a report",
                "Exact counts, failures and latency percentiles, with example trace ids, for any range of the history. transaction: a"
                        + " service's calls by type (URL, SQL, Call and so on), or by name once where has a type. top: all services, the worst"
                        + " first. problem: exceptions, failures and slow calls, and when each was first seen. dependency: who calls whom."
                        + " storage: load on databases and caches. cross: a remote call as both ends timed it. matrix: SQL and calls per"
                        + " request, for N+1 queries. heartbeat: heap, GC, threads and CPU. business: the application's own metrics."
                        + " event: events. instance: processes and versions. state: what each host sent. To group by an attribute such as"
                        + " a tenant, use explore.",
                McpTool.overRange(
                        "60",
                        report,
                        Param.text(
                                "domain",
                                "A service's name. These reports need none: "
                                        + reports.names().stream()
                                                .filter(reports::isAcrossDomains)
                                                .collect(Collectors.joining(", "))
                                        + "."),
                        ENVIRONMENT,
                        McpTool.filters(
                                "where",
                                "Values that dimensions must have, such as {\"type\": \"SQL\"}. The dimensions are "
                                        + dimensions + "."),
                        Param.text("by", "A row for each combination of these dimensions, with commas between."),
                        SORT,
                        Param.choice(
                                "compare",
                                "Adds each row's figures in the range before, or a day or a week earlier.",
                                "previous",
                                "day",
                                "week"),
                        STEP,
                        ROWS),
                call -> {
                    String name = call.takeChoice(report).orElse("transaction");
                    call.arguments.put("format", "json");
                    ToolAnswer answer = rows(
                            call,
                            "/api/v1/reports/" + name,
                            ConsolePages.ofReport(name),
                            ConsolePages.parametersOfReport(name, call.arguments));
                    if (name.equals("transaction") && !call.arguments.containsKey("where.type")) {
                        answer.data.put(
                                "aboutTotal",
                                "The total and the series add up all types, so a request counts again for each call"
                                        + " inside it. For the requests alone, take the report top with this domain.");
                    }
                    return answer;
                });
    }

    static McpTool explore() {
        return new McpTool(
                "explore",
                "Group requests by any attribute",
                "Counts and times requests by any attribute of a span or its process, such as tenant.id or k8s.node.name, by reading the"
                        + " traces. Use it for \"which tenant, host or version is slow or failing?\". Without by, it also lists the keys that"
                        + " there are. It reaches back only as far as traces are kept; for long ranges use report.",
                McpTool.overRange(
                        "60",
                        Param.text("domain", "A service's name. By default all services."),
                        ENVIRONMENT,
                        Param.text(
                                "by",
                                "Up to 3 keys, with commas between: attributes, or domain, host, version, type, name, status, failed, httpMethod, httpStatus."),
                        McpTool.filters(
                                "where",
                                "Keys and the exact values that they must have, such as {\"failed\": \"true\"}."),
                        McpTool.filters("not", "Keys and values that they must not have."),
                        Param.choice(
                                        "spans",
                                        "all takes the calls within requests too, such as SQL.",
                                        "requests",
                                        "all")
                                .byDefault("requests"),
                        Param.number("minMs", "Only those that took at least so long."),
                        SORT,
                        STEP,
                        ROWS),
                call -> {
                    Map<String, String> inLink = call.argumentsLike("by|spans|minMs|(where|not)\\..*");
                    ToolAnswer answer = rows(call, "/api/v1/explore", "explore", inLink);
                    answer.data.remove("bucketBoundsMs");
                    if (!call.arguments.containsKey("by")) {
                        call.arguments.keySet().removeAll(Set.of("limit", "step"));
                        JsonNode keys = call.get("/api/v1/explore/attributes").path("keys");
                        answer.data.putArray("keys").addAll(keys.findValues("key"));
                    }
                    return answer.keep("keys", 100);
                });
    }

    private static ToolAnswer rows(ToolCall call, String path, String page, Map<String, String> inLink) {
        int limit = call.takeCount(ROWS);
        Optional<String> sort = call.takeText(SORT);
        call.arguments.put("limit", Integer.toString(sort.isPresent() ? MAX_SORTED : limit));
        ObjectNode data = call.get(path);
        sort.ifPresent(field -> inLink.put("sort", "-" + field));
        ToolAnswer answer = new ToolAnswer(data, call.link(page, data, inLink));
        int rowCount = data.path("rowCount").asInt();
        sort.ifPresent(field -> sortRows(data, field));
        if (sort.isPresent() && rowCount > MAX_SORTED) {
            answer.noteCut("sort", "Only the busiest " + MAX_SORTED + " rows were sorted.");
        }
        answer.keep("rows", limit, rowCount).keepLastPoints(MAX_POINTS);
        for (JsonNode range : List.of(data, data.path("earlier"))) {
            range.path("series").forEach(point -> ((ObjectNode) point).remove(NOT_IN_A_POINT));
        }
        data.findParents("p9999Ms").forEach(figures -> ((ObjectNode) figures).remove(MINOR_FIELDS));
        return answer;
    }

    /** A dot reaches into a group of fields, as in {@code client.p99Ms}. */
    private static void sortRows(ObjectNode data, String field) {
        String pointer = "/" + field.replace('.', '/');
        List<JsonNode> rows = data.path("rows").valueStream().toList();
        if (!rows.isEmpty() && rows.stream().noneMatch(row -> row.at(pointer).isNumber())) {
            throw new ProblemException(
                    400,
                    "sort takes a field that has a number, and not \"" + field + "\". There are: "
                            + rows.get(0)
                                    .propertyStream()
                                    .filter(one -> one.getValue().isNumber()
                                            || one.getValue().has("count"))
                                    .map(one -> one.getKey() + (one.getValue().isNumber() ? "" : ".count and the like"))
                                    .collect(Collectors.joining(", "))
                            + ".");
        }
        data.putArray("rows")
                .addAll(rows.stream()
                        .sorted(Comparator.comparingDouble(
                                        (JsonNode row) -> row.at(pointer).asDouble(Double.NEGATIVE_INFINITY))
                                .reversed())
                        .toList());
    }

    static McpTool profile() {
        return new McpTool(
                "profile",
                "Find the methods that take the time",
                "The methods in which a service's requests spend their time, and its heaviest stacks, from stack samples: running, waiting"
                        + " or blocked on a lock. Use it once diagnose or trace shows that the time is in the service's own code (selfMs),"
                        + " and not in a call that it makes. Only services that send samples have a profile.",
                McpTool.overRange(
                        "60",
                        DOMAIN.required(),
                        ENVIRONMENT,
                        Param.text("type", "Only the requests or spans of this type, such as URL."),
                        Param.text("name", "Only those of this name."),
                        Param.text("host", "Only this host's samples."),
                        Param.text("version", "Only this version's."),
                        Param.text("compareVersion", "Adds the methods of this other version, as earlier."),
                        METHODS),
                FigureTools::profile);
    }

    private static ToolAnswer profile(ToolCall call) {
        int limit = call.takeCount(METHODS);
        ObjectNode data = call.get("/api/v1/profiles");
        Map<String, String> inLink = call.argumentsLike("type|name|host|version");
        // Left to itself, the page compares a version with the busiest other one.
        String other = call.arguments.get("compareVersion");
        inLink.put("against", other == null ? "none" : "version:" + other);
        ToolAnswer answer = new ToolAnswer(data, call.link("profiles", data, inLink))
                .keep("methods", limit)
                .keep("stacks", STACKS);
        JsonNode names = data.path("frames");
        data.remove("frames");
        for (JsonNode stack : data.path("stacks")) {
            JsonNode frames = stack.path("frames");
            ArrayNode innermostFirst =
                    ((ObjectNode) stack).remove(List.of("frames")).putArray("innermostFrames");
            for (int i = frames.size() - 1; i >= 0; i--) {
                innermostFirst.add(names.path(frames.get(i).asInt()).path("name"));
            }
        }
        if (data.path("earlier") instanceof ObjectNode earlier
                && ToolAnswer.trim(earlier.remove(List.of("frames", "stacks")).path("methods"), limit)) {
            answer.noteCut("earlier.methods", "The first " + limit + ".");
        }
        return answer.keepInEach("stacks", "innermostFrames", FRAMES);
    }
}
