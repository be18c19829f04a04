package io.catamount.common.block;

import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.Aggregate;
import io.catamount.common.schema.SpanDetail;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How many calls each span of one tree counts as. An instance is moved from tree to tree, so it is for one thread at a time.
 *
 * <p>Most spans are one call. A span with an {@link #aggregate} is many. And a CAT client cuts a long tree into parts that
 * each repeat the root: only the last part's root is a call, and it may carry the true duration in an event.
 */
public final class Calls {
    static final char BATCH_MARK = '@';
    private static final Pattern DIGITS = Pattern.compile("\\d{1,18}");

    private final Trees trees;
    private final Spans spans;

    private boolean ordinary = true;

    private boolean cat;
    private int root;
    private long weight = 1;
    private long rootMicros;

    /** The event that points to the next part, or -1 if this is the last or only part. */
    private int nextPartEvent = -1;

    /** A reader asks about one span several times, and a batch is parsed from text. */
    private int batchSpan = -1;

    private @Nullable Aggregate batch;

    public Calls(Block block) {
        trees = block.trees();
        spans = block.spans();
    }

    public void moveTo(int tree) {
        ordinary = spans.isOrdinary(tree);
        weight = trees.weight(tree);
        root = -1;
        nextPartEvent = -1;
        if (!ordinary) {
            examine(tree);
        }
    }

    static boolean marksACut(Label last) {
        return last.is("RemoteCall", "Next") || last.is("TruncatedTransaction", "TotalDuration");
    }

    private void examine(int tree) {
        cat = trees.followsCatConventions(tree);
        root = spans.root(tree);
        rootMicros = spans.durationMicros(root);
        int last = spans.endOfTree(tree) - 1;
        if (!cat
                || last == root
                || !spans.is(last, SpanKind.EVENT)
                || !marksACut(spans.label(last))
                || !isChildOfRoot(last)) {
            return;
        }
        if (spans.label(last).is("RemoteCall", "Next")) {
            nextPartEvent = last;
        } else if (DIGITS.matcher(spans.data(last)).matches()) {
            rootMicros = Long.parseLong(spans.data(last));
        }
    }

    /** How many calls each single call of the tree counts as. See {@code MessageTree.weight}. */
    public long weight() {
        return weight;
    }

    /** Whether a transaction or event stands for at least one call here. */
    public boolean counts(int span) {
        Aggregate aggregate = aggregate(span);
        return aggregate == null ? !isProvisional(span) : aggregate.getCount() > 0;
    }

    /** How many calls that flow control refused the span stands for. They never ran, so it {@link #counts} as none. */
    public long blocked(int span) {
        SpanDetail detail = ordinary ? null : spans.detail(span);
        return detail == null || !detail.getBlocked()
                ? 0
                : detail.hasAggregate() ? detail.getAggregate().getCount() : 1;
    }

    /** Whether a report that shows blocked calls has anything to take from the span. */
    public boolean countsOrIsBlocked(int span) {
        return counts(span) || blocked(span) > 0;
    }

    /** Whether the span is the root of a tree that goes on in a later part, where it is counted. */
    public boolean isProvisional(int span) {
        return span == root && nextPartEvent >= 0;
    }

    /**
     * Whether the transaction may have been open when its tree was cut. The next part then repeats it, but nothing on
     * the wire tells such a copy from a call that had just ended.
     */
    public boolean mayBeRepeated(int span) {
        return nextPartEvent >= 0 && spans.end(span) == nextPartEvent && !spans.failed(span);
    }

    public long durationMicros(int span) {
        return span == root ? rootMicros : spans.durationMicros(span);
    }

    /** The calls that the client counted itself and sent in this span's place, or null if it is a single call. For
     * {@link #blocked} calls it is empty. */
    public @Nullable Aggregate aggregate(int span) {
        return ordinary ? null : findAggregate(span);
    }

    private @Nullable Aggregate findAggregate(int span) {
        if (!cat) {
            SpanDetail detail = spans.detail(span);
            if (detail != null && detail.getBlocked()) {
                return Aggregate.getDefaultInstance();
            }
            return detail != null && detail.hasAggregate() ? detail.getAggregate() : null;
        }
        if (!spans.dataStartsWith(span, BATCH_MARK)) {
            return null;
        }
        if (span != batchSpan) {
            batchSpan = span;
            batch = spans.is(span, SpanKind.TRANSACTION)
                    ? CatBatches.ofTransactions(spans.data(span))
                    : CatBatches.ofEvents(spans.data(span));
        }
        return batch;
    }

    private boolean isChildOfRoot(int span) {
        int child = root + 1;
        while (child < span) {
            child = spans.end(child);
        }
        return child == span;
    }
}
