package io.catamount.consumer.names;

import io.catamount.common.block.Label;
import io.catamount.common.block.Spans;
import org.jspecify.annotations.Nullable;

/** One block's labels after {@link NameRules#fold}. Safe for any thread. */
public final class FoldedLabels {
    /** In a flood of names each is used once, and keeping them would only multiply the block's size. */
    private static final int MAX_KEPT = 16_384;

    private final NameRules rules;
    private final Spans spans;

    /** Filled without a lock: labels are immutable, so a race only makes one twice. */
    private final @Nullable Label[] labels;

    FoldedLabels(NameRules rules, Spans spans) {
        this.rules = rules;
        this.spans = spans;
        this.labels = new Label[Math.min(spans.labelCount(), MAX_KEPT)];
    }

    public Label fold(String type, String name) {
        return new Label(type, rules.fold(type, name));
    }

    public Label of(int span) {
        int number = spans.labelNumber(span);
        Label label = number < labels.length ? labels[number] : null;
        if (label == null) {
            Label sent = spans.label(span);
            label = fold(sent.type(), sent.name());
            if (number < labels.length) {
                labels[number] = label;
            }
        }
        return label;
    }
}
