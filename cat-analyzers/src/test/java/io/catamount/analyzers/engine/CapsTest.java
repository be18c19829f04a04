package io.catamount.analyzers.engine;

import static io.catamount.analyzers.engine.Rig.HOUR;
import static io.catamount.analyzers.engine.Rig.TEN_O_CLOCK;
import static io.catamount.analyzers.engine.Rig.call;
import static io.catamount.analyzers.engine.Rig.count;
import static io.catamount.analyzers.engine.Rig.reasons;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.catamount.common.message.MessageTree;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CapsTest {
    private Rig rig;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        rig = new Rig(directory);
        rig.limits = new ReportLimits(3, 10, 10, 1_000, 100_000);
        rig.start();
    }

    @AfterEach
    void stop() throws Exception {
        rig.close();
    }

    @Test
    void aNameThatTurnsBusyOrFailsAfterAFloodGetsARowMarkedAsALowerBound() {
        rig.send(rig.urls("/steady", 50));
        rig.send(flood(0, 500));
        rig.checkpoint();
        rig.send(rig.urls("/steady", 50));
        rig.send(rig.urls("/busy", 30));
        rig.send(List.of(rig.tree(
                "shop", "h", call("URL", "/zz-failing", rig.clock.millis()).status("ERROR"))));
        rig.send(flood(500, 500));

        ReportResult result = rig.urlRows();
        assertThat(count(result)).isEqualTo(1_131);
        assertThat(reasons(result)).containsExactly(Caveat.Reason.CAPPED);
        assertThat(result.rows())
                .hasSize(11)
                .map(row -> tuple(row.get("name"), row.get("count"), row.get("lowerBound"), row.get("overflow")))
                .contains(
                        tuple("/steady", 100L, null, null),
                        tuple("/busy", 30L, true, null),
                        tuple("/zz-failing", 1L, true, null),
                        tuple("(other)", 993L, null, true));
        assertThat(inHour("shop").caveats()).as("the type's total is whole").isEmpty();
    }

    @Test
    void aSliceThatWouldTakeTooMuchHeapFoldsItsWidestDimension() {
        rig.send(IntStream.range(0, 900)
                .mapToObj(host -> rig.tree("shop", "h" + host, call("URL", "/a", rig.clock.millis())))
                .toList());
        rig.checkpoint();
        ReportResult hosts = rig.consumer
                .reports()
                .query(
                        "transaction",
                        new ReportQuery("shop", TEN_O_CLOCK, TEN_O_CLOCK + HOUR, Map.of())
                                .withRowsFor(List.of("host")));
        assertThat(hosts.rows().size()).isBetween(100, 230);
        assertThat(count(hosts)).isEqualTo(900);
        assertThat(reasons(hosts)).containsExactly(Caveat.Reason.CAPPED);
        assertThat(rig.urlRows().caveats()).isEmpty();
    }

    @Test
    void junkDomainsFoldIntoOneWhileABusyNewcomerStillGetsIn() {
        rig.send(rig.urls("/a", 1));
        rig.send(IntStream.range(0, 100)
                .mapToObj(number -> rig.tree("junk" + number, "h", call("URL", "/a", rig.clock.millis())))
                .toList());
        rig.send(Collections.nCopies(400, rig.tree("newcomer", "h", call("URL", "/a", rig.clock.millis()))));

        assertThat(rig.consumer.reports().domains()).containsExactly("(other)", "junk0", "junk1", "newcomer", "shop");
        assertThat(count(inHour("(other)"))).isEqualTo(98);
        assertThat(count(inHour("newcomer"))).isEqualTo(400);
        assertThat(reasons(inHour("newcomer"))).containsExactly(Caveat.Reason.CAPPED);
        assertThat(reasons(inHour("junk50"))).containsExactly(Caveat.Reason.CAPPED);
        assertThat(inHour("shop").caveats()).isEmpty();
    }

    @Test
    void veryLongNamesAreShortenedButStayApartAndCanBeAskedForInFull() {
        String stem = "/" + "x".repeat(10_000);
        rig.send(rig.urls(stem + "a", 2));
        rig.send(rig.urls(stem + "b", 3));
        assertThat(rig.urlRows().rows())
                .hasSize(2)
                .allSatisfy(row -> assertThat((String) row.get("name")).hasSizeLessThan(1_025));
        assertThat(count(rig.transactions("shop", TEN_O_CLOCK, TEN_O_CLOCK + HOUR, Map.of("name", stem + "b"))))
                .isEqualTo(3);
    }

    @Test
    void raisingTheCapOnDomainsDoesNotHideWhatWasFolded() throws Exception {
        for (String domain : List.of("a", "b", "c", "late")) {
            rig.send(List.of(rig.tree(domain, "h", call("URL", "/a", rig.clock.millis()))));
        }
        rig.limits = ReportLimits.defaults();
        rig.restart();
        rig.send(List.of(rig.tree("late", "h", call("URL", "/a", rig.clock.millis()))));
        assertThat(count(inHour("late"))).isEqualTo(1);
        assertThat(reasons(inHour("late"))).containsExactly(Caveat.Reason.CAPPED);
    }

    private ReportResult inHour(String domain) {
        return rig.transactions(domain, TEN_O_CLOCK, TEN_O_CLOCK + HOUR, Map.of());
    }

    private List<MessageTree> flood(int first, int count) {
        return IntStream.range(first, first + count)
                .mapToObj(number -> rig.urls("/item-" + number, 1).get(0))
                .toList();
    }
}
