package io.catamount.consumer.internal.scan;

import static java.util.Objects.requireNonNull;

import io.catamount.common.block.Block;
import io.catamount.common.block.SpanAttributes;
import io.catamount.common.block.Spans;
import io.catamount.common.block.Trees;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** The column of an attribute: the span's own value, or else that in its free text, or else its resource's. */
final class AttributeValues extends SpanColumn {
    private final String key;
    private final Trees trees;
    private final Spans spans;
    private final SpanAttributes attributes;
    private final int keyNumber;

    // The codes of the block's dictionary come first, then one for each resource, and then those of parsed values.
    private final int firstOfResources;
    private final int firstParsed;
    private final Map<String, Integer> parsed = new HashMap<>();

    AttributeValues(String key, Block block) {
        this.key = key;
        trees = block.trees();
        spans = block.spans();
        attributes = spans.attributes();
        keyNumber = IntStream.range(0, attributes.keyCount())
                .filter(number -> attributes.key(number).equals(key))
                .findFirst()
                .orElse(-1);
        firstOfResources = keyNumber < 0 ? 0 : attributes.valueCount(keyNumber);
        firstParsed = firstOfResources
                + 2
                + IntStream.range(0, trees.count())
                        .map(trees::resourceNumber)
                        .max()
                        .orElse(0);
    }

    @Override
    public int codeOf(int tree, int span) {
        int own = keyNumber < 0 ? -1 : attributes.valueOf(span, keyNumber);
        if (own >= 0) {
            return own;
        }
        String inText = spans.hasText(span) ? TextAttributes.valueIn(spans.text(span), key) : null;
        return inText == null
                ? firstOfResources + 1 + trees.resourceNumber(tree)
                : firstParsed + parsed.computeIfAbsent(inText, absent -> parsed.size());
    }

    @Override
    public String valueOf(int tree, int span, int code) {
        if (code < firstOfResources) {
            return attributes.text(keyNumber, code);
        }
        return code < firstParsed
                ? trees.resource(tree).getOrDefault(key, "")
                : requireNonNull(TextAttributes.valueIn(spans.text(span), key));
    }

    @Override
    public boolean isOfTrees() {
        return keyNumber < 0 && !spans.anyHasText();
    }

    @Override
    public boolean hasParsedText() {
        return !parsed.isEmpty();
    }
}
