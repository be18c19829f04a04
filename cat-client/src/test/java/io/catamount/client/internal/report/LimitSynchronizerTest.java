package io.catamount.client.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.UnknownFieldSet;
import io.catamount.client.GuardedClient;
import io.catamount.client.Limit;
import io.catamount.client.ManualClient;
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

class LimitSynchronizerTest {
    private static final LimitRule RATE =
            ManualClient.ruleOf(Limit.rate("r", 10).on("URL", "/pay"));

    @TempDir
    Path folder;

    private GuardedClient flow;

    private LimitSynchronizer start() {
        flow = new GuardedClient();
        return new LimitSynchronizer(flow.rig.tracer, folder.resolve("a/limits"));
    }

    @Test
    void aShareIsKeptUntilAnotherComesAlsoAcrossARestart() {
        LimitSet.Builder set = LimitSet.newBuilder().addRules(RATE.toBuilder().setShared(true));
        LimitSynchronizer keeper = start();
        keeper.apply(set.clone().putShares("r", 4).build());
        keeper.tick();

        keeper = start();
        keeper.apply(set.build());
        assertThat(flow.passesOf(30)).isEqualTo(4);
        flow.after(2_000);
        assertThat(keeper.tick().getDemandMap()).containsExactly(Map.entry("r", 15.0));
    }

    @Test
    void rulesThatWereRemovedDoNotComeBackAtARestart() {
        LimitSynchronizer keeper = start();
        for (LimitSet set : List.of(
                LimitSet.newBuilder().setVersion(1).addRules(RATE).build(),
                LimitSet.newBuilder().setVersion(2).build())) {
            keeper.apply(set);
            keeper.tick();
        }

        start();
        assertThat(flow.passesOf(30)).isEqualTo(30);
    }

    @Test
    void aServerThatHasLostItsDataTakesNoRulesAway() {
        LimitSynchronizer keeper = start();
        keeper.apply(LimitSet.newBuilder().setVersion(7).addRules(RATE).build());

        assertThat(keeper.apply(LimitSet.getDefaultInstance()).getVersion()).isEqualTo(7);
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

        assertThat(start().apply(set).getSkippedList()).containsExactly("kind", "field");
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
            LimitSynchronizer keeper = start();
            keeper.apply(LimitSet.newBuilder().addRules(RATE).build());
            keeper.tick();

            assertThat(SavedLimits.parseFrom(Files.readAllBytes(file)).getFormat())
                    .isEqualTo(Math.max(1, format));
        }
    }
}
