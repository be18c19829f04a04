package io.catamount.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Bytes recorded from a real CAT client, with the totals that its application really had. */
public record Capture(Path file) {
    /** Empty when the folder is absent. The property {@code catamount.shared} names its parent. */
    public static List<Capture> all() throws IOException {
        Path folder = Path.of(System.getProperty("catamount.shared", "../shared"), "captures");
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".bin"))
                    .sorted()
                    .map(Capture::new)
                    .toList();
        }
    }

    public static Capture named(String name) throws IOException {
        return all().stream()
                .filter(capture -> capture.toString().equals(name + ".bin"))
                .findFirst()
                .orElseThrow();
    }

    public byte[] bytes() throws IOException {
        return Files.readAllBytes(file);
    }

    public JsonNode expected() throws IOException {
        return new ObjectMapper().readTree(sibling(".expected.json").toFile());
    }

    /** The client's requests to the router, byte for byte. */
    public List<String> routerRequests() throws IOException {
        return Pattern.compile(">>> request\n(.*?)<<< reply", Pattern.DOTALL)
                .matcher(Files.readString(sibling(".http.txt"), ISO_8859_1))
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    /** What a server should report, by domain, {@code transactions} or {@code events}, type and name. */
    public Map<List<String>, JsonNode> totalsOnTheWire() throws IOException {
        JsonNode expected = expected();
        Map<List<String>, JsonNode> totals = new HashMap<>();
        flatten(expected.path("app"), List.of(), totals);
        flatten(expected.path("clientGenerated"), List.of(), totals);
        for (JsonNode deviation : expected.path("clientDeviations")) {
            for (JsonNode row : deviation.path("rows")) {
                totals.put(row.path("path").valueStream().map(JsonNode::asText).toList(), row.path("wire"));
            }
        }
        totals.entrySet()
                .removeIf(row -> row.getKey().size() != 4 || row.getValue().isNull());
        return totals;
    }

    private static void flatten(JsonNode node, List<String> path, Map<List<String>, JsonNode> rows) {
        if (path.size() == 4) {
            rows.put(path, node);
        } else if (path.size() != 2 || Set.of("transactions", "events").contains(path.get(1))) {
            node.forEachEntry((key, child) ->
                    flatten(child, Stream.concat(path.stream(), Stream.of(key)).toList(), rows));
        }
    }

    private Path sibling(String suffix) {
        return Path.of(file.toString().replaceFirst("\\.bin$", suffix));
    }

    @Override
    public String toString() {
        return file.getFileName().toString();
    }
}
