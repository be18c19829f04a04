package io.catamount.server.internal.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.server.TestServer;
import io.catamount.server.Visitor;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class McpTransportTest {
    private static final String PING = "{'jsonrpc':'2.0','id':7,'method':'ping'}";

    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path data) {
        server = new TestServer(data, TestServer.NOW, "--public-url=https://Cat.example:443/monitor");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void aRequestNeedsATokenAndNoSession() {
        Visitor.Answer answer = post(Visitor.root(server), PING).expect(200);

        assertThat(answer.body()).isEqualTo("{\"jsonrpc\":\"2.0\",\"id\":7,\"result\":{}}");
        assertThat(answer.header("Content-Type") + answer.header("Mcp-Session-Id"))
                .isEqualTo("application/json");
        assertThat(post(new Visitor(server), PING).expect(401).header("WWW-Authenticate"))
                .isEqualTo("Bearer");
    }

    @ParameterizedTest
    @CsvSource({
        "https://cat.example, 200",
        "http://cat.example, 403",
        "https://cat.example.other.example, 403",
        "null, 403"
    })
    void onlyTheConsolesOriginMayCall(String origin, int status) {
        post(Visitor.root(server).header("Origin", origin), PING).expect(status);
    }

    @Test
    void thereIsNoStreamToOpenAndNoSessionToEnd() {
        assertThat(Visitor.root(server).get("/mcp").status()).isEqualTo(405);
        assertThat(Visitor.root(server).delete("/mcp").status()).isEqualTo(405);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'jsonrpc':'2.0','method':'notifications/initialized'}                          | 202 | 0
            {'jsonrpc':'2.0','id':1,'result':{}}                                            | 202 | 0
            {'jsonrpc':'2.0','id':1                                                         | 400 | -32700
            ``                                                                              | 400 | -32600
            [{'jsonrpc':'2.0','id':1,'method':'ping'}]                                      | 400 | -32600
            {'jsonrpc':'2.0','id':null,'method':'ping'}                                     | 400 | -32600
            {'id':1,'method':'ping'}                                                        | 400 | -32600
            {'jsonrpc':'2.0','id':'a','method':'resources/list'}                            | 200 | -32601
            {'jsonrpc':'2.0','id':1,'method':'tools/call'}                                  | 200 | -32602
            {'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'name':'drop'}}         | 200 | -32602
            {'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'name':'trace','arguments':5}} | 200 | -32602
            {'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'name':'services'}}     | 200 | 0
            """)
    void eachKindOfMessageGetsItsStatusAndCode(String message, int status, int code) {
        Visitor.Answer answer = post(Visitor.root(server), message).expect(status);

        assertThat(answer.json().at("/error/code").asInt()).as(answer.body()).isEqualTo(code);
        assertThat(answer.body().isEmpty()).isEqualTo(status == 202);
    }

    @Test
    void theVersionIsNegotiatedAndThenChecked() {
        assertThat(initialize("2025-06-18").path("protocolVersion").asText()).isEqualTo("2025-06-18");
        String offered = initialize("2099-01-01").path("protocolVersion").asText();

        post(Visitor.root(server).header("MCP-Protocol-Version", offered), PING).expect(200);
        assertThat(post(Visitor.root(server).header("MCP-Protocol-Version", "2099-01-01"), PING)
                        .expect(400)
                        .body())
                .contains(offered);
    }

    private static JsonNode initialize(String version) {
        return post(
                        Visitor.root(server),
                        "{'jsonrpc':'2.0','id':1,'method':'initialize','params':{'protocolVersion':'" + version
                                + "','capabilities':{},'clientInfo':{'name':'a','version':'1'}}}")
                .json()
                .path("result");
    }

    private static Visitor.Answer post(Visitor visitor, String message) {
        return visitor.send("POST", "/mcp", message.replace('\'', '"'));
    }
}
