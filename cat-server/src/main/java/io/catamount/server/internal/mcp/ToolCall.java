package io.catamount.server.internal.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.store.Resolution;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.InnerCalls;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.openapi.Param;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** One call of a tool: its arguments, and the API as its caller sees it. For one thread. */
final class ToolCall {
    private static final int MAX_SUGGESTED = 40;

    /** What the tool has not taken goes to the route. */
    final Map<String, String> arguments;

    final long nowMillis;
    private final InnerCalls api;
    private final ApiRequest request;
    private final String consoleUrl;

    ToolCall(InnerCalls api, ApiRequest request, Map<String, String> arguments, String consoleUrl, long nowMillis) {
        this.api = api;
        this.request = request;
        this.arguments = arguments;
        this.consoleUrl = consoleUrl;
        this.nowMillis = nowMillis;
        // A model seldom knows the time.
        take("minutes").takeCount("minutes").ifPresent(minutes -> {
            if (minutes == 0 || arguments.containsKey("from") || arguments.containsKey("to")) {
                throw new ProblemException(400, "Give either minutes, of at least 1, or from and to.");
            }
            long end = Resolution.MINUTE.ceil(nowMillis + 1);
            arguments.put("from", Long.toString(Math.max(0, end - minutes * Resolution.MINUTE.millis())));
            arguments.put("to", Long.toString(end));
        });
    }

    /** Removes an argument that is the tool's own, and returns a query of only that. */
    private QueryParameters take(String name) {
        String value = arguments.remove(name);
        return new QueryParameters(value == null ? "" : QueryParameters.uriOf("", Map.of(name, value)));
    }

    int takeCount(Param param) {
        return take(param.name()).takeCount(param);
    }

    Optional<String> takeChoice(Param param) {
        return take(param.name()).takeChoice(param);
    }

    Optional<String> takeText(Param param) {
        return take(param.name()).take(param);
    }

    /** Asks a route with the arguments that are left. */
    ObjectNode get(String path) {
        return get(path, arguments);
    }

    ObjectNode get(String path, Map<String, String> parameters) {
        return api.get(request, path, parameters);
    }

    /** The API has empty reports for a service that never reported, and a model would take a wrong name for a quiet service. */
    void refuseUnknownService() {
        String domain = arguments.getOrDefault(McpTool.DOMAIN.name(), "");
        String environment = arguments.getOrDefault(McpTool.ENVIRONMENT.name(), "");
        if (domain.isEmpty() && environment.isEmpty()) {
            return;
        }
        JsonNode known = get("/api/v1/domains", Map.of());
        // A service's past before it named its environment is not listed.
        boolean anywhere = environment.isEmpty() || environment.equals(ServiceKey.NONE);
        List<ServiceKey> there = known.path("domains")
                .valueStream()
                .map(one -> new ServiceKey(
                        one.path("name").asText(),
                        one.path("environment").asText(),
                        one.path("namespace").asText()))
                .filter(key -> anywhere || key.environment().equals(environment))
                .toList();
        if (there.isEmpty() && !anywhere) {
            throw new ProblemException(
                    404,
                    "There is no environment \"" + environment + "\". There are: " + known.path("environments") + ".");
        }
        if (!domain.isEmpty() && there.stream().noneMatch(key -> key.isCalled(domain))) {
            List<String> names = there.stream().map(ServiceKey::name).distinct().toList();
            throw new ProblemException(
                    404,
                    "No service \"" + domain + "\" has reported" + (anywhere ? "" : " in " + environment)
                            + ". There are: "
                            + names.stream().limit(MAX_SUGGESTED).collect(Collectors.joining(", "))
                            + (names.size() > MAX_SUGGESTED ? ", and more that the tool services finds." : "."));
        }
    }

    /** A link to a page, for the service, the environment and the range of an answer, with more parameters. */
    String link(String page, JsonNode answer, Map<String, String> more) {
        Map<String, String> parameters = new LinkedHashMap<>();
        String domain = arguments.get(McpTool.DOMAIN.name());
        if (domain != null) {
            String name = ServiceKey.parse(domain).name();
            parameters.put(
                    "service",
                    ServiceKey.isExact(domain) && answer.has("namespace")
                            ? answer.path("namespace").asText() + "/" + name
                            : name);
        }
        if (answer.has("environment") || answer.has("others")) {
            parameters.put("environment", answer.path("environment").asText(ServiceKey.NONE));
        }
        if (answer.has("from")) {
            parameters.put("from", answer.path("from").asText());
            parameters.put("to", answer.path("to").asText());
        }
        parameters.putAll(more);
        return link(page, parameters);
    }

    /** The arguments whose whole names match the pattern. */
    Map<String, String> argumentsLike(String names) {
        Map<String, String> some = new LinkedHashMap<>(arguments);
        some.keySet().removeIf(name -> !name.matches(names));
        return some;
    }

    String link(String page, Map<String, String> parameters) {
        return QueryParameters.uriOf(consoleUrl + "#/" + page, parameters);
    }
}
