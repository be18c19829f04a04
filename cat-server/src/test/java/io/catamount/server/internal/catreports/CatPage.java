package io.catamount.server.internal.catreports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.catamount.server.TestServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.Document;
import org.w3c.dom.NodeList;

/** An answer to one of CAT's URLs, read as a script would read it. */
record CatPage(int status, HttpHeaders headers, String body) {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    static CatPage get(TestServer server, String path) throws Exception {
        HttpResponse<InputStream> response = CLIENT.send(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.httpPort() + path))
                        .header("Authorization", "Bearer " + TestServer.TOKEN)
                        .build(),
                HttpResponse.BodyHandlers.ofInputStream());
        boolean zipped = response.headers().allValues("Content-Encoding").contains("gzip");
        try (InputStream body = zipped ? new GZIPInputStream(response.body()) : response.body()) {
            return new CatPage(response.statusCode(), response.headers(), new String(body.readAllBytes(), UTF_8));
        }
    }

    static Document parse(String xml) throws Exception {
        return DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(xml.getBytes(UTF_8)));
    }

    String header(String name) {
        return headers.firstValue(name).orElse("");
    }

    JsonNode json() throws IOException {
        return new ObjectMapper().readTree(body);
    }

    /** The text of every node that the path finds. */
    List<String> all(String xpath) throws Exception {
        assertThat(status).as(body).isEqualTo(200);
        NodeList nodes = (NodeList)
                XPathFactory.newDefaultInstance().newXPath().evaluate(xpath, parse(body), XPathConstants.NODESET);
        return IntStream.range(0, nodes.getLength())
                .mapToObj(i -> nodes.item(i).getTextContent())
                .toList();
    }

    /** These attributes of each element that the path finds, with spaces between. */
    List<String> figures(String xpath, String... attributes) throws Exception {
        List<List<String>> columns = new ArrayList<>();
        for (String attribute : attributes) {
            columns.add(all(xpath + "/@" + attribute));
        }
        return IntStream.range(0, columns.get(0).size())
                .mapToObj(row -> columns.stream().map(column -> column.get(row)).collect(Collectors.joining(" ")))
                .toList();
    }
}
