package io.catamount.analyzers.engine;

import static io.catamount.analyzers.engine.Rig.HOUR;
import static io.catamount.analyzers.engine.Rig.TEN_O_CLOCK;
import static io.catamount.analyzers.engine.Rig.reasons;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.analyzers.internal.cross.CrossAnalyzer;
import io.catamount.analyzers.internal.dependency.DependencyAnalyzer;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A call is filed under its callee too, so a client could otherwise make a report for any number of names. */
class PeerCapTest {
    private static final int CAP = 3;
    private static final List<String> PEERS =
            IntStream.range(0, 20).mapToObj(i -> "peer" + i).toList();

    @ParameterizedTest
    @ValueSource(strings = {"cross", "dependency"})
    void peersPastTheCapFoldWhileADomainThatSendsKeepsItsCallers(String report, @TempDir Path directory)
            throws Exception {
        try (Rig rig = new Rig(directory)) {
            rig.limits = new ReportLimits(CAP, 100, 100, 100, 10_000_000);
            rig.analyzers = List.of(new CrossAnalyzer(), new DependencyAnalyzer());
            rig.start().send(List.of(rig.tree("stock", "h", Rig.call("URL", "/", rig.clock.millis()))));
            rig.send(PEERS.stream().map(peer -> callTo(rig, peer)).toList());
            rig.checkpoint();
            rig.send(List.of(callTo(rig, "stock"), callTo(rig, "stock")));
            rig.checkpoint();

            ReportResult caller = hour(rig, report, "shop");
            assertThat(calls(caller)).isEqualTo(PEERS.size() + 2);
            assertThat(caller.rows())
                    .map(row -> row.get("callee"))
                    .hasSize(CAP + 1)
                    .contains("stock", "(other)");
            assertThat(reasons(caller)).containsExactly(Caveat.Reason.CAPPED);

            List<ReportResult> peers =
                    PEERS.stream().map(peer -> hour(rig, report, peer)).toList();
            assertThat(peers).filteredOn(peer -> calls(peer) == 1).hasSize(CAP);
            assertThat(peers)
                    .filteredOn(peer -> calls(peer) == 0)
                    .hasSize(PEERS.size() - CAP)
                    .allSatisfy(peer -> assertThat(reasons(peer)).containsExactly(Caveat.Reason.CAPPED));
            assertThat(calls(hour(rig, report, "(other)"))).isEqualTo(PEERS.size() - CAP);

            assertThat(calls(hour(rig, report, "stock"))).isEqualTo(2);
            assertThat(hour(rig, report, "stock").caveats()).isEmpty();
            assertThat(rig.consumer.reports().domains()).containsExactly("shop", "stock");
        }
    }

    private static MessageTree callTo(Rig rig, String peer) {
        long now = rig.clock.millis();
        return rig.tree(
                "shop",
                "h",
                Rig.call("Call", "get", now)
                        .child(Span.builder(SpanKind.EVENT, "Call.app", peer, now)
                                .build()));
    }

    private static ReportResult hour(Rig rig, String report, String domain) {
        return rig.consumer.reports().query(report, new ReportQuery(domain, TEN_O_CLOCK, TEN_O_CLOCK + HOUR, Map.of()));
    }

    private static long calls(ReportResult result) {
        Map<?, ?> figures = result.total().get("client") instanceof Map<?, ?> client ? client : result.total();
        return figures.get("count") instanceof Long count ? count : 0;
    }
}
