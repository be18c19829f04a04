package io.catamount.common.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyLengthTest {
    private static final String LONGEST = "x".repeat(KeyLength.MAX_CHARS);

    @Test
    void aKeyWithinTheLimitIsUnchanged() {
        assertThat(KeyLength.shorten(LONGEST)).isEqualTo(LONGEST);
    }

    @Test
    void longKeysThatDifferOnlyAtTheEndStayApart() {
        String shortened = KeyLength.shorten(LONGEST + "a");

        assertThat(shortened)
                .hasSizeLessThanOrEqualTo(KeyLength.MAX_CHARS)
                .startsWith("x".repeat(900))
                .isNotEqualTo(KeyLength.shorten(LONGEST + "b"));
        assertThat(KeyLength.shorten(shortened)).isEqualTo(shortened);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "x"})
    void neverCutsACharacterInTwo(String lead) {
        String shortened = KeyLength.shorten(lead + "🛒".repeat(KeyLength.MAX_CHARS));
        assertThat(new String(shortened.getBytes(UTF_8), UTF_8)).isEqualTo(shortened);
    }
}
