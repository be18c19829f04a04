package io.catamount.common.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeysTest {
    private static final String LONGEST = "x".repeat(Keys.MAX_CHARS);

    @Test
    void aKeyWithinTheLimitIsUnchanged() {
        assertThat(Keys.shorten(LONGEST)).isEqualTo(LONGEST);
    }

    @Test
    void longKeysThatDifferOnlyAtTheEndStayApart() {
        String shortened = Keys.shorten(LONGEST + "a");

        assertThat(shortened)
                .hasSizeLessThanOrEqualTo(Keys.MAX_CHARS)
                .startsWith("x".repeat(900))
                .isNotEqualTo(Keys.shorten(LONGEST + "b"));
        assertThat(Keys.shorten(shortened)).isEqualTo(shortened);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "x"})
    void neverCutsACharacterInTwo(String lead) {
        String shortened = Keys.shorten(lead + "🛒".repeat(Keys.MAX_CHARS));
        assertThat(new String(shortened.getBytes(UTF_8), UTF_8)).isEqualTo(shortened);
    }
}
