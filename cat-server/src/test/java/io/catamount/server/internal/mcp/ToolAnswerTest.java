package io.catamount.server.internal.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.junit.jupiter.api.Test;

class ToolAnswerTest {
    @Test
    void aSeriesThatIsTooLongLosesItsOldestPointsInBothRanges() {
        ObjectNode data = JsonNodeFactory.instance.objectNode();
        for (ObjectNode range : List.of(data, data.putObject("earlier"))) {
            for (int minute = 0; minute < 60; minute++) {
                range.withArrayProperty("series")
                        .addObject()
                        .put("minute", minute)
                        .put("figures", "1".repeat(480));
            }
        }

        JsonNode answer = (JsonNode)
                new ToolAnswer(data, "link").keepLastPoints(30).result().structuredContent();

        assertThat(answer.at("/data/series").findValuesAsText("minute"))
                .hasSize(22)
                .endsWith("58", "59");
        assertThat(answer.at("/data/earlier/series")).isEqualTo(answer.at("/data/series"));
        assertThat(answer.at("/cut/series").asText()).startsWith("The last 22 of 60 points.");
    }
}
