package io.catamount.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.TextContent;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** The client of MCP's own SDK, connected to a server on loopback. A module that uses this must have the SDK among its dependencies. */
public final class Assistant implements AutoCloseable {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    public final McpSyncClient client;

    public Assistant(int port, String token) {
        client = McpClient.sync(HttpClientStreamableHttpTransport.builder("http://127.0.0.1:" + port)
                        .jsonMapper(new JacksonMcpJsonMapper(MAPPER))
                        .requestBuilder(HttpRequest.newBuilder().header("Authorization", "Bearer " + token))
                        .build())
                .jsonSchemaValidator((schema, content) -> {
                    throw new AssertionError("no tool has an output schema");
                })
                .requestTimeout(Duration.ofSeconds(60))
                .build();
        client.initialize();
    }

    /** The arguments are names and values in turn. */
    public CallToolResult call(String tool, Object... arguments) {
        Map<String, Object> named = new LinkedHashMap<>();
        for (int i = 0; i < arguments.length; i += 2) {
            named.put((String) arguments[i], arguments[i + 1]);
        }
        return client.callTool(CallToolRequest.builder(tool).arguments(named).build());
    }

    /** The answer of a call that must work. */
    public JsonNode ask(String tool, Object... arguments) {
        CallToolResult result = call(tool, arguments);
        if (result.isError()) {
            throw new AssertionError(tool + " failed: " + textOf(result));
        }
        return MAPPER.valueToTree(result.structuredContent());
    }

    /** The error of a call that must fail. */
    public String refusal(String tool, Object... arguments) {
        CallToolResult result = call(tool, arguments);
        if (!result.isError()) {
            throw new AssertionError(tool + " answered " + textOf(result));
        }
        return textOf(result);
    }

    public static String textOf(CallToolResult result) {
        return ((TextContent) result.content().get(0)).text();
    }

    @Override
    public void close() {
        client.close();
    }
}
