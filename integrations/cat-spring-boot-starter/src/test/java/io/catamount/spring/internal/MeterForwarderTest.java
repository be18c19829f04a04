package io.catamount.spring.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.client.Recorder;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MeterForwarderTest {
    private final Recorder recorder = new Recorder();

    @Test
    void countersAreSentAsTheyGrowAndWhatWeHaveAlreadyIsLeftOut() {
        MeterForwarder meters = new MeterForwarder(recorder.catamount());
        Counter orders = meters.counter("orders");
        orders.increment(2.5);
        meters.read();
        orders.increment(2.5);
        Gauge.builder("broken", () -> {
                    throw new IllegalStateException();
                })
                .register(meters);
        Gauge.builder("level", () -> 7).register(meters);
        meters.timer("wait").record(Duration.ofMillis(30));
        meters.summary("basket").record(12);
        meters.counter("jvm.gc.pauses").increment();
        meters.close();

        assertThat(recorder.metrics()).isEqualTo(Map.of("orders", 5.0, "level", 7.0, "wait", 30.0, "basket", 12.0));
    }
}
