package io.catamount.remoting.receiver;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.block.Block;
import io.catamount.common.block.Refusal;
import io.catamount.common.block.RefusalReason;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class OpenBlocksTest {
    private final OpenBlocks lanes = new OpenBlocks(32 << 20);

    @Test
    void lightTrafficSharesOneBlockAndWaitsLittle() {
        round(lanes, 100);

        assertThat(round(lanes, 100)).hasSize(1);
        assertThat(lanes.lingerMillis()).isEqualTo(200);
    }

    @Test
    void heavyTrafficIsSplitByDomainUntilItEbbs() {
        round(lanes, 20_000);
        assertThat(lanes.lingerMillis()).isEqualTo(600);

        List<Block> blocks = round(lanes, 100);

        assertThat(blocks).hasSize(8);
        assertThat(blocks.stream().flatMap(block -> block.refusals().stream()).map(Refusal::domain))
                .hasSize(50)
                .doesNotHaveDuplicates();
        assertThat(round(lanes, 100)).hasSize(1);
    }

    @Test
    void aSmallHeapAllowsOneLane() {
        OpenBlocks small = new OpenBlocks(4 << 20);
        round(small, 20_000);

        assertThat(round(small, 100)).hasSize(1);
    }

    private static List<Block> round(OpenBlocks lanes, int frames) {
        for (int frame = 0; frame < frames; frame++) {
            String domain = "app" + frame % 50;
            lanes.of(domain.hashCode()).refuse(RefusalReason.OVERSIZED, domain, "host", "");
        }
        List<Block> blocks = new ArrayList<>();
        lanes.sealAll(blocks::add);
        return blocks;
    }
}
