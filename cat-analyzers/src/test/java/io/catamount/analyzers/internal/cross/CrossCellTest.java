package io.catamount.analyzers.internal.cross;

import static io.catamount.analyzers.TestEngine.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.analyzers.TestEngine;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CrossCellTest {
    private static TestEngine engine;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException {
        engine = new TestEngine(data, NOW);
    }

    @AfterAll
    static void stop() throws IOException {
        engine.close();
    }

    @Test
    void timeOnTheWayIsGivenOnlyWhileBothEndsCountedTheSameCalls() throws IOException {
        Call asked = Call.transaction("Call", "charge", NOW, 10_000).with(Call.event("Call.app", "bank", NOW));
        engine.deliver(new Sender("till"), asked);
        engine.deliver(
                new Sender("bank"),
                Call.transaction("Service", "charge", NOW, 7_000).with(Call.event("Service.app", "till", NOW)));
        assertThat(engine.rows("cross", "till", "gapMs")).containsExactly("3.0");

        engine.deliver(new Sender("till"), asked);
        assertThat(engine.rows("cross", "till", "gapMs")).containsExactly("null");
    }
}
