package io.catamount.catctl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Api;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import io.catamount.testkit.Wire;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportHistoryTest {
    private static final Path SAMPLES = Path.of(System.getProperty("catamount.shared", "../shared"), "cat-reports");
    private static final Instant HOUR = Instant.parse("2026-12-25T19:00:00Z");
    private static final Instant NOW = Instant.parse("2026-12-25T21:30:00Z");
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern("yyyyMMddHH", Locale.ROOT);
    private static final Map<String, String> FIELD_OF_ATTRIBUTE = Map.ofEntries(
            Map.entry("totalCount", "count"),
            Map.entry("failCount", "failures"),
            Map.entry("sum", "sumMs"),
            Map.entry("min", "minMs"),
            Map.entry("max", "maxMs"),
            Map.entry("line50Value", "p50Ms"),
            Map.entry("line90Value", "p90Ms"),
            Map.entry("line95Value", "p95Ms"),
            Map.entry("line99Value", "p99Ms"),
            Map.entry("line999Value", "p999Ms"),
            Map.entry("line9999Value", "p9999Ms"));

    @TempDir
    Path folder;

    private static String sample(String name) {
        try {
            return Files.readString(SAMPLES.resolve(name + ".xml"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The report has just the sample's types or names, each with every figure that the sample gives it. */
    private static void assertSameRows(String sample, String dimension, JsonNode report) {
        List<MatchResult> elements = Pattern.compile("<" + dimension + " id=\"([^\"]+)\"([^>]*)>")
                .matcher(sample(sample))
                .results()
                .toList();
        assertThat(report.path("rows")).isNotEmpty().hasSameSizeAs(elements);
        for (MatchResult element : elements) {
            JsonNode row = report.path("rows")
                    .valueStream()
                    .filter(one -> one.path(dimension).asText().equals(element.group(1)))
                    .findFirst()
                    .orElseThrow();
            Pattern.compile("(\\w+)=\"([^\"]+)\"")
                    .matcher(element.group(2))
                    .results()
                    .filter(attribute -> FIELD_OF_ATTRIBUTE.containsKey(attribute.group(1)))
                    .forEach(attribute -> assertThat(row.path(FIELD_OF_ATTRIBUTE.get(attribute.group(1)))
                                    .asDouble())
                            .as("%s of %s", attribute.group(1), element.group(1))
                            .isEqualTo(Double.parseDouble(attribute.group(2))));
        }
        assertThat(Api.reasons(report)).containsExactly("imported");
    }

    private static void assertHasTheSamples(ImportRig rig) {
        assertSameRows("transaction-types", "type", rig.hour("transaction", "app00", HOUR));
        assertSameRows("transaction-names", "name", rig.hour("transaction", "app00", HOUR, "type", "Service"));
        assertSameRows("transaction-graphs", "name", rig.hour("transaction", "app00", HOUR, "type", "Cache.redis"));
        assertSameRows("event-types", "type", rig.hour("event", "app00", HOUR));
        assertSameRows("event-names", "name", rig.hour("event", "app00", HOUR, "type", "URL"));
        assertThat(ImportRig.countsBy("kind", rig.hour("problem", "app00", HOUR)))
                .containsOnly(entry("failure", 8L), entry("error", 3L), entry("long-service", 1L));
        assertThat(ImportRig.countsBy("host", rig.hour("transaction", "app00", HOUR, "by", "host")))
                .containsOnly(entry("10.0.0.1", 1_200L));
        assertThat(rig.hour("transaction", "app00", HOUR, "type", "Cache.redis", "step", "minute")
                        .at("/series/1/count")
                        .asLong())
                .isEqualTo(400);
    }

    @Test
    void theRealExportsImportWithTheirOwnTotalsAndOnlyOnce() {
        assumeTrue(Files.isDirectory(SAMPLES), "the samples are absent");
        try (ImportRig rig = new ImportRig(folder, NOW)) {
            assertThat(rig.succeed(SAMPLES, "--dry-run"))
                    .contains("would be imported", "cross.xml: <cross> is none of", "README.md: only XML is read");
            ImportRig.Outcome wrongZone = rig.run(SAMPLES, "--zone=Asia/Shanghai");
            assertThat(wrongZone.status()).isOne();
            assertThat(wrongZone.out()).contains("its message ids are of the hour from " + HOUR);
            assertThat(rig.api.get("/api/v1/domains").path("domains")).isEmpty();

            assertThat(rig.succeed(SAMPLES))
                    .contains(
                            "app00: the hour from " + HOUR + ": imported",
                            "app00: that is 1200 transactions, 1203 events, 12 problems",
                            "without the names of some transactions");
            assertHasTheSamples(rig);
            assertThat(rig.succeed(SAMPLES)).contains("imported before").doesNotContain("that is");
            assertHasTheSamples(rig);
        }
    }

    @Test
    void aRunningCatIsReadUpToItsCurrentHourAndResumedAfterAFailure() throws IOException {
        assumeTrue(Files.isDirectory(SAMPLES), "the samples are absent");
        AtomicBoolean eventsFail = new AtomicBoolean(true);
        try (ImportRig rig = new ImportRig(folder, NOW);
                MockCat cat = new MockCat(
                        request -> eventsFail.get() && "e".equals(request.get("page")) ? "" : samplePage(request))) {
            ImportRig.Outcome first = rig.run("--cat", cat.url(), "--from=2026-12-25T18:00Z");
            assertThat(first.status()).isOne();
            assertThat(first.out())
                    .contains("Failed: the event report of app00", "answered 500", "T20:00:00Z is not over");

            eventsFail.set(false);
            cat.requests.clear();
            rig.succeed("--cat", cat.url() + "/cat/r/t?domain=app00", "--from=2026-12-25T18:00Z");
            assertHasTheSamples(rig);
            assertThat(cat.requests)
                    .noneMatch(request -> "2026122520".equals(request.get("date")))
                    .filteredOn(request -> "app00".equals(request.get("domain")))
                    .isNotEmpty()
                    .allMatch(request -> "e".equals(request.get("page")));
            assertThat(rig.api.get("/api/v1/domains").findValuesAsText("name")).containsExactly("app00");
            assertThat(rig.run("--cat", cat.url(), "--zone=+08:00").err()).contains("so its zone is not +08:00");
        }
    }

    /** CAT is in the hour after the samples', and has nothing of any other hour or domain. */
    private static String samplePage(Map<String, String> request) {
        String page = request.getOrDefault("page", "");
        String type = request.getOrDefault("type", "");
        if (!request.containsKey("date")) {
            return sample("state").replace("startTime=\"2026-12-25 19", "startTime=\"2026-12-25 20");
        }
        if (!"2026122519".equals(request.get("date"))
                || !(page.equals("state") || "app00".equals(request.get("domain")))) {
            return page(page, request.getOrDefault("domain", ""), LocalDateTime.of(2026, 1, 1, 0, 0), "");
        }
        return sample(
                switch (page + " " + type) {
                    case "t Service" -> "transaction-names";
                    case "t Cache.redis" -> "transaction-graphs";
                    case "e URL" -> "event-names";
                    default ->
                        Map.of("t", "transaction-types", "e", "event-types", "p", "problem")
                                .getOrDefault(page, page);
                });
    }

    private static String page(String page, String domain, LocalDateTime start, String content) {
        String root = Map.of("t", "transaction", "e", "event", "p", "problem").getOrDefault(page, page);
        return "<%s><report domain='%s' startTime='%3$tF %3$tT' endTime='%4$tF %4$tT'>%5$s</report></%1$s>"
                .formatted(root, domain, start, start.plusSeconds(3_599), content);
    }

    private static String calls(String element, String id, int count, String content) {
        return "<%s id='%s' totalCount='%d' sum='%d' min='2' max='2'>%s</%1$s>"
                .formatted(element, id, count, 2 * count, content);
    }

    /** Host a has 10 calls of /pay in minute 3, and host b 20 in minute 4. Level 1 has names, and level 2 minutes too. */
    private static String machine(String ip, int level) {
        int count = Map.of("a", 10, "b", 20).getOrDefault(ip, 30);
        String minutes = (ip.equals("b") ? "" : "<range value='3' count='10' sum='20' min='2' max='2'/>")
                + (ip.equals("a") ? "" : "<range value='4' count='20' sum='40' min='2' max='2'/>");
        String name = level == 0 ? "" : calls("name", "/pay", count, level == 2 ? minutes : "");
        return "<machine ip='" + ip + "'>" + calls("type", "URL", count, name) + "</machine>";
    }

    /** As CAT does, it filters only the hour that has just ended. */
    private static String shanghaiPage(Map<String, String> request) {
        String page = request.getOrDefault("page", "");
        String ip = request.getOrDefault("ip", "");
        LocalDateTime start = LocalDateTime.parse(request.getOrDefault("date", "2026122605"), DATE);
        boolean filters = start.getHour() == 4;
        String segments = filters && !"hourlyGraph".equals(request.get("op"))
                ? ""
                : "<thread id='main'><segment id='7' count='2'/></thread>";
        int level = !filters || request.containsKey("name") ? 2 : request.containsKey("type") ? 1 : 0;
        return page(
                page,
                "shop",
                start,
                switch (page) {
                    case "state" -> "<machine><processDomains><processDomain name='shop'/></processDomains></machine>";
                    case "t" ->
                        "<ip>a</ip><ip>b</ip>"
                                + (filters || ip.equals("All")
                                        ? machine(ip, level)
                                        : machine("a", 2) + machine("b", 2));
                    case "p" ->
                        "<machine ip='a'><entity type='long-sql' status='find'><duration value='500' count='2'/>"
                                + segments
                                + "</entity><entity type='heartbeat' status='a'><duration value='0' count='60'/></entity></machine>";
                    default -> "";
                });
    }

    @Test
    void hostsNamesAndMinutesAreFetchedAndOurOwnHoursAreKept() throws IOException {
        Instant six = HOUR.minusSeconds(3_600);
        try (ImportRig rig = new ImportRig(folder, NOW);
                MockCat cat = new MockCat(ImportHistoryTest::shanghaiPage)) {
            Wire.send(
                    rig.server.port(),
                    List.of(new Sender("shop").binary(Call.transaction("URL", "/pay", six.toEpochMilli(), 1_000))));
            rig.api.awaitSettled(1);
            assertThat(rig.succeed("--cat", cat.url(), "--zone=Asia/Shanghai", "--from=2026-12-26T02:00"))
                    .contains("shop: the hour from " + six + ": counted by both, so Catamount's numbers are kept")
                    .doesNotContain("without");
            assertThat(rig.hour("transaction", "shop", six).at("/total/count").asLong())
                    .isOne();
            for (Instant hour : List.of(HOUR, HOUR.plusSeconds(3_600))) {
                assertThat(ImportRig.countsBy(
                                "host", rig.hour("transaction", "shop", hour, "name", "/pay", "by", "host")))
                        .containsOnly(entry("a", 10L), entry("b", 20L));
                assertThat(rig.hour("transaction", "shop", hour, "host", "b", "step", "minute")
                                .at("/series/4/count")
                                .asLong())
                        .isEqualTo(20);
                JsonNode problems = rig.hour("problem", "shop", hour, "step", "minute");
                assertThat(ImportRig.countsBy("kind", problems)).containsOnly(entry("long-sql", 2L));
                assertThat(problems.at("/series/7/count").asLong()).isEqualTo(2);
                assertThat(Api.reasons(rig.hour("event", "shop", hour))).containsExactly("imported");
            }
            // An old hour comes whole, and is not fetched again for each host.
            assertThat(cat.requests)
                    .filteredOn(request -> "t".equals(request.get("page")) && "2026122603".equals(request.get("date")))
                    .hasSize(2);
        }
    }

    @Test
    void aReportThatCameEmptyIsAskedForAgainAndAnImportCanBeUndone() throws IOException {
        AtomicBoolean restarting = new AtomicBoolean(true);
        try (ImportRig rig = new ImportRig(folder, NOW);
                MockCat cat = new MockCat(request -> restarting.get() && "t".equals(request.get("page"))
                        ? page("t", "shop", LocalDateTime.of(2026, 1, 1, 0, 0), "")
                        : shanghaiPage(request))) {
            Object[] wrong = {"--cat", cat.url(), "--zone=Asia/Shanghai", "--from=" + HOUR, "--environment=st age"};
            assertThat(rig.succeed(wrong)).contains("CAT gave no transactions, and the next run asks again");
            restarting.set(false);
            assertThat(rig.succeed(wrong)).contains("shop: that is 60 transactions");
            assertThat(rig.hour("transaction", "shop", HOUR).at("/total/count").asLong())
                    .isEqualTo(30);

            assertThat(rig.run("--undo", "--cat", cat.url()).err()).contains("--undo takes neither");
            assertThat(rig.succeed("--undo")).contains("No imported history was found");
            assertThat(rig.succeed("--undo", "--environment=st age", "--dry-run"))
                    .contains("shop: 2 hours between " + HOUR, "would be removed");
            assertThat(rig.succeed("--undo", "--environment=st age", "--to=" + HOUR.plusSeconds(3_600)))
                    .contains("shop: the hour from " + HOUR + ": removed");
            assertThat(rig.hour("problem", "shop", HOUR).path("rows")).isEmpty();
            assertThat(rig.hour("problem", "shop", HOUR.plusSeconds(3_600)).path("rows"))
                    .hasSize(1);
            rig.succeed("--undo", "--environment=st age");
            assertThat(rig.api.get("/api/v1/domains").path("domains")).isEmpty();
        }
    }

    @Test
    void filesAreReadAsTheyWereSavedAndWhatCannotBeIsNamed() throws IOException {
        Path files = Files.createDirectories(folder.resolve("exports/deep"));
        LocalDateTime start = LocalDateTime.of(2026, 12, 25, 19, 0);
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(files.resolve("a.xml.gz")))) {
            out.write(
                    ("\uFEFF\r\n<?xml version='1.0'?>\r\n" + page("t", "商店", start, machine("a", 2))).getBytes(UTF_8));
        }
        Files.writeString(files.resolve("old.xml"), page("t", "商店", start.minusYears(1), machine("a", 2)));
        Files.writeString(
                files.resolve("cut.xml"),
                page("t", "cut", start, machine("a", 2)).replace("</transaction>", ""));
        Files.writeString(
                files.resolve("day.xml"),
                page("t", "day", start, machine("a", 2)).replace("25 19:59", "26 19:59"));
        try (ImportRig rig = new ImportRig(folder.resolve("data"), NOW)) {
            assertThat(rig.run(files.resolve("a.xml.gz")).out()).contains("give CAT's time zone as --zone");
            ImportRig.Outcome outcome = rig.run(folder.resolve("exports"), "--zone=UTC", "--environment=staging");
            assertThat(outcome.status()).isOne();
            assertThat(outcome.out())
                    .contains(
                            "cut.xml: it is not well-formed XML",
                            "day.xml: it is not of one hour",
                            "商店: the hour from 2025-12-25T19:00:00Z: refused, as the server keeps reports only from");
            assertThat(rig.hour("transaction", "商店", HOUR, "environment", "staging")
                            .at("/total/count")
                            .asLong())
                    .isEqualTo(10);
            assertThat(rig.api.get("/api/v1/domains").findValuesAsText("name")).containsExactly("商店");
        }
    }
}
