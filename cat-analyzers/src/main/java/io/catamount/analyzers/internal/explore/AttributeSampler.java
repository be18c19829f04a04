package io.catamount.analyzers.internal.explore;

import io.catamount.common.block.Block;
import io.catamount.common.block.SpanAttributes;
import io.catamount.consumer.internal.scan.BlockScan;
import io.catamount.consumer.internal.scan.ScanJob;
import io.catamount.consumer.internal.scan.SpanColumn;
import io.catamount.consumer.internal.scan.TextAttributes;
import io.catamount.consumer.names.FoldedLabels;
import io.catamount.consumer.report.Caveat;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Takes an even sample of the selected spans inside a region, and one of those outside, each span with all its attributes. */
final class AttributeSampler extends SelectionReader {
    static final ScanJob<Question, Part> JOB =
            new ScanJob<>("attributeSample", Question.class, Part.class, AttributeSampler::scan);

    static final int MAX_SPANS = 1_500;

    /** A longer value is a statement or a payload, by which nobody groups. */
    private static final int MAX_VALUE_CHARS = 200;

    private static final int MAX_ATTRIBUTES = 100;
    private static final long MIX = 0x9E3779B97F4A7C15L;

    record Question(SpanSelection selection, SpanRegion region) {}

    /** A sample is the spans with the lowest draws, so samples merge. */
    record Drawn(long draw, boolean inside, Map<String, String> attributes) {}

    record Part(List<Drawn> spans, long inside, long outside, List<Caveat> caveats) {}

    private final SpanRegion region;
    private final List<PriorityQueue<Drawn>> outsideAndInside = Stream.generate(() ->
                    new PriorityQueue<>(Comparator.comparingLong(Drawn::draw).reversed()))
            .limit(2)
            .toList();
    private final Map<String, String> texts = new HashMap<>();
    private long inside;
    private long outside;

    private AttributeSampler(Question question) {
        super(question.selection);
        region = question.region;
    }

    private static Part scan(Question question, BlockScan blocks) {
        List<AttributeSampler> readers = blocks.newReaders(() -> new AttributeSampler(question));
        question.selection.scan(blocks, readers);
        return merge(readers.stream()
                .map(reader -> new Part(
                        reader.outsideAndInside.stream()
                                .flatMap(Collection::stream)
                                .toList(),
                        reader.inside,
                        reader.outside,
                        caveatsOf(readers)))
                .toList());
    }

    static Part merge(List<Part> parts) {
        return new Part(
                Stream.of(true, false)
                        .flatMap(side -> parts.stream()
                                .flatMap(part -> part.spans.stream())
                                .filter(span -> span.inside == side)
                                .sorted(Comparator.comparingLong(Drawn::draw))
                                .limit(MAX_SPANS))
                        .toList(),
                parts.stream().mapToLong(Part::inside).sum(),
                parts.stream().mapToLong(Part::outside).sum(),
                parts.stream().flatMap(part -> part.caveats.stream()).distinct().toList());
    }

    @Override
    SpanVisitor begin(Block block, FoldedLabels labels) {
        long seed = (block.trees().startMillis(0) * MIX + block.bytes().length) * MIX;
        List<SpanColumn> builtIn = SpanColumn.BUILT_IN_KEYS.stream()
                .map(key -> SpanColumn.of(key, block, labels))
                .toList();
        texts.clear();
        return new SpanVisitor() {
            private boolean parsedText;

            @Override
            public void visit(int tree, int span, long micros, long weight) {
                boolean isInside = region.holds(block.trees().startMillis(tree), micros);
                inside += isInside ? weight : 0;
                outside += isInside ? 0 : weight;
                long mixed = (seed + span) * MIX;
                long draw = (mixed ^ (mixed >>> 32)) * MIX;
                PriorityQueue<Drawn> sample = outsideAndInside.get(isInside ? 1 : 0);
                if (sample.size() < MAX_SPANS || draw < sample.element().draw) {
                    sample.add(new Drawn(draw, isInside, attributesOf(tree, span)));
                    if (sample.size() > MAX_SPANS) {
                        sample.remove();
                    }
                }
            }

            /** The first value of a key stands, in the order in which a filter would look. */
            private Map<String, String> attributesOf(int tree, int span) {
                Map<String, String> attributes = new HashMap<>();
                BiConsumer<String, String> note = (key, value) -> {
                    if (!value.isEmpty() && value.length() <= MAX_VALUE_CHARS && attributes.size() < MAX_ATTRIBUTES) {
                        attributes.putIfAbsent(key, texts.computeIfAbsent(value, same -> same));
                    }
                };
                IntStream.range(0, builtIn.size())
                        .forEach(key -> note.accept(
                                SpanColumn.BUILT_IN_KEYS.get(key),
                                builtIn.get(key).valueOf(tree, span, 0)));
                SpanAttributes own = block.spans().attributes();
                IntStream.range(0, own.countOf(span))
                        .forEach(place -> note.accept(
                                own.key(own.keyAt(span, place)),
                                own.text(own.keyAt(span, place), own.valueAt(span, place))));
                int before = attributes.size();
                TextAttributes.forEach(block.spans().text(span), note);
                parsedText |= attributes.size() > before;
                block.trees().resource(tree).forEach(note);
                return attributes;
            }

            @Override
            public boolean end() {
                return parsedText;
            }
        };
    }
}
