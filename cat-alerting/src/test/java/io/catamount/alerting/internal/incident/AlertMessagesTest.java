package io.catamount.alerting.internal.incident;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlertMessagesTest {
    @ParameterizedTest
    @CsvSource({"99.996, 99.996", "1000.4, 1000.4", "12.34567, 12.35", "123456, 123456", "7.000000000000001, 7", "0, 0"
    })
    void aFractionNeverReadsAsAWholeNumber(double value, String shown) {
        assertThat(AlertMessages.number(value)).isEqualTo(shown);
    }
}
