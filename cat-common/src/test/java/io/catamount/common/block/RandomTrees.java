package io.catamount.common.block;

import com.google.protobuf.ByteString;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.ThreadInfo;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.Aggregate;
import io.catamount.common.schema.MetricValue;
import io.catamount.common.schema.SpanDetail;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded trees that use every field, and a form in which two trees can be compared. */
final class RandomTrees {
    private static final List<SpanKind> KINDS = List.of(SpanKind.values());
    private static final List<String> WORDS =
            List.of("", "0", "URL", "SQL", "ERROR", "下单", "🛒", "a\tb\n\0", "@1;0", "12345678", "x".repeat(300));

    private final Random random;

    RandomTrees(long seed) {
        random = new Random(seed);
    }

    List<MessageTree> trees(int count) {
        return Stream.generate(this::tree).limit(count).toList();
    }

    MessageTree tree() {
        return MessageTree.builder(new Origin(word(), word(), word()), span(0))
                .thread(new ThreadInfo(word(), word(), word()))
                .id(word() + (random.nextBoolean() ? "" : random.nextInt(1_000)))
                .parentId(word())
                .rootId(word())
                .session(word())
                .followsCatConventions(random.nextBoolean())
                .w3cIds(
                        random.nextBoolean()
                                ? null
                                : new W3cIds(
                                        random.nextLong(), random.nextLong(), random.nextLong(), random.nextLong()))
                .build();
    }

    private Span span(int depth) {
        SpanKind kind = random.nextBoolean() ? SpanKind.TRANSACTION : KINDS.get(random.nextInt(KINDS.size()));
        long start = random.nextInt(20) == 0 ? random.nextLong() : 1_773_136_800_000L + random.nextInt(100_000);
        Span.Builder span = Span.builder(kind, word(), word(), start)
                .status(word())
                .data(word())
                .detail(random.nextInt(4) == 0 ? detail() : null);
        if (kind.canHaveChildren()) {
            span.durationMicros(random.nextLong() >>> (1 + random.nextInt(63)));
            for (int children = depth < 4 ? random.nextInt(4) : 0; children > 0; children--) {
                span.child(span(depth + 1));
            }
        }
        return span.build();
    }

    private SpanDetail detail() {
        return SpanDetail.newBuilder()
                .setW3CSpanId(random.nextLong())
                .setBlocked(random.nextBoolean())
                .putTags(word(), word())
                .setMetric(MetricValue.newBuilder().setCount(random.nextInt(9)).setSum(random.nextGaussian()))
                .setAggregate(Aggregate.newBuilder()
                        .setCount(random.nextInt(99))
                        .setHistogram(ByteString.copyFromUtf8(word())))
                .build();
    }

    private String word() {
        return random.nextInt(4) == 0 ? "name-" + random.nextInt(5_000) : WORDS.get(random.nextInt(WORDS.size()));
    }

    static List<List<?>> contents(Block block) {
        return contents(
                IntStream.range(0, block.treeCount()).mapToObj(block::tree).toList());
    }

    /** A line for each tree's header and each of its spans. */
    static List<List<?>> contents(List<MessageTree> trees) {
        List<List<?>> lines = new ArrayList<>();
        for (MessageTree tree : trees) {
            Origin origin = tree.origin();
            ThreadInfo thread = tree.thread();
            W3cIds ids = tree.w3cIds();
            lines.add(List.of(
                    origin.domain(), origin.hostName(), origin.address(), thread.group(), thread.id(), thread.name()));
            lines.add(List.of(tree.id(), tree.parentId(), tree.rootId(), tree.session(), tree.followsCatConventions()));
            if (ids != null) {
                lines.add(List.of(ids.traceIdHigh(), ids.traceIdLow(), ids.spanId(), ids.parentSpanId()));
            }
            tree.walk((span, depth) -> lines.add(Arrays.asList(
                    depth,
                    span.kind(),
                    span.type(),
                    span.name(),
                    span.startMillis(),
                    span.durationMicros(),
                    span.status(),
                    span.data(),
                    span.detail())));
        }
        return lines;
    }
}
