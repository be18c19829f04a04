package io.catamount.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.client.internal.trace.Tracer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DeepCallsTest {
    private final Recorder recorder = new Recorder();
    private final Catamount cat = recorder.catamount();

    @Test
    void aRecursionPastTheDepthLimitComesBackToItsOwnTransaction() {
        try (Transaction outer = cat.transaction("Job", "outer")) {
            recurse(Tracer.MAX_DEPTH + 100);
            cat.event("Step", "after");
        }
        List<RecordedCall> calls = recorder.calls();
        assertThat(calls.get(calls.size() - 1).parent().name()).isEqualTo("outer");
    }

    @Test
    void theRootCauseSurvivesALongChainOfDeepCauses() {
        Throwable error = null;
        for (int cause = 0; cause < 20; cause++) {
            String type = "com.example.framework.interceptor.VeryLongClassName".repeat(3) + cause;
            error = new IllegalStateException(cause == 0 ? "the real reason" : "wrapped", error);
            error.setStackTrace(IntStream.range(0, 100)
                    .mapToObj(line -> new StackTraceElement(type, "invoke", "Source.java", line))
                    .toArray(StackTraceElement[]::new));
        }
        cat.error(error);
        assertThat(recorder.calls().get(0).data()).contains("the real reason");
    }

    private void recurse(int levels) {
        try (Transaction level = cat.transaction("Method", "recurse")) {
            if (levels > 1) {
                recurse(levels - 1);
            }
        }
    }
}
