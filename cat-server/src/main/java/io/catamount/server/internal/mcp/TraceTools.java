package io.catamount.server.internal.mcp;

import static io.catamount.server.internal.mcp.McpTool.ENVIRONMENT;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.server.internal.web.openapi.Param;
import java.util.List;
import java.util.Map;

/** The tools that find traces and read one. */
final class TraceTools {
    private static final Param HITS = McpTool.limit("traces", 5, 20);

    private TraceTools() {}

    static McpTool findTraces() {
        return new McpTool(
                "find_traces",
                "Search for traces",
                "Finds the latest requests that meet some conditions, and gives their ids for trace. Use it for \"show me a failed checkout\""
                        + " or \"the request of order 123\". It finds examples and counts nothing: for how many, use report or explore."
                        + " type, name, where, failed and minMs are about one span, at any depth.",
                McpTool.overRange(
                        "60",
                        Param.text("domain", "A service's name. By default all services."),
                        ENVIRONMENT,
                        Param.text("type", "A span's type, such as URL, SQL or Call."),
                        Param.text("name", "Its whole name, as reports give it."),
                        McpTool.filters("where", "Its attributes, such as {\"tenant.id\": \"acme\"}."),
                        Param.flag("failed", "Whether it failed."),
                        Param.number("minMs", "It took at least so long."),
                        Param.text(
                                "text",
                                "A piece of any span's name, status or data, such as an order's number or an error's message."),
                        Param.text("host", "The host that served it."),
                        Param.text("next", "The next of an earlier answer, to go on from there."),
                        HITS),
                call -> {
                    call.arguments.put("limit", Integer.toString(call.takeCount(HITS)));
                    ObjectNode data = call.get("/api/v1/traces");
                    ToolAnswer answer = new ToolAnswer(
                            data,
                            call.link(
                                    "traces",
                                    data,
                                    call.argumentsLike("type|name|host|minMs|failed|text|next|where\\..*")));
                    if (data.path("stoppedEarly").asBoolean()) {
                        answer.lacks("stoppedEarly", "The search read all that one call may. Call again with next.");
                    }
                    return data.hasNonNull("next")
                            ? answer.noteCut("pages", "There may be earlier traces. Call again with next.")
                            : answer;
                });
    }

    static McpTool trace() {
        return new McpTool(
                "trace",
                "Read a trace",
                "One request across all services, cut to its failures and its critical path: the calls that it waited for. Spans are listed"
                        + " top down, each under the nearest earlier one of lesser depth. The span marked focus is where the failure began,"
                        + " or else the longest wait. criticalMs is a span's own share of the request's time.",
                List.of(Param.text(
                                "id",
                                "A trace id from another tool's answer or from a log line: a W3C trace id, or a CAT message id.")
                        .required()),
                call -> {
                    ObjectNode whole = call.get("/api/v1/traces/:id");
                    return new TraceOutline(whole)
                            .answer(call.link(
                                    "trace", Map.of("id", whole.path("id").asText())));
                });
    }
}
