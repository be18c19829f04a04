package io.catamount.common.block;

import static io.catamount.common.block.RandomTrees.contents;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.catamount.common.bytes.MalformedException;
import io.catamount.common.message.MessageId;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.BlockRecord;
import io.catamount.common.schema.ClientDrop;
import io.catamount.common.schema.SpanDetail;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BlockTest {
    private static final Origin SHOP = new Origin("shop", "web-1", "10.0.0.1");
    private static final Span EVENT = Span.builder(SpanKind.EVENT, "a", "b", 5).build();

    private final BlockBuilder builder = new BlockBuilder();

    @Test
    void randomTreesComeBackAsSentFromAReusedBuilder() {
        Block previous = builder.seal();
        List<MessageTree> previousTrees = List.of();
        for (int seed = 0; seed < 150; seed++) {
            List<MessageTree> trees = new RandomTrees(seed).trees(seed % 25 == 0 ? 1_500 : seed % 20);
            trees.forEach(builder::add);
            Block block = builder.seal();

            assertThat(contents(Block.parse(block.bytes().clone())))
                    .as("seed %d", seed)
                    .isEqualTo(contents(trees));
            assertThat(contents(previous)).as("the block before seed %d", seed).isEqualTo(contents(previousTrees));
            previous = block;
            previousTrees = trees;
        }
    }

    @Test
    void anyTextIsAnId() {
        List<String> ids = List.of(
                "",
                "0",
                "00",
                "007",
                "7",
                "shop-0a-499507-0",
                "shop-0a-499507-010",
                "shop-0a-499507-10",
                "no-digits",
                "9".repeat(18),
                "9".repeat(19),
                "1234567890".repeat(3),
                "1" + "0".repeat(29),
                "0".repeat(30),
                "-1",
                "店７");
        ids.forEach(id -> builder.add(MessageTree.builder(SHOP, EVENT).id(id).build()));
        Block block = builder.seal();

        for (int tree = 0; tree < ids.size(); tree++) {
            assertThat(block.tree(tree).id()).isEqualTo(ids.get(tree));
            // A look-up splits the id that it is given, and must get the parts that were stored.
            assertThat(block.trees().idNumber(tree))
                    .isEqualTo(MessageId.parse(ids.get(tree)).number());
        }
    }

    @Test
    void carriesItsProducerDropsAndRefusalsAndTheNextBlockDoesNot() {
        ClientDrop drop = ClientDrop.newBuilder()
                .setDomain("shop")
                .setHost("h")
                .setCalls(9)
                .setFromMillis(1)
                .setToMillis(2)
                .build();
        builder.addClientDrop(drop)
                .refuse(RefusalReason.MALFORMED, "shop", "h", "first")
                .refuse(RefusalReason.TOO_OLD, "shop", "h", "old")
                .refuse(RefusalReason.MALFORMED, "shop", "h", "second")
                .refuse(RefusalReason.MALFORMED, "shop", "g", "other");
        assertThat(builder.isEmpty()).isFalse();
        Block block = Block.parse(builder.seal(-7, 42).bytes());

        assertThat(List.of(block.producer(), block.sequence())).containsExactly(-7L, 42L);
        assertThat(block.clientDrops()).containsExactly(drop);
        assertThat(block.refusals())
                .extracting(Refusal::reason, Refusal::domain, Refusal::host, Refusal::count, Refusal::example)
                .containsExactlyInAnyOrder(
                        tuple(RefusalReason.MALFORMED, "shop", "h", 2L, "first"),
                        tuple(RefusalReason.TOO_OLD, "shop", "h", 1L, "old"),
                        tuple(RefusalReason.MALFORMED, "shop", "g", 1L, "other"));
        assertThat(builder.isEmpty()).isTrue();
        assertThat(builder.seal().bytes()).isEqualTo(new BlockBuilder().seal().bytes());
    }

    @Test
    void aRefusedTreeLeavesNothingBehind() {
        Span deep = nested(TreeWriter.MAX_DEPTH);
        for (int seed = 0; seed < 10; seed++) {
            RandomTrees random = new RandomTrees(seed);
            BlockBuilder undisturbed = new BlockBuilder();
            for (MessageTree tree : random.trees(10)) {
                Span.Builder root = Span.builder(SpanKind.TRANSACTION, "lost", "lost", 1);
                random.trees(30).forEach(lost -> root.child(lost.root()));
                MessageTree refused = MessageTree.builder(
                                new Origin("lost", "", ""), root.child(deep).build())
                        .id("lost-1")
                        .parentId("lost")
                        .w3cIds(new W3cIds(1, 2, 3, 4))
                        .build();
                assertRefused(refused, RefusalReason.TOO_DEEP);
                builder.add(tree);
                undisturbed.add(tree);
            }
            assertThat(builder.seal().bytes())
                    .as("seed %d", seed)
                    .isEqualTo(undisturbed.seal().bytes());
        }
    }

    @Test
    void takesATreeAtTheDepthLimitAndNoDeeper() {
        MessageTree deepest = tree(nested(TreeWriter.MAX_DEPTH));
        assertThat(contents(builder.add(deepest).seal())).isEqualTo(contents(List.of(deepest)));
        assertRefused(tree(nested(TreeWriter.MAX_DEPTH + 1)), RefusalReason.TOO_DEEP);
    }

    @Test
    void takesATreeAtTheSpanLimitAndNoLarger() {
        Span.Builder root = Span.builder(SpanKind.TRANSACTION, "Job", "big", 1);
        IntStream.range(1, TreeWriter.MAX_SPANS).forEach(i -> root.child(EVENT));
        assertThat(builder.add(tree(root.build())).isFull()).isTrue();
        assertThat(builder.seal().spans().end(0)).isEqualTo(TreeWriter.MAX_SPANS);

        assertRefused(tree(root.child(EVENT).build()), RefusalReason.OVERSIZED);
        assertThat(builder.isEmpty()).isTrue();
    }

    @Test
    void aBuilderGoesOnAfterAHugeTree() {
        String data = "x".repeat(6 << 20);
        assertThat(builder.add(tree(
                                Span.builder(SpanKind.LOG, "", "", 1).data(data).build()))
                        .seal()
                        .tree(0)
                        .root()
                        .data())
                .isEqualTo(data);
        assertThat(contents(builder.add(tree(EVENT)).seal())).isEqualTo(contents(List.of(tree(EVENT))));
    }

    @Test
    void aNewerFormatIsRefusedByName() throws IOException {
        byte[] newer = BlockRecord.parseFrom(builder.add(tree(EVENT)).seal().bytes()).toBuilder()
                .setVersion(99)
                .build()
                .toByteArray();
        assertThatThrownBy(() -> Block.parse(newer))
                .isInstanceOf(MalformedException.class)
                .hasMessageContaining("format 99");
    }

    @Test
    void damagedBytesAreReadOrRefusedAsMalformed() {
        int refused = 0;
        for (int seed = 0; seed < 20_000; seed++) {
            Random random = new Random(seed);
            new RandomTrees(seed % 50).trees(3).forEach(builder::add);
            byte[] bytes = builder.refuse(RefusalReason.TRUNCATED, "", "", "")
                    .seal()
                    .bytes()
                    .clone();
            for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
                bytes[random.nextInt(bytes.length)] =
                        (byte) (random.nextBoolean() ? random.nextInt() : random.nextInt(8) - 1);
            }
            byte[] damaged = seed % 10 == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes;
            Throwable thrown = catchThrowable(() -> readAll(Block.parse(damaged)));
            if (thrown != null) {
                assertThat(thrown).as("seed %d", seed).isInstanceOf(MalformedException.class);
                refused++;
            }
        }
        assertThat(refused).isBetween(1_000, 19_000);
    }

    private static void readAll(Block block) {
        Calls calls = new Calls(block);
        for (int tree = 0; tree < block.treeCount(); tree++) {
            block.tree(tree);
            calls.moveTo(tree);
            int root = block.spans().root(tree);
            IntStream.range(root, block.spans().end(root)).forEach(calls::aggregate);
        }
    }

    private void assertRefused(MessageTree tree, RefusalReason reason) {
        assertThatThrownBy(() -> builder.add(tree))
                .isInstanceOfSatisfying(
                        RefusedException.class, e -> assertThat(e.reason()).isEqualTo(reason));
    }

    private static MessageTree tree(Span root) {
        return MessageTree.builder(SHOP, root).build();
    }

    private static Span nested(int levels) {
        Span span = EVENT;
        for (int level = 1; level < levels; level++) {
            span = Span.builder(SpanKind.TRANSACTION, "Deep", "level", level)
                    .child(span)
                    .build();
        }
        return span;
    }

    @Test
    void detailsCountTowardsItsSize() {
        SpanDetail detail =
                SpanDetail.newBuilder().putTags("key", "x".repeat(100_000)).build();
        MessageTree tree = MessageTree.builder(
                        SHOP,
                        Span.builder(SpanKind.EVENT, "a", "b", 5).detail(detail).build())
                .build();
        for (int i = 0; i < 11; i++) {
            builder.add(tree);
        }

        assertThat(builder.isFull()).isTrue();
        assertThat(builder.sizeBytes()).isCloseTo(builder.seal().bytes().length, within(1_000));
        assertThat(builder.sizeBytes()).isLessThan(100);
    }
}
