package io.catamount.catctl;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.testkit.Api;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportConfigurationTest {
    private static final Path CONFIG = Path.of("src/test/resources/cat-config");
    private static final Instant NOW = Instant.parse("2026-03-10T10:30:00Z");
    private static final List<String> DOCUMENTS =
            List.of("rules", "settings/sampling", "settings/slow-calls", "settings/names");

    @TempDir
    Path folder;

    private static List<JsonNode> configurationOf(ImportRig rig) {
        return DOCUMENTS.stream().map(path -> rig.api.get("/api/v1/" + path)).toList();
    }

    private static JsonNode json(String text) throws IOException {
        return new ObjectMapper().readTree(text.replace('\'', '"'));
    }

    /** By the id that they had in CAT. */
    private static Map<String, JsonNode> importedRules(ImportRig rig) {
        return rig.api
                .get("/api/v1/rules")
                .path("rules")
                .valueStream()
                .filter(rule -> rule.path("name").asText().startsWith("CAT "))
                .collect(Collectors.toMap(
                        rule -> rule.path("description").asText().replace("Imported from CAT: ", ""), rule -> rule));
    }

    @Test
    void itIsAddedToWhatTheServerHasAndAllThatIsLostOrChangedIsListed() throws IOException {
        try (ImportRig rig = new ImportRig(folder, NOW)) {
            String own = "{'share':0.9,'domains':[{'domain':'search','share':0.1}]}";
            rig.api.call("PUT", "/api/v1/settings/sampling", json(own).toString());
            List<JsonNode> before = configurationOf(rig);
            String dryRun = rig.succeed(CONFIG, "--zone=Asia/Shanghai", "--dry-run");
            assertThat(configurationOf(rig)).isEqualTo(before);
            assertThat(rig.succeed(CONFIG, "--dry-run")).contains("its hours are on CAT's clock; give that as --zone");

            String real = rig.succeed(CONFIG, "--zone=Asia/Shanghai");
            assertThat(dryRun)
                    .isEqualTo(real.replace("Added ", "Would add ") + "Nothing was changed: this was a dry run.\n");
            assertThat(real)
                    .doesNotContain("hunter2")
                    .contains(
                            "failRatio, condition 2: atLeast: a rate is from 0 to 1",
                            "failRatio, condition 3: AscPer needs a baseline",
                            "its name is reported as /order/{num} here",
                            "the attribute owner of <rule>: nothing here stands for it",
                            "<escalation> in <rule>",
                            "count, condition 1: UserDefine is Java code",
                            "count, condition 2: its hours end before they start",
                            "CAT takes a minute without data for 0",
                            "GC:PS MarkSweepCount: CAT tested its growth in each minute",
                            "the regular expression a(b|c)",
                            "DescPer is measured against the same minutes of last week",
                            "CAT's standard rule for basket: its metric is a formula",
                            "an earlier <exception-limit> shop:Total",
                            "shop:a.NotFound: its exception is excluded",
                            "a limit or an exclusion of their own: shop",
                            "the sample of search: the server has 0.1, which stays",
                            "so it becomes 0.0001",
                            "<properties> in <server>",
                            "home: it has no placeholder",
                            "{md5:32} folds any text here");

            List<JsonNode> after = configurationOf(rig);
            assertThat(after.get(0).path("rules")).containsAll(before.get(0).path("rules"));
            assertThat(after.get(1).path("value")).isEqualTo(json("""
                    {'share':0.9,'domains':[{'domain':'search','share':0.1},{'domain':'shop','share':0.25},{'domain':'batch','share':0.0001}]}"""));
            assertThat(after.get(2).path("value")).isEqualTo(json("""
                    {'ms':{'url':1000,'sql':250,'call':100,'service':50,'cache':10},
                    'domains':[{'domain':'shop','kind':'url','ms':500},{'domain':'shop','kind':'service','ms':20}]}"""));
            assertThat(after.get(3).at("/value/patterns"))
                    .isEqualTo(json("[{'type':'URL','pattern':'/user/{login}/file/{md5}'}]"));
            assertRules(importedRules(rig));

            assertThat(rig.succeed(CONFIG, "--zone=Asia/Shanghai"))
                    .contains("The configuration has nothing to add.")
                    .doesNotContain("another of that name");
            assertThat(configurationOf(rig)).isEqualTo(after);

            ObjectNode edited =
                    ((ObjectNode) requireNonNull(importedRules(rig).get("shop:Total"))).put("enabled", false);
            rig.api.call(
                    "PUT", "/api/v1/rules/" + Api.escape(edited.path("name").asText()), edited.toString());
            assertThat(rig.succeed(CONFIG, "--zone=Asia/Shanghai"))
                    .contains("the server has another of that name, which stays");
            assertThat(importedRules(rig)).containsEntry("shop:Total", edited);
        }
    }

    private static void assertRules(Map<String, JsonNode> rules) throws IOException {
        JsonNode expected = json("""
                {'shop;URL;/order/17;failRatio':{'source':'transaction','domain':'shop','zone':'Asia/Shanghai','where':{'type':'URL','name':'/order/{num}'},
                  'conditions':[{'severity':'warning','hours':'08:59-17:59','measure':'failureRate','minutes':2,'atLeast':0.05,
                    'and':[{'measure':'failureRate','minutes':2,'over':'sum','atLeast':0.3}]}]},
                'shop;SQL;select *;avg':{'enabled':false,'where':{'type':'SQL','name':'select \\\\*'},
                  'conditions':[{'severity':'critical','measure':'mean','minutes':3,'atMost':1.0}]},
                'shop;Login;All;count':{'source':'event','where':{'type':'Login'},
                  'conditions':[{'severity':'critical','measure':'count','minutes':3,'fallPercent':40.0,'against':'minutes'}]},
                '内存 System:FreePhysicalMemory ^shop|pay':{'domain':'shop*, *pay*','per':['host'],'where':{'group':'System','name':'FreePhysicalMemory'},
                  'conditions':[{'severity':'critical','measure':'mean','minutes':3,'atMost':104857600.0}]},
                'shop orders:COUNT':{'source':'business','domain':'shop','where':{'name':'orders'},
                  'conditions':[{'severity':'critical','measure':'count','minutes':3,'fallPercent':30.0,'against':'week'}]},
                'shop sales:SUM':{'conditions':[{'severity':'critical','measure':'sum','minutes':3,'fallPercent':50.0,'against':'week',
                  'and':[{'measure':'sum','minutes':3,'fallBy':100.0,'against':'week'},{'measure':'sum','minutes':3,'fallPercent':20.0,'against':'minutes'}]}]},
                'shop:Total':{'source':'exception','domain':'shop','except':{'name':['a.NotFound','a.Closed']},
                  'conditions':[{'severity':'critical','measure':'count','atLeast':20.0},{'severity':'warning','measure':'count','atLeast':10.0}]},
                'Default:Total':{'domain':'*','except':{'name':['a.Closed']},'conditions':[{'severity':'critical','measure':'count','atLeast':300.0}]},
                'shop:a.Timeout':{'where':{'name':'a.Timeout'},'conditions':[{'severity':'warning','measure':'count','atLeast':5.0}]}}""");
        assertThat(rules).hasSize(expected.size());
        expected.forEachEntry((id, fields) -> fields.forEachEntry((field, value) ->
                assertThat(requireNonNull(rules.get(id), id).path(field)).as(id).isEqualTo(value)));
    }

    @Test
    void anImportedRuleFiresInTheBackTestInJustTheMinutesInWhichCatWouldHaveAlerted() throws IOException {
        int[] counts = new Random(7).ints(180, 60, 141).toArray();
        // Only the minutes from 15:20 on CAT's clock may see this first burst. The last reaches the end of the hours.
        Arrays.fill(counts, 10, 25, 130);
        Arrays.fill(counts, 58, 61, 100);
        Arrays.fill(counts, 100, 104, 20);
        Arrays.fill(counts, 150, 158, 135);
        Arrays.fill(counts, 158, 180, 80);
        Path files = Files.createDirectory(folder.resolve("cat"));
        for (int hour = 0; hour < 3; hour++) {
            Files.writeString(
                    files.resolve(hour + ".xml"),
                    export(15 + hour, Arrays.copyOfRange(counts, 60 * hour, 60 * hour + 60)));
        }
        Files.writeString(files.resolve("transactionRule.xml"), """
                <monitor-rules><rule id="shop;URL;/pay;count">
                  <config starttime="15:20" endtime="17:45">
                    <condition minute="3" alertType="warning">
                      <sub-condition type="MaxVal" text="100"/><sub-condition type="SumMaxVal" text="330"/>
                    </condition>
                    <condition minute="2"><sub-condition type="MinVal" text="20"/></condition>
                  </config>
                </rule></monitor-rules>""");
        Instant start = Instant.parse("2026-03-10T07:00:00Z");
        // At the start of each minute within its hours, CAT tests the minutes before it.
        List<Long> inCat = IntStream.rangeClosed(20, 165)
                .filter(now -> (IntStream.range(now - 3, now).allMatch(minute -> counts[minute] >= 100)
                                && Arrays.stream(counts, now - 3, now).sum() >= 330)
                        || IntStream.range(now - 2, now).allMatch(minute -> counts[minute] <= 20))
                .mapToObj(now -> (long) now)
                .toList();
        assertThat(inCat).contains(20L, 102L, 158L).hasSizeBetween(15, 60);

        try (ImportRig rig = new ImportRig(folder.resolve("data"), NOW)) {
            rig.succeed(files, "--zone=Asia/Shanghai");
            JsonNode rule = requireNonNull(importedRules(rig).get("shop;URL;/pay;count"));
            JsonNode firings = rig.api
                    .get("/api/v1/back-test?days=1&rule=" + Api.escape(rule.toString()))
                    .at("/backTest/firings");
            assertThat(firings.valueStream()
                            .flatMap(firing -> LongStream.range(
                                            (firing.path("from").asLong() - start.toEpochMilli()) / 60_000,
                                            (firing.path("to").asLong() - start.toEpochMilli()) / 60_000)
                                    .boxed()))
                    .containsExactlyElementsOf(inCat);
        }
    }

    private static String export(int hour, int[] counts) {
        String totals = "totalCount='%d' sum='%<d' min='1' max='1'"
                .formatted(Arrays.stream(counts).sum());
        String minutes = IntStream.range(0, 60)
                .mapToObj(minute ->
                        "<range value='%d' count='%d' sum='%<d' min='1' max='1'/>".formatted(minute, counts[minute]))
                .collect(Collectors.joining());
        return """
                <transaction-report domain='shop' startTime='2026-03-10 %d:00:00' endTime='2026-03-10 %<d:59:59'>
                <machine ip='a'><type id='URL' %s><name id='/pay' %<s>%s</name></type></machine></transaction-report>""".formatted(hour, totals, minutes);
    }
}
