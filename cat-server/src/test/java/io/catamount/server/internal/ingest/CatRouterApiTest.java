package io.catamount.server.internal.ingest;

import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static io.catamount.testkit.Call.transaction;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.catamount.server.TestServer;
import io.catamount.testkit.Api;
import io.catamount.testkit.Capture;
import io.catamount.testkit.Sender;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

class CatRouterApiTest {
    @TempDir
    Path data;

    @Test
    void everyRealClientCanReadTheReplyToItsOwnRequest() throws Exception {
        List<String> requests = new ArrayList<>();
        List<Capture> captures = Capture.all();
        assumeFalse(captures.isEmpty(), "the captures are absent");
        for (Capture capture : captures) {
            requests.addAll(capture.routerRequests());
        }
        assertThat(requests).isNotEmpty();
        try (TestServer server = new TestServer(data, NOW)) {
            for (String request : requests) {
                Map<String, String> values = ask(server, request);
                assertThat(values).as(request).containsEntry("routers", "127.0.0.1:" + server.port() + ";");
                if (request.contains("op=")) {
                    assertThat(values)
                            .as(request)
                            .containsEntry("sample", "1.0")
                            .containsEntry("block", "false")
                            .containsKeys("startTransactionTypes", "matchTransactionTypes", "multiInstances");
                }
            }
        }
    }

    @Test
    void aDomainCanHaveItsOwnSamplingRate() throws Exception {
        try (TestServer server = new TestServer(data, NOW, "--sample=0.5", "--domain-sample=shop=0.0001,商店=0.25")) {
            for (String form : List.of("op=json", "op=xml", "op=json&token=null")) {
                assertThat(Double.valueOf(
                                ask(server, get(form + "&domain=shop")).get("sample")))
                        .isEqualTo(0.0001);
                assertThat(ask(server, get(form + "&domain=shop")).get("sample"))
                        .doesNotContain("E");
                assertThat(ask(server, get(form + "&domain=shop2"))).containsEntry("sample", "0.5");
                assertThat(ask(server, get(form + "&domain=100%"))).containsEntry("sample", "0.5");
                assertThat(ask(server, get(form + "&domain=" + Api.escape("商店"))))
                        .containsEntry("sample", "0.25");
                String unescaped = new String("商店".getBytes(UTF_8), ISO_8859_1);
                assertThat(ask(server, get(form + "&domain=" + unescaped))).containsEntry("sample", "0.25");
            }
        }
    }

    @Test
    void advertisesAHostNameAndAMappedPort() throws Exception {
        try (TestServer server = new TestServer(data, NOW, "--advertise=localhost:32280")) {
            assertThat(ask(server, get("op=json&domain=shop"))).containsEntry("routers", "localhost:32280;");
            // The C client and those built on it read only dotted addresses.
            String python =
                    "Get http://127.0.0.1:8080/cat/s/router?op=json&domain=shop HTTP/1.0\r\nHost 127.0.0.1\r\n\r\n";
            assertThat(ask(server, python)).containsEntry("routers", "127.0.0.1:32280;");

            server.deliver(new Sender("shop"), transaction("URL", "/", NOW, 1));
            assertThat(server.api().call("/healthz").status()).isEqualTo(200);
            assertThat(server.count("shop", TEN)).isEqualTo(1);
        }
    }

    private static String get(String query) {
        return "GET /cat/s/router?" + query + " HTTP/1.1\r\nHost: 127.0.0.1:8080\r\nConnection: keep-alive\r\n\r\n";
    }

    /** Reads the reply as the client that sends such a request does. */
    private static Map<String, String> ask(TestServer server, String request) throws Exception {
        String reply = server.exchange(request);
        assertThat(reply)
                .as(request)
                .matches("(?s)HTTP/1\\.[01] 200 .*")
                .hasSizeLessThan(2_047)
                .doesNotContainIgnoringCase("chunked");
        String body = reply.substring(reply.indexOf("\r\n\r\n") + 4);
        assertThat(reply).containsIgnoringCase("Content-Length: " + body.length() + "\r\n");

        Map<String, String> values = new HashMap<>();
        if (request.contains("token=")) {
            assertThat(body).startsWith("{").endsWith("}");
            Pattern.compile("(\\w+)=([^,}]*)")
                    .matcher(body)
                    .results()
                    .forEach(pair -> values.put(pair.group(1), pair.group(2)));
        } else if (request.contains("op=json")) {
            new ObjectMapper()
                    .readTree(body)
                    .path("kvs")
                    .forEachEntry((key, value) -> values.put(key, value.textValue()));
        } else if (request.contains("op=xml")) {
            Element root = DocumentBuilderFactory.newInstance()
                    .newDocumentBuilder()
                    .parse(new InputSource(new StringReader(body)))
                    .getDocumentElement();
            assertThat(root.getTagName()).isEqualTo("property-config");
            NodeList properties = root.getElementsByTagName("property");
            for (int i = 0; i < properties.getLength(); i++) {
                Element property = (Element) properties.item(i);
                values.put(property.getAttribute("id"), property.getAttribute("value"));
            }
        } else {
            values.put("routers", body);
        }
        return values;
    }
}
