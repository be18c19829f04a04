package io.catamount.server.internal.prometheus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.catamount.consumer.report.BadQueryException;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LabelSelectorTest {
    @Test
    void aListOfValuesMeansWhatItDoesAsAnExpression() {
        Random random = new Random(1);
        for (int round = 0; round < 5_000; round++) {
            String regex = text(random, "aa||()\\.-", 7);
            Pattern reference;
            try {
                reference = Pattern.compile(regex);
            } catch (PatternSyntaxException e) {
                assertThatThrownBy(() -> selector(regex)).as(regex).isInstanceOf(BadQueryException.class);
                continue;
            }
            LabelSelector selector = selector(regex);
            for (int i = 0; i < 20; i++) {
                String value = text(random, "aa|).-", 3);
                assertThat(selector.accepts("name", value))
                        .as("%s on %s", regex, value)
                        .isEqualTo(reference.matches(value));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"(?i)\u1c80", "(?si:[a-\u4e00])", "(?i)[\\x00-\\x{2000}]", "a(?i)\\x{1c88}"})
    void whatCannotBeFoldedIsRefused(String regex) {
        assertThatThrownBy(() -> selector(regex)).hasMessageContaining("cannot ignore case");
    }

    @Test
    void otherScriptsCanBeMatchedWithoutCase() {
        assertThat(selector("(?i)api-订单[一-龥]+я").accepts("name", "API-订单列表Я")).isTrue();
    }

    private static LabelSelector selector(String regex) {
        return new LabelSelector(RemoteReads.query(0, 0, "name=~" + regex).getMatchersList());
    }

    private static String text(Random random, String alphabet, int maxLength) {
        return random.ints(random.nextInt(maxLength + 1), 0, alphabet.length())
                .mapToObj(place -> alphabet.substring(place, place + 1))
                .collect(Collectors.joining());
    }
}
