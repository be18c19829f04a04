package io.catamount.server.internal.mcp;

import static io.catamount.server.internal.mcp.McpTool.DOMAIN;
import static io.catamount.server.internal.mcp.McpTool.ENVIRONMENT;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.common.message.ServiceKey;
import io.catamount.server.internal.web.openapi.Param;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The tools that look over all services. */
final class FleetTools {
    private static final int JUDGED_DEPLOYS = 5;
    private static final long USUAL_ALERT_LAG_MILLIS = Duration.ofMinutes(3).toMillis();
    private static final Param CONTAINING =
            Param.text("containing", "Only the names that have this in them, in either case.");
    private static final Param STATE = Param.choice(
                    "state", "active is firing or pending; ended is the history, the latest first.", "active", "ended")
            .byDefault("active");
    private static final Param ALERTS = McpTool.limit("alerts", 10, 50);
    private static final Param DEPLOYS = McpTool.limit("deploys", 10, 50);

    private FleetTools() {}

    static McpTool diagnose() {
        return new McpTool(
                "diagnose",
                "Find what is wrong",
                "Start here for \"what is wrong?\", \"why is it slow?\" or \"why is it failing?\". Compares a range with the hour before it"
                        + " across all services, and ranks the causes: the service to blame, the statement, host, version, tenant or method,"
                        + " and who suffers. Pass a cause's badTraceId to trace to see it happen. With domain, it ranks what changed within"
                        + " that one service instead. A fault that was there in both ranges is not found: widen the range, or use report.",
                McpTool.overRange(
                        "15",
                        Param.text("domain", "Leave it out, unless the question is what changed in this one service."),
                        ENVIRONMENT,
                        Param.choice(
                                "compare",
                                "Compares with the range just before, or the same a day or a week earlier.",
                                "previous",
                                "day",
                                "week")),
                call -> {
                    boolean ofOne = call.arguments.containsKey(DOMAIN.name());
                    ObjectNode data = call.get(ofOne ? "/api/v1/changes" : "/api/v1/diagnosis");
                    return new ToolAnswer(
                                    data,
                                    call.link(ofOne ? "changes" : "diagnosis", data, call.argumentsLike("compare")))
                            .keep("findings", 5)
                            .keep("causes", 5)
                            .keepInEach("causes", "evidence", 3)
                            .keepInEach("causes", "particulars", 3)
                            .keepInEach("causes", "affected", 5);
                });
    }

    static McpTool services() {
        return new McpTool(
                "services",
                "List the services",
                "Lists the services that you may see, with their environments and owning teams, and gives the server's time. Use it to"
                        + " learn the exact name that other tools take as domain. With containing, it gives their runbooks too."
                        + " For their health, use diagnose, or report with the report top.",
                List.of(CONTAINING, Param.text("environment", "Only those of this one. By default of all.")),
                FleetTools::services);
    }

    /** One entry for all of a service's environments, so that a fleet's names fit into one answer. */
    private static ToolAnswer services(ToolCall call) {
        String piece = call.takeText(CONTAINING).orElse("").toLowerCase(Locale.ROOT);
        ObjectNode data = call.get("/api/v1/domains").put("now", call.nowMillis);
        Map<JsonNode, ObjectNode> merged = new LinkedHashMap<>();
        for (JsonNode service : data.path("domains")) {
            String name =
                    service.path("qualifiedName").asText(service.path("name").asText());
            if (name.toLowerCase(Locale.ROOT).contains(piece)) {
                ObjectNode entry = ((ObjectNode) service.deepCopy())
                        .put("name", name)
                        .retain(piece.isEmpty() ? List.of("name", "owner") : List.of("name", "owner", "runbookUrl"));
                merged.computeIfAbsent(entry, absent -> entry.deepCopy())
                        .withArrayProperty("environments")
                        .add(service.path("environment").asText(ServiceKey.NONE));
            }
        }
        data.putArray("domains").addAll(merged.values());
        Map<String, String> inLink = call.argumentsLike("environment");
        inLink.put("show", "all");
        if (!piece.isEmpty()) {
            inLink.put("filter", piece);
        }
        return new ToolAnswer(data, call.link("", data, inLink)).keep("domains", 500);
    }

