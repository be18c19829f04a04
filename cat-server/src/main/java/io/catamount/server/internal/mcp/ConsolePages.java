package io.catamount.server.internal.mcp;

import io.catamount.common.message.ServiceKey;
import io.catamount.server.internal.dashboards.PinnablePage;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;

/** How the console's pages ask what a tool was asked. {@link ToolCall#link} adds the service, the environment and the range. */
final class ConsolePages {
    private static final String WHERE = "where.";
    private static final Map<String, String> PAGES = Map.ofEntries(
            Map.entry("transaction", "transactions"),
            Map.entry("event", "events"),
            Map.entry("problem", "problems"),
            Map.entry("cross", "cross"),
            Map.entry("dependency", "map"),
            Map.entry("matrix", "cost"),
            Map.entry("storage", "storage"),
            Map.entry("top", ""),
            Map.entry("state", "server"),
            Map.entry("instance", "heartbeats"),
            Map.entry("heartbeat", "heartbeats"),
            Map.entry("business", "business"));

    private ConsolePages() {}

    static String ofReport(String report) {
        return PAGES.getOrDefault(report, "report/" + URLEncoder.encode(report, StandardCharsets.UTF_8));
    }

    static Map<String, String> parametersOfReport(String report, Map<String, String> arguments) {
        Map<String, String> parameters = new LinkedHashMap<>();
        arguments.forEach((name, value) -> {
            if (name.equals("by") || name.equals("compare")) {
                parameters.put(name, value);
            } else if (name.startsWith(WHERE) && !name.equals(WHERE + "environment")) {
                parameters.put(PinnablePage.paramFor(name.substring(WHERE.length())), value);
            }
        });
        // These pages show all services, whichever one is chosen.
        String domain = arguments.get(McpTool.DOMAIN.name());
        if (domain != null) {
            parameters.putAll(
                    switch (report) {
                        case "storage" -> Map.of("scope", "service");
                        case "dependency" ->
                            Map.of(
                                    "focus",
                                    "service:" + ServiceKey.parse(domain).name());
                        case "top" -> Map.of("filter", filterFor(domain));
                        default -> Map.<String, String>of();
                    });
        }
        if (report.equals("top")) {
            parameters.put("show", "all");
        }
        return parameters;
    }

    /** What finds a service in a table, whether or not its row has the namespace. */
    static String filterFor(String domain) {
        String name = ServiceKey.parse(domain).name();
        return name.substring(name.lastIndexOf('/') + 1);
    }
}
