package io.catamount.testkit.receivers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a stand-in was sent. The headers' names are in lower case. */
public record Request(long timeMillis, URI uri, Map<String, String> headers, String body) {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    /** A missing node if the body is not JSON. */
    public JsonNode json() {
        try {
            return MAPPER.readTree(body);
        } catch (JsonProcessingException e) {
            return MissingNode.getInstance();
        }
    }

    /** What a chat would show; for any other receiver, the body. */
    public String text() {
        return Stream.of("/text/content", "/content/text", "/text")
                .map(json()::at)
                .filter(JsonNode::isTextual)
                .map(JsonNode::asText)
                .findFirst()
                .orElse(body);
    }

    String header(String name) {
        return headers.getOrDefault(name, "");
    }

    String parameter(String name) {
        return Pattern.compile("&")
                .splitAsStream(String.valueOf(uri.getRawQuery()))
                .filter(pair -> pair.startsWith(name + "="))
                .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
                .findFirst()
                .orElse("");
    }
}
