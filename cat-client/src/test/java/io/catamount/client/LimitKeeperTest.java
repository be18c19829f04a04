package io.catamount.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.UnknownFieldSet;
import io.catamount.common.schema.LimitRule;
import io.catamount.common.schema.LimitSet;
import io.catamount.common.schema.SavedLimits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LimitKeeperTest {
    private static final LimitRule RATE = Limit.rate("r", 10).on("URL", "/pay").rule;

    @TempDir
    Path folder;

    private FlowRig flow;

    private LimitKeeper start() {
        flow = new FlowRig();
        return new LimitKeeper(flow.rig.tracer, new LimitsFile(folder.resolve("a/limits"), flow.rig.tracer.faults));
    }

    @Test
    void aShareIsKeptUntilAnotherComesAlsoAcrossARestart() {
        LimitSet.Builder set = LimitSet.newBuilder().addRules(RATE.toBuilder().setShared(true));
        LimitKeeper keeper = start();
        keeper.take(set.clone().putShares("r", 4).build());
        keeper.tick();

        keeper = start();
        keeper.take(set.build());
        assertThat(flow.passesOf(30)).isEqualTo(4);
        flow.after(2_000);
        assertThat(keeper.tick().getDemandMap()).containsExactly(Map.entry("r", 15.0));
    }

    @Test
    void rulesThatWereRemovedDoNotComeBackAtARestart() {
        LimitKeeper keeper = start();
        for (LimitSet set : List.of(
                LimitSet.newBuilder().setVersion(1).addRules(RATE).build(),
                LimitSet.newBuilder().setVersion(2).build())) {
            keeper.take(set);
            keeper.tick();
        }

        start();
        assertThat(flow.passesOf(30)).isEqualTo(30);
    }

    @Test
    void aServerThatHasLostItsDataTakesNoRulesAway() {
        LimitKeeper keeper = start();
        keeper.take(LimitSet.newBuilder().setVersion(7).addRules(RATE).build());

        assertThat(keeper.take(LimitSet.getDefaultInstance()).getVersion()).isEqualTo(7);
        assertThat(flow.passesOf(30)).isEqualTo(10);
    }

    @Test
    void rulesFromANewerServerAreSkippedByNameAndTheRestHold() {
        LimitRule.Builder none = RATE.toBuilder().setLimit(0);
        LimitSet set = LimitSet.newBuilder()
                .addRules(RATE)
                .addRules(none.clone().setName("kind").setKindValue(99))
                .addRules(none.setName("field")
                        .setUnknownFields(UnknownFieldSet.newBuilder()
                                .mergeVarintField(99, 1)
                                .build()))
                .build();

        assertThat(start().take(set).getSkippedList()).containsExactly("kind", "field");
        assertThat(flow.passesOf(30)).isEqualTo(10);
    }

    @Test
    void aDamagedFileIsReplacedAndANewerOneIsLeftAlone() throws IOException {
        Path file = Files.createDirectory(folder.resolve("a")).resolve("limits");
        for (int format : List.of(0, 2)) {
            byte[] found = format == 0
                    ? new byte[] {-1, -1}
                    : SavedLimits.newBuilder().setFormat(format).build().toByteArray();
            Files.write(file, found);
            LimitKeeper keeper = start();
            keeper.take(LimitSet.newBuilder().addRules(RATE).build());
            keeper.tick();

            assertThat(SavedLimits.parseFrom(Files.readAllBytes(file)).getFormat())
                    .isEqualTo(Math.max(1, format));
        }
    }
}
