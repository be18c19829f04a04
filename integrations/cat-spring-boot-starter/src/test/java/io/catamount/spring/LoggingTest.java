package io.catamount.spring;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.catamount.client.Catamount;
import io.catamount.client.Recorder;
import io.catamount.client.Transaction;
import io.catamount.logback.CatAppender;
import io.catamount.spring.internal.CatAutoConfiguration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class LoggingTest {
    private final LoggerContext logback = (LoggerContext) LoggerFactory.getILoggerFactory();
    private final Logger log = logback.getLogger("shop");
    private final Recorder recorder = new Recorder();
    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(CatAutoConfiguration.class))
            .withBean(Catamount.class, recorder::catamount);

    @AfterEach
    void dropAppenders() {
        log.detachAndStopAllAppenders();
    }

    @Test
    void aLineHasTheIdOfItsTraceAndShowsInIt() {
        ListAppender<ILoggingEvent> lines = new ListAppender<>() {
            @Override
            protected void append(ILoggingEvent line) {
                line.prepareForDeferredProcessing();
                super.append(line);
            }
        };
        lines.start();
        log.addAppender(lines);

        runner.run(context -> {
            try (Transaction request = recorder.catamount().transaction("URL", "/pay")) {
                log.warn("inside");
            }
            log.warn("outside");
        });

        assertThat(recorded()).containsExactly("URL /pay", "URL /pay > Log WARN");
        assertThat(lines.list)
                .extracting(line -> line.getMDCPropertyMap().get("trace_id"))
                .containsExactly(recorder.calls().get(0).rootTraceId(), null);
    }

    @Test
    void anErrorIsAProblemAlsoAfterLogbackReloads() {
        runner.run(context -> {
            log.error("before");
            logback.reset();
            log.error("after");
        });

        assertThat(recorded()).containsExactly("Error shop", "Error shop");
    }

    @Test
    void anAppenderThatTheApplicationDeclaresIsTheOnlyOne() {
        CatAppender declared = new CatAppender();
        declared.setContext(logback);
        declared.start();
        log.addAppender(declared);

        runner.run(context -> {
            log.error("once");
            logback.getLogger("elsewhere").error("never");
        });

        assertThat(recorded()).containsExactly("Error shop");
    }

    @Test
    void canBeSwitchedOff() {
        runner.withPropertyValues("cat.logging=false").run(context -> log.error("never"));

        assertThat(recorded()).isEmpty();
    }

    private List<String> recorded() {
        return Running.describe(recorder.calls());
    }
}
