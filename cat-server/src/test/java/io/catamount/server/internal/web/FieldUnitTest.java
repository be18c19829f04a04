package io.catamount.server.internal.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class FieldUnitTest {
    private final Random random = new Random(7);

    @Test
    void aNumberWithAUnitIsExactlyTheNumberWithout() {
        for (int round = 0; round < 1_000; round++) {
            BigDecimal number = BigDecimal.valueOf(random.nextInt(10_000_000), random.nextInt(6));

            assertThat(FieldUnit.SHARE
                            .parse(number.movePointRight(2).toPlainString() + "%")
                            .orElseThrow())
                    .isEqualByComparingTo(number);
            assertThat(FieldUnit.MILLIS
                            .parse(number.movePointLeft(3).toPlainString() + " s")
                            .orElseThrow())
                    .isEqualByComparingTo(number);
            assertThat(FieldUnit.NONE.parse("0" + number.toPlainString()).orElseThrow())
                    .isEqualByComparingTo(number);
        }
    }

    @Test
    void aTimeIsReadAsInTheSettings() {
        assertThat(FieldUnit.MINUTES.parse("1h30m").orElseThrow()).isEqualByComparingTo("90");
        assertThat(FieldUnit.DAYS.parse("2w").orElseThrow()).isEqualByComparingTo("14");
        assertThat(FieldUnit.MINUTES.parse("1M")).isEmpty();
    }

    @Test
    void anyTextIsAFiniteNumberOrIsRefused() {
        String alphabet = "0199._-+eE%msh ,２";
        for (int round = 0; round < 20_000; round++) {
            String text = random.ints(random.nextInt(8), 0, alphabet.length())
                    .mapToObj(place -> alphabet.substring(place, place + 1))
                    .collect(Collectors.joining());
            FieldUnit unit = round % 2 == 0 ? FieldUnit.SHARE : FieldUnit.MINUTES;

            unit.parse(text).ifPresent(number -> {
                assertThat(number.doubleValue()).isFinite();
                assertThat(text).doesNotContain(",");
            });
        }
    }
}
