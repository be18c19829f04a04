package io.catamount.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import org.junit.jupiter.api.Test;

/** With Actuator, the observations go to the application's registry. */
class MvcWithActuatorTest extends MvcTest {
    @Override
    String[] settings() {
        return new String[0];
    }

    @Test
    void theApplicationKeepsItsOwnMetrics() throws Exception {
        MeterRegistry meters = shop.context.getBean(MeterRegistry.class);
        for (String client : List.of("RestClient.Builder", "RestTemplateBuilder")) {
            meters.clear();
            bothSidesOfACallHaveOneNameAndKnowEachOther(client);
            assertThat(meters.get("http.client.requests").timer().count()).isEqualTo(1);
        }
    }
}
