package io.catamount.analyzers.internal.caveats;

import static io.catamount.analyzers.TestEngine.MINUTE;
import static io.catamount.analyzers.TestEngine.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.analyzers.TestEngine;
import io.catamount.testkit.Api;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PeerCaveatsTest {
    @TempDir
    Path data;

    @Test
    void aSamplingPeerMarksTheReportsThatHoldOnlyItsSample() throws IOException {
        try (TestEngine engine = new TestEngine(data, NOW)) {
            engine.deliver(new Sender("shop"), callTo("stock"), batchOf("Call"));
            engine.deliver(new Sender("mail"), callTo("relay"), callTo("stock"));
            engine.deliver(new Sender("relay"), batchOf("Service"));
            engine.deliver(new Sender("web"), callTo("stock"));

            assertThat(reasons(engine, "cross", "stock")).containsExactly("unattributed");
            assertThat(reasons(engine, "dependency", "stock")).containsExactly("unattributed");
            assertThat(reasons(engine, "cross", "mail")).containsExactly("unattributed");
            assertThat(reasons(engine, "dependency", "mail")).isEmpty();
            assertThat(reasons(engine, "cross", "web")).isEmpty();
        }
    }

    private static Call callTo(String callee) {
        return Call.transaction("Call", "take", NOW, 5_000).with(Call.event("Call.app", callee, NOW));
    }

    private static Call batchOf(String type) {
        return Call.transaction("System", "TransactionAggregator", NOW, 0)
                .with(Call.transaction(type, "take", NOW, 0).data("@99;0;495;5,99;"));
    }

    private static List<String> reasons(TestEngine engine, String analyzer, String domain) {
        return Api.reasons(engine.report(analyzer, domain, NOW, NOW + MINUTE));
    }
}
