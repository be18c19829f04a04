package io.catamount.catctl;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.DoubleNode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueFormatterTest {
    @ParameterizedTest
    @CsvSource({
        "0.9996, 0.9996",
        "99.99996, 99.99996",
        "0.0004, 0.0004",
        "0.00139, 0.0014",
        "-0.00002, -0.00002",
        "1e-30, 1.0E-30",
        "0, 0.000",
        "12.5, 12.500",
        "1234.56789, '1,234.568'"
    })
    void aFractionIsNeverRoundedToAWholeNumber(double value, String shown) {
        assertThat(ValueFormatter.format("mean", DoubleNode.valueOf(value))).isEqualTo(shown);
    }
}
