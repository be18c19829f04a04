package io.catamount.log4j2;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.client.Cat;
import io.catamount.client.RecordedCall;
import io.catamount.client.Recorder;
import io.catamount.client.Transaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.junit.jupiter.api.Test;

class Log4j2Test {
    private static final Logger LOG = LogManager.getLogger("shop.Stock");

    @Test
    void linesGoToTheTraceErrorsBecomeProblemsAndOtherAppendersGetTheId() throws IOException {
        Recorder recorder = new Recorder();
        Cat.install(recorder.catamount());

        Transaction job = Cat.transaction("Job", "count");
        LOG.debug("filtered out");
        LOG.warn("{} left", 2);
        job.close();
        LOG.info("idle");
        LOG.fatal("no disk", new IOException("full"));

        List<RecordedCall> calls = recorder.calls();
        assertThat(calls)
                .map(Object::toString)
                .containsExactly("Job count", "Log WARN", "Exception java.io.IOException (ERROR)");
        assertThat(calls.get(1).data()).isEqualTo("shop.Stock: 2 left");
        assertThat(calls.get(2).data()).contains("full", "at io.catamount.log4j2.Log4j2Test", "Logged: no disk");
        assertThat(Files.readAllLines(Path.of("target/test.log")))
                .contains("[" + job.traceId() + "] 2 left", "[] idle");
    }
}
