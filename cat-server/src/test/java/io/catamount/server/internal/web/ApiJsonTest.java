package io.catamount.server.internal.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.DayOfWeek;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ApiJsonTest {
    private enum Outcome {
        NO_RECEIVER
    }

    record Answer(Outcome outcome, @Nullable String nullable, Optional<String> absent, Map<Outcome, Object> others) {
        public boolean isNoComponent() {
            return true;
        }
    }

    @Test
    void onlyOurOwnEnumsAreRespeltAndOnlyAnEmptyOptionalIsLeftOut() {
        Answer answer =
                new Answer(Outcome.NO_RECEIVER, null, Optional.empty(), Map.of(Outcome.NO_RECEIVER, DayOfWeek.MONDAY));

        assertThat(ApiJson.text(answer).replace('"', '\''))
                .isEqualTo("{'outcome':'noReceiver','nullable':null,'others':{'noReceiver':'MONDAY'}}");
    }
}