    static McpTool alerts() {
        return new McpTool(
                "alerts",
                "List alerts",
                "Lists the alerts that are firing or pending, the gravest first, or those that have ended. Each has its rule, service,"
                        + " value, threshold and the findings that explain it. No alert does not mean that all is well, as only what has a"
                        + " rule is watched: use diagnose for that.",
                List.of(STATE, DOMAIN, Param.text("environment", "Only those of this one. By default of all."), ALERTS),
                call -> {
                    int limit = call.takeCount(ALERTS);
                    boolean ended = call.takeChoice(STATE).orElse("").equals("ended");
                    Map<String, String> inLink = call.argumentsLike("environment");
                    String domain = call.arguments.get(DOMAIN.name());
                    if (domain != null) {
                        inLink.put("filter", ConsolePages.filterFor(domain));
                    }
                    if (ended) {
                        inLink.put("tab", "history");
                        call.arguments.put("limit", Integer.toString(limit + 1));
                    }
                    ObjectNode data = call.get(ended ? "/api/v1/alert-history" : "/api/v1/alerts");
                    data.remove("judgingMs");
                    ToolAnswer answer = new ToolAnswer(data, call.link("alerts", data, inLink));
                    if (!data.path("unjudged").isEmpty()) {
                        answer.lacks(
                                "unjudged",
                                "Some rules could not be evaluated, so their alerts may be missing or stale. See unjudged.");
                    }
                    if (!ended && data.path("judgedUntil").asLong() < call.nowMillis - USUAL_ALERT_LAG_MILLIS) {
                        answer.lacks("lagging", "The rules have been evaluated only up to judgedUntil.");
                    }
                    if (ended && ToolAnswer.trim(data.path("alerts"), limit)) {
                        answer.noteCut("history", "There are earlier alerts.");
                    }
                    return answer.keep("alerts", limit).keep("unjudged", 5).keepInEach("alerts", "findings", 3);
                });
    }

    static McpTool deploys() {
        return new McpTool(
                "deploys",
                "List and judge deploys",
                "Lists new versions and announced changes, the latest first. The latest " + JUDGED_DEPLOYS
                        + " come with a verdict (good, bad,"
                        + " pending or tooLittleData) against what ran before, and what got worse. Use it for \"did a release cause this?\""
                        + " or \"is the canary safe?\".",
                McpTool.overRange("a day", DOMAIN, ENVIRONMENT, DEPLOYS),
                FleetTools::deploys);
    }

    private static ToolAnswer deploys(ToolCall call) {
        int limit = call.takeCount(DEPLOYS);
        ObjectNode data = call.get("/api/v1/deploys");
        // The list says nothing of its range or its gaps. Versions are noticed in the calls, so it has those of their
        // report.
        Map<String, String> sameRange = new HashMap<>(call.arguments);
        sameRange.put("limit", "0");
        if (!sameRange.containsKey("from")) {
            long end = call.get("/api/v1/reports/top", sameRange).path("to").asLong();
            sameRange.put(
                    "from", Long.toString(Math.max(0, end - Duration.ofDays(1).toMillis())));
        }
        data.setAll(call.get("/api/v1/reports/top", sameRange).retain("from", "to", "completeness"));
        Map<String, String> inLink = call.arguments.containsKey(DOMAIN.name()) ? Map.of("scope", "service") : Map.of();
        ToolAnswer answer = new ToolAnswer(data, call.link("deploys", data, inLink)).keep("deploys", limit);
        for (int i = 0; i < data.path("deploys").size(); i++) {
            if (i == JUDGED_DEPLOYS) {
                answer.noteCut(
                        "verdicts",
                        "Only of the latest " + JUDGED_DEPLOYS + ". For others, give a domain or an earlier range.");
                break;
            }
            ObjectNode deploy = (ObjectNode) data.path("deploys").get(i);
            ObjectNode verdict = call.get(
                    "/api/v1/deploys/verdict",
                    Map.of(
                            "domain", deploy.path("service").asText(),
                            "environment", data.path("environment").asText(ServiceKey.NONE),
                            "version", deploy.path("version").asText(),
                            "time", deploy.path("time").asText()));
            for (JsonNode side : List.of(verdict, verdict.path("earlier"))) {
                answer.takeCompleteness(
                        side, "In the verdict on " + deploy.path("service").asText() + ": ");
            }
            deploy.setAll(verdict.retain("verdict", "summary", "running", "regressions"));
        }
        return answer.keepInEach("deploys", "regressions", 3);
    }
}
