package io.catamount.catctl.catimport;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.consumer.internal.history.ImportedHour;
import io.catamount.server.internal.catimport.ImportedReport;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatDocumentTest {
    private static final String HEAD =
            "<event-report domain='a' startTime='2026-03-10 10:00:00' endTime='2026-03-10 10:59:59'>";

    private static CatDocument read(byte[] bytes) {
        try {
            return new CatDocument(ImportedReport.EVENT, new XmlCursor(new ByteArrayInputStream(bytes))).readFigures();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static CatDocument read(String content) {
        return read((HEAD + content + "</event-report>").getBytes(UTF_8));
    }

    private static String calls(String element, String id, long count, String content) {
        return "<%s id='%s' totalCount='%d'>%s</%1$s>".formatted(element, id, count, content);
    }

    @Test
    void anEntityIsNeverReadAndEveryLimitIsNamed(@TempDir Path folder) throws IOException {
        Path other = Files.writeString(folder.resolve("other.txt"), "text");
        String entity =
                "<!DOCTYPE a [<!ENTITY e SYSTEM '" + other.toUri() + "'>]>" + HEAD + "<ip>&e;</ip></event-report>";
        assertThatThrownBy(() -> read(entity.getBytes(UTF_8))).hasMessageContaining("DOCTYPE");
        assertThatThrownBy(() -> read("<a>".repeat(40))).hasMessageContaining("over 32 deep");
        assertThatThrownBy(() -> read("<a b='" + "c".repeat(2 << 20) + "'/>"))
                .hasMessageContaining("a tag of over 1 MB");
        assertThatThrownBy(() -> read("<machine ip='h'><type id='a' totalCount='-1'/></machine>"))
                .hasMessage("<type> at line 1: totalCount is not a count");
        assertThatThrownBy(() -> read("</event-report><event-report>")).hasMessageContaining("not well-formed");
    }

    @Test
    void anyEncodingAndAControlCharacterAreRead() {
        String content = HEAD + "<ip>商店\1</ip></event-report>";
        assertThat(Stream.of(
                        content.getBytes(UTF_16),
                        ("<?xml version='1.0' encoding='GBK'?>" + content).getBytes(Charset.forName("GBK"))))
                .allSatisfy(bytes -> assertThat(read(bytes).hosts).containsExactly("商店\uFFFD"));
    }

    @Test
    void theGraphsOfAWholeTypeDoNotDoubleItsNames() {
        String names = calls("name", "a", 4, "<range value='1' count='2'/>")
                + calls("name", "b", 6, "")
                + calls("name", "All", 5, "");
        Map<CatKey, CatFigures> figures =
                read("<machine ip='All'>" + calls("type", "T", 5, names) + "</machine>").figures;
        assertThat(figures.values()).extracting(CatFigures::count).containsExactly(5L, 2L, 3L);
        assertThat(requireNonNull(figures.get(new CatKey("T", "a", null))).minutes())
                .containsOnlyKeys(1);
    }

    /** Each document gives one host or all, with or without names. */
    @Test
    void anyOverlappingDocumentsHoldEachCallOnce() {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            long[][] counts = Stream.generate(() -> random.longs(3, 0, 5).toArray())
                    .limit(3)
                    .toArray(long[][]::new);
            long[] ofAll = IntStream.range(0, 3)
                    .mapToLong(name ->
                            Stream.of(counts).mapToLong(host -> host[name]).sum())
                    .toArray();
            boolean allNames = random.nextBoolean();
            CatHour hour = new CatHour(ImportedReport.EVENT, "a", 0);
            hour.add(document("All", ofAll, allNames));
            for (int more = random.nextInt(5); more > 0; more--) {
                int host = random.nextInt(3);
                hour.add(document("h" + host, counts[host], random.nextBoolean()));
            }
            TypeBreakdown type = new TypeBreakdown("T", hour.byType().getOrDefault("T", Map.of()));
            assertThat(type.count()).isEqualTo(Arrays.stream(ofAll).sum());
            type.sumsBy(key -> key).forEach((key, calls) -> {
                if (!ImportedHour.UNKNOWN.equals(key.name()) && !ImportedHour.UNKNOWN.equals(key.host())) {
                    assertThat(calls.count()).isEqualTo(counts[numberOf(key.host())][numberOf(key.name())]);
                }
            });
            if (allNames) {
                type.sumsBy(key -> key.withHost(null))
                        .forEach((key, calls) -> assertThat(calls.count()).isEqualTo(ofAll[numberOf(key.name())]));
            }
        }
    }

    private static int numberOf(@Nullable String key) {
        return Integer.parseInt(requireNonNull(key).substring(1));
    }

    private static CatDocument document(String ip, long[] counts, boolean withNames) {
        String names = IntStream.range(0, withNames ? counts.length : 0)
                .mapToObj(name -> calls("name", "n" + name, counts[name], ""))
                .collect(Collectors.joining());
        return read("<ip>h0</ip><ip>h1</ip><ip>h2</ip><machine ip='" + ip + "'>"
                + calls("type", "T", Arrays.stream(counts).sum(), names) + "</machine>");
    }

    @Test
    void anHourThatIsTooLargeLosesItsHostsAndKeepsItsTotals() {
        CatHour hour = new CatHour(ImportedReport.EVENT, "a", 0);
        IntStream.range(0, 50).forEach(host -> hour.add(document("h" + host, new long[] {1, 2}, true)));
        HourBody body = new HourBody(hour, Map.of(), false, 1_000);
        assertThat(body.count()).isEqualTo(150);
        assertThat(body.isShortened()).isTrue();
        assertThat(body.lacking).containsExactly("hosts");
        assertThatThrownBy(() -> new HourBody(hour, Map.of(), false, 10)).hasMessageContaining("over 8 MB");
    }

    @Test
    void theFuzzersSeedsAndFindingsAreReadOrRefused() throws IOException {
        List<byte[]> inputs = new ArrayList<>(CatXmlFuzzTarget.seeds());
        for (File finding : requireNonNullElse(new File("src/test/fuzz/CAT_XML").listFiles(), new File[0])) {
            inputs.add(Files.readAllBytes(finding.toPath()));
        }
        assertThat(inputs).isNotEmpty().allSatisfy(CatXmlFuzzTarget::fuzzerTestOneInput);
    }
}
