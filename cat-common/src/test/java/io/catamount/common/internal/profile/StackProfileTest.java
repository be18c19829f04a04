package io.catamount.common.internal.profile;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class StackProfileTest {
    @Test
    void aProfileComesBackWholeFromABlockAndFromBytes() {
        Random random = new Random(1);
        for (int run = 0; run < 200; run++) {
            StackProfile sent = randomProfile(random);
            BlockBuilder builder = new BlockBuilder();
            builder.add(MessageTree.builder(new Origin("shop", "box", ""), sent.toSpan(1_000))
                    .build());
            Block block = Block.parse(builder.seal(1, 1).bytes());

            assertThat(block.spans().isProfile(0)).isTrue();
            assertThat(List.of(StackProfile.of(block.tree(0).root()), StackProfile.fromBytes(sent.toBytes())))
                    .allSatisfy(read -> assertThat(describe(read)).isEqualTo(describe(sent)));
        }
    }

    @Test
    void damagedBytesAreReadOrCalledMalformed() {
        Random random = new Random(2);
        int refused = 0;
        for (int run = 0; run < 3_000; run++) {
            byte[] bytes = randomProfile(random).toBytes();
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            try {
                StackProfile.fromBytes(run % 2 == 0 ? bytes : Arrays.copyOf(bytes, random.nextInt(bytes.length)));
            } catch (MalformedException e) {
                refused++;
            }
        }
        assertThat(refused).isBetween(1_500, 2_999);
    }

    @Test
    void aFrameCannotEndALineAndAThreadsNameLosesItsUrl() {
        SpanName name = new SpanName("URL", "/pay");
        ThreadStack stack =
                new ThreadStack(ThreadStack.State.BLOCKED, List.of("a;b\nc"), "Lock", "OkHttp https://ann:secret@host");
        ThreadStack read = StackProfile.fromBytes(new StackProfile(
                                StackProfile.Kind.MERGED,
                                0,
                                List.of(new StackSample(name, name, 0, false, stack, 1, 1)))
                        .toBytes())
                .samples
                .get(0)
                .stack;

        assertThat(read.frames).containsExactly("a_b_c");
        assertThat(read.owner).isEqualTo("OkHttp https");
    }

    private static StackProfile randomProfile(Random random) {
        List<StackSample> samples = new ArrayList<>();
        for (int left = 1 + random.nextInt(6); left > 0; left--) {
            samples.add(new StackSample(
                    new SpanName("URL", "/页" + random.nextInt(2)),
                    new SpanName("SQL", "q" + random.nextInt(3)),
                    random.nextLong(),
                    random.nextBoolean(),
                    new ThreadStack(
                            ThreadStack.State.values()[random.nextInt(3)],
                            random.ints(random.nextInt(20), 0, 30)
                                    .mapToObj(frame -> "Shop.m:" + frame)
                                    .toList(),
                            "Lock".repeat(random.nextInt(2)),
                            "worker".repeat(random.nextInt(2))),
                    random.nextLong(1L << 40),
                    random.nextInt(1_000)));
        }
        return new StackProfile(StackProfile.Kind.values()[random.nextInt(4)], random.nextInt(1 << 30), samples);
    }

    private static List<Object> describe(StackProfile profile) {
        return List.of(
                profile.kind,
                profile.ageMicros,
                profile.samples.stream()
                        .map(one ->
                                List.of(one.request, one.span, one.spanId, one.slow, one.stack, one.micros, one.count))
                        .toList());
    }
}
