package io.catamount.alerting.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RuleFailuresTest {
    @Test
    void minutesThatFailedAreJudgedInOrderOnceTheyCanBe() {
        RuleFailures failures = new RuleFailures();
        List<Long> judged = new ArrayList<>();
        for (long minute : List.of(10L, 11L)) {
            assertThat(failures.evaluate("rule", "shop", minute, one -> {
                        throw new IllegalStateException("the store is down");
                    }))
                    .isNotNull();
        }
        assertThat(failures.all()).containsExactly(new RuleFailure("rule", "shop", 600_000, "the store is down"));

        assertThat(failures.evaluate("rule", "shop", 12, judged::add)).isNull();

        assertThat(judged).containsExactly(10L, 11L, 12L);
        assertThat(failures.all()).isEmpty();
    }
}
