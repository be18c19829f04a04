package io.catamount.analyzers.internal.records;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.analyzers.internal.cells.CallRecord;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PartEstimateTest {
    private final Set<Long> domainMinutes = new HashSet<>();
    private final PartEstimate estimate = new PartEstimate(domainMinutes);

    @Test
    void furtherCallsOfAKindInTheLastTwoMinutesAddNothing() {
        assertThat(growth(estimate, 1, 100)).isPositive();
        assertThat(growth(estimate, 1, 99)).isPositive();

        assertThat(growth(estimate, 1, 99)).isZero();
        assertThat(growth(estimate, 1, 100)).isZero();
        assertThat(growth(estimate, 2, 100)).isPositive();
    }

    @Test
    void eachLateCallAddsAsMuchAsANewKind() {
        growth(estimate, 1, 100);
        long row = growth(estimate, 2, 100);
        growth(estimate, 1, 90);

        assertThat(growth(estimate, 1, 90)).isEqualTo(row);
        assertThat(growth(estimate, 1, 90)).isEqualTo(row);
    }

    @Test
    void aDomainsMinuteIsChargedToOnlyOneOfItsInstances() {
        long first = growth(estimate, 1, 100);

        assertThat(growth(new PartEstimate(domainMinutes), 1, 100)).isPositive().isLessThan(first);
    }

    private static long growth(PartEstimate estimate, int kind, long minute) {
        CallRecord record = new CallRecord();
        record.millis = minute * 60_000 + 1;
        long before = estimate.bytes();
        estimate.add(kind, record);
        return estimate.bytes() - before;
    }
}
