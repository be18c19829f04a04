package io.catamount.server.internal.flowcontrol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.store.internal.document.DocumentCollection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SentinelImportTest {
    @Test
    void everyKindIsCarriedOverFromAFileAsAnEditorSavesIt() {
        SentinelImport.Result result = SentinelImport.read("\uFEFF" + """
            {"flowRules": [
              {"resource": "下单", "count": "20", "controlBehavior": 3, "limitApp": "other", "id": 7},
              {"resource": "下单", "count": 5, "grade": 0, "controlBehavior": 2}],
             "more": [
              {"resource": "a", "grade": 0, "count": 200, "timeWindow": 10, "slowRatioThreshold": 0.5},
              {"qps": 100, "avgRt": -1, "highestCpuUsage": 0.8},
              {"app": "x", "rule": {"resource": "a", "paramIdx": 0, "count": 5, "paramFlowItemList": [{"object": "7", "classType": "int", "count": 9}]}},
              {"resource": "a", "strategy": 1, "limitApp": "b,c"}]}
            """.replace("\n", "\r\n"), Set.of("rate a"));

        assertThat(result.notes()).isEmpty();
        assertThat(result.rules())
                .map(rule ->
                        DocumentCollection.JSON.valueToTree(rule).toString().replace("\"", ""))
                .containsExactly(
                        "{name:rate 下单,kind:rate,resource:下单,limit:20.0,caller:*,pace:true,maxWaitMs:500,warmUpSeconds:10}",
                        "{name:concurrency 下单,kind:concurrency,resource:下单,limit:5.0}",
                        "{name:slow_ratio a,kind:slow_ratio,resource:a,limit:0.5,windowMs:1000,openSeconds:10,minCalls:5,slowMs:200}",
                        "{name:cpu all,kind:cpu,limit:0.8}",
                        "{name:rate all,kind:rate,limit:100.0}",
                        "{name:rate a 2,kind:rate,resource:a,limit:5.0,parameter:0,exceptions:{7:9.0},windowMs:1000}",
                        "{name:deny a,kind:deny,resource:a,callers:[b,c]}");
    }

    @Test
    void whateverIsLeftOutOrChangedIsNamed() {
        SentinelImport.Result result = SentinelImport.read("""
            [{"resource": "a", "count": 1, "strategy": 1, "refResource": "b"},
             {"resource": "a.*", "count": 1, "regex": true},
             {"resource": "a", "count": -1},
             {"resource": "a", "count": "many"},
             7,
             {"highestCpuUsage": 80, "qps": 100},
             {"resource": "a", "grade": 1, "count": 0.5, "minRequestAmount": 5},
             {"resource": "a", "count": 9, "clusterMode": true, "clusterConfig": {"windowIntervalMs": 60000}},
             {"resource": "GET:/a", "count": 2.5, "clusterMode": true, "clusterConfig": {"thresholdType": 1}}]
            """, Set.of());

        assertThat(result.rules()).map(LimitDefinition::shared).containsExactly(Optional.empty(), Optional.of(true));
        assertThat(result.notes())
                .zipSatisfy(
                        List.of(
                                "Rule 1, on a, is left out: a limit cannot go by a related",
                                "regular expression",
                                "its limit: from 0",
                                "its count is not a number",
                                "Rule 5 is left out",
                                "Rule 6's highestCpuUsage is left out",
                                "no timeWindow",
                                "always a second",
                                "shared among",
                                "acts as 2",
                                "adapters"),
                        (note, words) -> assertThat(note).contains(words));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        "count": 0, "paramItem": {"parseStrategy": 2, "fieldName": "X-Bot"} | gateway
        "count": 9, "interval": 5                                           | gateway
        "count": 9, "intervalUnit": 1                                       | gateway
        "count": 9, "burst": 20                                             | gateway
        "count": 9, "controlBehavior": 2, "maxQueueingTimeoutMs": 20        | gateway
        "count": 9, "statIntervalInMs": 60000                               | statIntervalInMs
        "count": 9, "durationInSec": 60                                     | durationInSec
        "count": 9, "control_behavior": 2                                   | control_behavior
        "count": 9, "paramIdx": 0, "timeWindow": 5                          | timeWindow
        "count": 9, "paramIdx": 0, "paramFlowItemList": {"object": "7"}     | paramFlowItemList
        "count": 9, "regex": "yes"                                          | regex
        "count": 9, "grade": 0.5                                            | grade
        "count": 9, "clusterMode": true, "clusterConfig": {"strategy": 1}   | strategy
        "count": 9, "limitApp": "Default "                                  | limitApp
        "limitApp": "app", "threshold": 9                                   | threshold
        """)
    void aRuleWithAFieldThatCannotBeCarriedOverIsLeftOut(String fields, String why) {
        SentinelImport.Result result = SentinelImport.read("[{\"resource\": \"a\", " + fields + "}]", Set.of());

        assertThat(result.rules()).isEmpty();
        assertThat(result.notes()).singleElement().asString().contains("is left out", why);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "// orders\n[{\"resource\": \"//a\", /* a second */ \"count\": 5} // all\n]",
                "[{\"resource\": \"//a\", \"count\": 5,},]",
                "[{resource: '//a', count: 5}]",
                "[{\"resource\": \"//a\", \"count\": 5, \"paramItem\": null, \"refResource\": null, \"app\": \"x\","
                        + " \"ip\": \"10.0.0.1\", \"port\": 8720, \"remarks\": \"x\", \"gmtCreate\": 1, \"clusterMode\": false, \"maxQueueingTimeMs\": 500}]"
            })
    void whatSentinelReadsImportsAsTheCleanFileDoes(String text) {
        assertThat(SentinelImport.read(text, Set.of()))
                .isEqualTo(SentinelImport.read("[{\"resource\": \"//a\", \"count\": 5}]", Set.of()));
    }

    @Test
    void aWhiteListIsSaidToRefuseCallsWithNoCaller() {
        assertThat(SentinelImport.read("{\"resource\": \"a\", \"limitApp\": \"b\"}", Set.of())
                        .notes())
                .singleElement()
                .asString()
                .contains("no caller");
    }

    @Test
    void aFileThatIsNoListOfRulesIsRefused() {
        assertThatThrownBy(() -> SentinelImport.read("[{\n\"count\": }]", Set.of()))
                .hasMessageContaining("line 2");
        assertThatThrownBy(() -> SentinelImport.read("[] []", Set.of())).hasMessageContaining("not valid JSON");
        assertThatThrownBy(() -> SentinelImport.read("", Set.of())).hasMessageContaining("expected an array");
    }
}
