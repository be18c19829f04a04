package io.catamount.catctl.catimport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.server.internal.catimport.ImportedReport;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads any of CAT's documents as far as a request. It may refuse its input; whatever else it throws is a fault. */
public final class CatXmlFuzzTarget {
    private static final ImportOptions OPTIONS = new ImportOptions(
            List.of(),
            Optional.empty(),
            List.of("shop"),
            Optional.empty(),
            Optional.empty(),
            Optional.of(ZoneOffset.UTC),
            Map.of(),
            true);

    private static final String REPORT = """
            <transaction><report domain='a' startTime='2026-03-10 10:00:00' endTime='2026-03-10 10:59:59'><ip>h</ip><ip>i</ip>
            <machine ip='h'><type id='URL' totalCount='3' sum='9' min='1' max='5'><successMessageUrl>a-0-491625-1</successMessageUrl>
            <name id='/a' totalCount='2' failCount='1' line50Value='1'><range value='1' count='2' sum='4'/></name><range2 value='1' count='3'/></type>
            <entity type='long-sql' status='b'><duration value='100' count='1'><message>m</message></duration><thread><segment id='1' count='1'/></thread></entity>
            </machine></report></transaction>""";

    private CatXmlFuzzTarget() {}

    static List<byte[]> seeds() throws IOException {
        List<byte[]> seeds = new ArrayList<>();
        seeds.add(REPORT.getBytes(UTF_8));
        seeds.add(REPORT.replace("transaction", "problem").getBytes(UTF_8));
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/cat-config"))) {
            for (Path file : files.sorted().toList()) {
                seeds.add(Files.readAllBytes(file));
            }
        }
        return seeds;
    }

    /** Writes the seeds to the folder that is given. */
    public static void main(String[] arguments) throws IOException {
        Path folder = Files.createDirectories(Path.of(arguments[0]));
        for (byte[] seed : seeds()) {
            Files.write(folder.resolve("seed" + Arrays.hashCode(seed)), seed);
        }
    }

    /** Jazzer's way in. */
    public static void fuzzerTestOneInput(byte[] input) {
        try {
            XmlCursor xml = new XmlCursor(new ByteArrayInputStream(input));
            Optional<ImportedReport> kind = CatDocument.kindOf(xml.name());
            if (kind.isPresent()) {
                CatHour hour = new CatHour(kind.get(), "a", 0);
                hour.add(new CatDocument(kind.get(), xml).readFigures());
                assertThat(new HourBody(hour, Map.of(), true).count()).isNotNegative();
            } else if (CatConfiguration.ROOTS.contains(xml.name())) {
                EmptyServer server = new EmptyServer();
                new CatConfiguration(server, OPTIONS)
                        .carryOver(Map.of(Path.of("event.xml"), ConfigElement.read(xml)), server);
            }
        } catch (ImportException | IOException refused) {
            assertThat(refused.toString()).isNotBlank();
        }
    }

    /** A real server would allow some twenty inputs a second. */
    private static final class EmptyServer implements ImportTarget, ImportOutput {
        @Override
        public JsonNode get(String path, Map<String, String> parameters) {
            ObjectNode answer = JsonNodeFactory.instance.objectNode();
            answer.putObject("value").put("paths", true).put("sql", true);
            return answer;
        }

        @Override
        public void put(String path, Map<String, ?> fields) {
            throw new AssertionError("a dry run changes nothing");
        }

        @Override
        public void create(String collection, String name, Map<String, ?> fields) {
            throw new AssertionError("a dry run changes nothing");
        }

        @Override
        public JsonNode delete(String path, Map<String, String> parameters) {
            throw new AssertionError("a dry run changes nothing");
        }

        @Override
        public JsonNode post(String path, Map<String, ?> fields) {
            throw new AssertionError("a dry run changes nothing");
        }

        @Override
        public void line(String text) {}

        @Override
        public void progress(String text) {}
    }
}
