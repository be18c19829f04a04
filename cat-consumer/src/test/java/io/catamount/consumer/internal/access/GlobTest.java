package io.catamount.consumer.internal.access;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class GlobTest {
    @Test
    void agreesWithARegularExpression() {
        Random random = new Random(1);
        for (int round = 0; round < 20_000; round++) {
            String pattern = randomText(random, "ab*");
            String text = randomText(random, "ab");
            assertThat(new Glob(pattern).matches(text))
                    .as("%s on %s", pattern, text)
                    .isEqualTo(text.matches(pattern.replace("*", ".*")));
        }
    }

    @Test
    void aStarAfterABackslashIsItself() {
        Glob statement = new Glob("select \\* from t");

        assertThat(statement.exact()).contains("select * from t");
        assertThat(statement.matches("select a from t")).isFalse();
    }

    private static String randomText(Random random, String letters) {
        return random.ints(random.nextInt(7), 0, letters.length())
                .mapToObj(index -> letters.substring(index, index + 1))
                .collect(Collectors.joining());
    }
}
