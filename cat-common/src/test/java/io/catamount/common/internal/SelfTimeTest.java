package io.catamount.common.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelfTimeTest {
    /** A call of 100 ms. Each child is its start in milliseconds and its duration in microseconds. */
    @ParameterizedTest
    @CsvSource({
        "'', 100000",
        "10 20000 50 30000, 50000",
        "10 50000 30 50000, 30000",
        "0 300 0 300 0 300, 99100",
        "90 500000, 90000",
        "-5 10000, 95000",
        "200 1000, 100000",
        "0 100400, 0"
    })
    void isWhatNoChildCovers(String children, long expected) {
        SelfTime self = new SelfTime();
        self.begin(1_000, 100_000);
        String[] numbers = children.split(" ", -1);
        for (int at = 1; at < numbers.length; at += 2) {
            self.addChild(1_000 + Long.parseLong(numbers[at - 1]), Long.parseLong(numbers[at]));
        }

        assertThat(self.micros()).isEqualTo(expected);
    }
}
