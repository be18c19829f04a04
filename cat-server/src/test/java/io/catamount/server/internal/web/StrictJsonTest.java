package io.catamount.server.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.common.internal.input.BadFieldException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StrictJsonTest {
    private record Rule(String name, int limit) {}

    private record Body(
            Optional<List<Rule>> rules, Optional<Map<String, Double>> rates, Optional<Boolean> on, Optional<Long> at) {}

    @Test
    void readsNestedValues() {
        assertThat(read("""
                        {"rules": [{"name": "猫", "limit": 3}], "rates": {"shop": 1}, "on": null, "at": 5000000000}"""))
                .isEqualTo(new Body(
                        Optional.of(List.of(new Rule("猫", 3))),
                        Optional.of(Map.of("shop", 1.0)),
                        Optional.empty(),
                        Optional.of(5_000_000_000L)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                           | The body must be an object
            []                                           | The body must be an object
            {"on": hunter2}                              | not valid JSON
            {} {}                                        | not valid JSON
            {"on": true, "on": false}                    | repeats a field
            {"on": [[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]}   | 16 levels
            {"on": "hunter2"}                            | "on" must be true or false
            {"at": 1.5}                                  | "at" must be a whole number
            {"rates": {"shop": "hunter2"}}               | "rates.shop" must be a number
            {"rates": {"shop": 1e999}}                   | "rates.shop" must be a number
            {"rates": {"shop": null}}                    | "rates.shop" must be a number
            {"rules": ["hunter2"]}                       | "rules[0]" must be an object
            {"rules": {}}                                | "rules" must be an array
            {"rules": [{"name": "a", "limit": 1}, null]} | "rules[1]" must be an object
            {"rules": [{"name": "a"}]}                   | "rules[0].limit" is missing
            {"rules": [{"name": null}]}                  | "rules[0].name" must be a string
            {"rules": [{"name": "\\ud83d"}]}             | "rules[0].name" must be valid Unicode
            {"rules": [{"name": "", "limit": 5000000000}]} | "rules[0].limit" must be a whole number
            {"rules": [{"nome": "hunter2"}]}             | no field "rules[0].nome". There are: name, limit
            """)
    void namesTheFaultAndQuotesNoValue(String json, String fault) {
        assertThatThrownBy(() -> read(json))
                .isInstanceOfAny(ProblemException.class, BadFieldException.class)
                .hasMessageContaining(fault)
                .hasMessageNotContaining("hunter2");
    }

    private static Body read(String json) {
        return StrictJson.read(json.getBytes(UTF_8), Body.class);
    }
}
