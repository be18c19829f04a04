package io.catamount.consumer.internal.scan;

import io.catamount.common.block.Block;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.names.FoldedLabels;
import io.catamount.consumer.trace.AttributeFilter;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Holds the spans of one block against filters, all of which must match. Each value is judged once. For one thread. */
public final class FilterMatcher {
    private static final byte YES = 1;
    private static final byte NO = 2;

    private final List<AttributeFilter> filters;
    private final SpanColumn[] columns;
    private final byte[][] verdicts;

    public FilterMatcher(List<AttributeFilter> filters, Block block, FoldedLabels labels) {
        this.filters = filters;
        columns = filters.stream()
                .map(filter -> SpanColumn.of(filter.key(), block, labels))
                .toArray(SpanColumn[]::new);
        verdicts = new byte[columns.length][64];
    }

    /** False if the tree's own values rule out all its spans, which a reader can then pass over. */
    public boolean mayMatch(int tree, int root) {
        for (int number = 0; number < columns.length; number++) {
            if (columns[number].isOfTrees() && !matches(number, tree, root)) {
                return false;
            }
        }
        return true;
    }

    public boolean matches(int tree, int span) {
        for (int number = 0; number < columns.length; number++) {
            if (!matches(number, tree, span)) {
                return false;
            }
        }
        return true;
    }

    private boolean matches(int number, int tree, int span) {
        int code = columns[number].codeOf(tree, span);
        if (code >= verdicts[number].length) {
            verdicts[number] = Arrays.copyOf(verdicts[number], 2 * code);
        }
        if (verdicts[number][code] == 0) {
            AttributeFilter filter = filters.get(number);
            verdicts[number][code] =
                    isEqual(filter, columns[number].valueOf(tree, span, code)) != filter.negated() ? YES : NO;
        }
        return verdicts[number][code] == YES;
    }

    /** Answers shorten a long value, and a filter may come with either form. */
    private static boolean isEqual(AttributeFilter filter, String value) {
        return filter.value().equals(value)
                || filter.value().equals(KeyLength.shorten(value))
                || (filter.key().equals(SpanColumn.DOMAIN)
                        && ServiceKey.parse(value).isCalled(filter.value()));
    }

    public boolean hasParsedText() {
        return Stream.of(columns).anyMatch(SpanColumn::hasParsedText);
    }
}
