package io.catamount.logback;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import io.catamount.client.Cat;
import io.catamount.client.RecordedCall;
import io.catamount.client.Recorder;
import io.catamount.client.Transaction;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

public class LogbackTest {
    private static final Logger LOG = LoggerFactory.getLogger("shop.Checkout");
    private static final List<String> IDS = new ArrayList<>();

    private final Recorder recorder = new Recorder();

    /** Stands for an appender whose pattern has the MDC's trace id. */
    public static final class Ids extends AppenderBase<ILoggingEvent> {
        @Override
        protected void append(ILoggingEvent event) {
            IDS.add(event.getMDCPropertyMap().get("trace_id"));
        }
    }

    @BeforeEach
    void install() {
        Cat.install(recorder.catamount());
        MDC.clear();
        IDS.clear();
    }

    @Test
    void theLinesOfARequestAreInItsTraceAndItsErrorsHaveTheirStack() {
        LOG.info("before");
        try (Transaction request = Cat.transaction("URL", "/pay")) {
            LOG.debug("below the level");
            LOG.info("paying {}", 7);
            LOG.error("not paid", new IllegalStateException("declined"));
        }

        assertThat(recorder.calls())
                .map(Object::toString)
                .containsExactly(
                        "URL /pay",
                        "Log INFO",
                        "Log ERROR",
                        "RuntimeException java.lang.IllegalStateException (ERROR)");
        assertThat(recorder.calls().get(1).data()).isEqualTo("shop.Checkout: paying 7");
        assertThat(recorder.calls().get(3).data()).contains("declined", "at io.catamount.logback.LogbackTest");
    }

    @Test
    void theMdcHasTheTraceIdOnlyInsideATransaction() {
        String id;
        try (Transaction request = Cat.transaction("URL", "/pay")) {
            id = request.traceId();
            LOG.info("inside");
            MDC.clear();
            LOG.atWarn().log("after the application cleared it");
        }
        LOG.info("outside");
        MDC.put("trace_id", "the application's own");
        LOG.info("outside");

        assertThat(IDS).containsExactly(id, id, null, "the application's own");
    }

    @Test
    void aLineThatLogsWhileItIsFormattedDoesNotRecurse() {
        Object talkative = new Object() {
            @Override
            public String toString() {
                LOG.error("formatting");
                return "done";
            }
        };

        LOG.error("{}", talkative);

        assertThat(recorder.calls()).map(RecordedCall::data).containsExactly("done");
    }
}
