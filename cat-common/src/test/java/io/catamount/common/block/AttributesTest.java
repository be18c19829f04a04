package io.catamount.common.block;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.bytes.MalformedException;
import io.catamount.common.mask.Masker;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AttributesTest {
    private static final Origin SHOP = new Origin("shop@{staging}", "web", "10.0.0.1");
    private static final Masker MASKER = Masker.standard(Collections.emptyList(), Collections.emptyList());

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
    void randomAttributesLinksResourcesAndWeightsReadBack(long seed) {
        Random random = new Random(seed);
        BlockBuilder builder = new BlockBuilder();
        for (int round = 0; round < 3; round++) {
            List<MessageTree> trees = new ArrayList<>();
            for (int i = 0; i < 40; i++) {
                MessageTree tree = MessageTree.builder(
                                new Origin("d" + random.nextInt(3), "", ""), randomSpan(random, 3))
                        .resource(
                                random.nextBoolean()
                                        ? Collections.emptyMap()
                                        : Collections.singletonMap("v", "" + random.nextInt(3)))
                        .weight(1 + random.nextInt(2) * random.nextInt(1_000))
                        .build();
                if (random.nextInt(5) == 0) {
                    new TreeFlattener(builder.writer(), false).write(tree);
                    builder.writer().abandon();
                } else {
                    builder.add(tree);
                    trees.add(tree);
                }
            }
            Block block = Block.parse(builder.seal().bytes());
            for (int tree = 0; tree < trees.size(); tree++) {
                assertThat(block.tree(tree)).usingRecursiveComparison().isEqualTo(trees.get(tree));
            }
        }
    }

    private static Span randomSpan(Random random, int depth) {
        Map<String, Object> attributes = new LinkedHashMap<>();
        for (int left = random.nextInt(5); left > 0; left--) {
            Object[] values = {
                "a&b=键" + random.nextInt(4), random.nextLong(), random.nextInt(3) / 2.0, random.nextBoolean(), ""
            };
            attributes.put("k" + random.nextInt(8), values[random.nextInt(values.length)]);
        }
        Span.Builder span = Span.builder(SpanKind.TRANSACTION, "T", "n", 5)
                .attributes(attributes)
                .data(random.nextBoolean() ? "" : "text")
                .links(Collections.nCopies(random.nextInt(3), new W3cIds(random.nextLong(), 2, 3, 0)));
        for (int left = random.nextInt(depth); left > 0; left--) {
            span.child(randomSpan(random, depth - 1));
        }
        return span.build();
    }

    @Test
    void aBlockWithoutThemStaysInVersion1AndOneWithThemCanBePutInIt() {
        assertThat(blockOf(Collections.emptyMap()).version()).isEqualTo(1);
        Block block = blockOf(Collections.singletonMap("rows", 3L));
        assertThat(block.version()).isEqualTo(2);

        Block old = block.inVersion1();

        assertThat(old.version()).isEqualTo(1);
        assertThat(old.spans().data(0)).isEqualTo(block.spans().data(0)).isEqualTo("rows=3&text");
        assertThat(old.tree(0).origin().domain()).isEqualTo("shop");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "user.password|hunter2|*******",
                "db.query.parameter.0|hunter2|*******",
                "url.full|http://a/b?token=hunter2&x=1|http://a/b?token=*******&x=1",
                "db.statement|select * from t where a = 'hunter2'|select * from t where a = '*******'",
                "db.statement|SET k hunter2|SET k *******",
                "db.statement|SET k ?|SET k ?",
                "tenant|acme|acme"
            })
    void secretsAreMaskedInAttributesAndResources(String key, String value, String masked) {
        Block block = new BlockBuilder()
                .add(MessageTree.builder(SHOP, spanWith(Collections.singletonMap(key, value)))
                        .resource(Collections.singletonMap(key, value))
                        .build())
                .seal()
                .masked(MASKER);

        assertThat(block.spans().attributes(0)).containsEntry(key, masked);
        assertThat(block.trees().resource(0)).containsEntry(key, masked);
    }

    @Test
    void aSecretNumberIsMaskedToo() {
        assertThat(blockOf(Collections.singletonMap("password", 1234L))
                        .masked(MASKER)
                        .spans()
                        .attributes(0))
                .containsEntry("password", "****");
    }

    @Test
    void attributesPastTheLimitAreCountedAndALongValueIsCutBetweenCharacters() {
        Map<String, Object> many = new LinkedHashMap<>();
        many.put("long", String.join("", Collections.nCopies(30_000, "键")));
        IntStream.range(1, 600).forEach(i -> many.put("k" + i, i));

        Map<String, Object> kept = blockOf(many).spans().attributes(0);

        assertThat(kept).hasSize(513).containsEntry(TreeWriter.DROPPED_ATTRIBUTES, 88L);
        assertThat((String) kept.get("long")).hasSize(65_536 / 3).matches("键+");
    }

    @Test
    void damagedBytesAreRefusedByTheCheckOrReadWhole() {
        Random random = new Random(1);
        byte[] sound = new BlockBuilder()
                .add(MessageTree.builder(SHOP, randomSpan(new Random(3), 4))
                        .resource(Collections.singletonMap("a", "b"))
                        .build())
                .seal()
                .bytes();
        int refused = 0;
        for (int i = 0; i < 5_000; i++) {
            byte[] bytes = sound.clone();
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            Block block;
            try {
                block = Block.parse(bytes);
                block.check();
            } catch (MalformedException e) {
                refused++;
                continue;
            }
            assertThat(block.tree(0).root().data()).isNotNull();
        }
        assertThat(refused).isGreaterThan(1_000);
    }

    private static Block blockOf(Map<String, Object> attributes) {
        return new BlockBuilder()
                .add(MessageTree.builder(SHOP, spanWith(attributes)).build())
                .seal();
    }

    private static Span spanWith(Map<String, ?> attributes) {
        return Span.builder(SpanKind.TRANSACTION, "T", "n", 5)
                .attributes(attributes)
                .data("text")
                .build();
    }
}
