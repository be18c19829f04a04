package io.catamount.server.internal.mcp;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.Response;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.server.McpStatelessServerHandler;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.ErrorCodes;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpStatelessServerTransport;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** MCP's streamable HTTP with no session and no stream: a POST brings one message, and gets one JSON answer. Safe for any thread. */
final class McpTransport implements McpStatelessServerTransport {
    /** The key of the {@link ApiRequest} in a call's context. */
    static final String REQUEST = "request";

    private static final int MAX_DEPTH = 32;
    private static final String VERSION_HEADER = "MCP-Protocol-Version";
    private static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    final McpJsonMapper json = new JacksonMcpJsonMapper(MAPPER);
    private final String ownOrigin;
    private volatile @Nullable McpStatelessServerHandler handler;

    McpTransport(String consoleUrl) {
        ownOrigin = originOf(consoleUrl);
    }

    /** As a browser writes it. */
    static String originOf(String url) {
        return url.toLowerCase(Locale.ROOT)
                .replaceFirst("^(https?://[^/]*).*", "$1")
                .replaceFirst("^(http://.*):80$|^(https://.*):443$", "$1$2");
    }

    @Override
    public void setMcpHandler(McpStatelessServerHandler given) {
        handler = given;
    }

    @Override
    public Mono<Void> closeGracefully() {
        return Mono.empty();
    }

    Response answer(ApiRequest request, byte[] body) {
        // Not compared with the Host header, which a page that has rebound its own name controls too.
        String origin = request.request().getHeader("Origin");
        if (origin != null && !origin.equalsIgnoreCase(ownOrigin)) {
            throw new ProblemException(
                    403, "origin", "Only the console's own pages may call this from a browser. See public-url.");
        }
        JsonNode message;
        try {
            message = MAPPER.readTree(body);
        } catch (IOException e) {
            return error(
                            null,
                            ErrorCodes.PARSE_ERROR,
                            "The body is not valid JSON, or is over " + MAX_DEPTH + " levels deep.")
                    .withStatus(400);
        }
        JsonNode id = message.path("id");
        boolean hasId = id.isTextual() || (id.isIntegralNumber() && id.canConvertToLong());
        boolean isReply = hasId && !message.has("method") && (message.has("result") || message.has("error"));
        boolean isCall = message.path("method").isTextual()
                && !message.path("method").asText().isBlank()
                && (hasId || id.isMissingNode());
        if (!message.path("jsonrpc").asText().equals(McpSchema.JSONRPC_VERSION) || !(isCall || isReply)) {
            return error(
                            null,
                            ErrorCodes.INVALID_REQUEST,
                            "The body must be one JSON-RPC 2.0 message, and not a batch.")
                    .withStatus(400);
        }
        // The first request negotiates the version, so whatever it proposes is no error.
        String version = request.request().getHeader(VERSION_HEADER);
        if (version != null
                && !protocolVersions().contains(version)
                && !message.path("method").asText().equals(McpSchema.METHOD_INITIALIZE)) {
            return error(
                            hasId ? id : null,
                            ErrorCodes.INVALID_REQUEST,
                            VERSION_HEADER + " must be one of " + String.join(", ", protocolVersions()) + ".")
                    .withStatus(400);
        }
        // With no session, neither a notification nor a reply has anything to change.
        return isCall && hasId
                ? call(request, message)
                : response -> {
                    response.setStatusCode(202);
                    return new byte[0];
                };
    }

    private Response call(ApiRequest request, JsonNode message) {
        JsonNode id = message.path("id");
        JsonNode params = message.path("params");
        String method = message.path("method").asText();
        if (!fits(method, params)) {
            return error(id, ErrorCodes.INVALID_PARAMS, "These are not the params of " + method + ".");
        }
        JSONRPCRequest call = new JSONRPCRequest(
                McpSchema.JSONRPC_VERSION,
                method,
                MAPPER.convertValue(id, Object.class),
                params.isObject() ? MAPPER.convertValue(params, Object.class) : null);
        JsonNode answer = MAPPER.valueToTree(requireNonNull(handler)
                .handleRequest(McpTransportContext.create(Map.of(REQUEST, request)), call)
                .block());
        return Response.json(answer);
    }

    /** The SDK would call params of the wrong shape an internal error. */
    private static boolean fits(String method, JsonNode params) {
        try {
            return switch (method) {
                case McpSchema.METHOD_TOOLS_CALL ->
                    params.path("name").isTextual()
                            && MAPPER.convertValue(params, McpSchema.CallToolRequest.class) != null;
                case McpSchema.METHOD_INITIALIZE ->
                    params.isObject() && MAPPER.convertValue(params, McpSchema.InitializeRequest.class) != null;
                default -> true;
            };
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private static Response error(@Nullable JsonNode id, int code, String message) {
        ObjectNode answer = MAPPER.createObjectNode().put("jsonrpc", McpSchema.JSONRPC_VERSION);
        if (id != null) {
            answer.set("id", id);
        }
        answer.putObject("error").put("code", code).put("message", message);
        return Response.json(answer);
    }
}
