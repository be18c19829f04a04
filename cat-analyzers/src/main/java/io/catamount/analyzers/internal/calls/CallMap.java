package io.catamount.analyzers.internal.calls;

import io.catamount.analyzers.internal.calls.CallTarget.Field;
import io.catamount.common.block.Block;
import io.catamount.common.block.Label;
import io.catamount.common.block.Spans;
import io.catamount.common.internal.HttpCodes;
import io.catamount.common.internal.Probes;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.Tags;
import io.catamount.common.schema.Join;
import io.catamount.common.schema.SpanDetail;
import io.catamount.consumer.analyzer.BlockDigest;
import io.catamount.consumer.analyzer.TreeView;
import io.catamount.consumer.names.FoldedLabels;
import io.catamount.consumer.report.ReportLimits;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The {@link CallTarget} of every span in a block. It is worked out in one pass, which the analyzers share, and each label is
 * read only once. Immutable.
 */
public final class CallMap {
    /** Stands for an end that the client did not name. */
    public static final String UNKNOWN = "(unknown)";

    private static final BlockDigest<CallMap> DIGEST = CallMap::new;

    private final Spans spans;
    private final FoldedLabels labels;
    private final Join join;
    private final long[] targets;
    private final char[] http;
    private final List<String> texts;
    private final BitSet probeLabels = new BitSet();

    public static CallMap of(TreeView tree) {
        return tree.digest(DIGEST);
    }

    public static CallMap of(Block block, FoldedLabels labels) {
        return new CallMap(block, labels);
    }

    private CallMap(Block block, FoldedLabels labels) {
        this.spans = block.spans();
        this.labels = labels;
        this.join = block.join();
        this.targets = new long[block.spanCount()];
        this.http = new char[block.spanCount()];
        Mapper mapper = new Mapper();
        for (int place = 0; place < block.treeCount(); place++) {
            int tree = spans.treeAt(place);
            mapper.map(spans.root(tree), spans.endOfTree(tree));
        }
        this.texts = mapper.conventions.texts;
    }

    public long target(int span) {
        return targets[span];
    }

    public Join join() {
        return join;
    }

    /** A transaction's method and status, as {@link HttpCodes#pack} gives them. */
    public int http(int span) {
        return http[span];
    }

    /** Whether a request is a health check or a scrape of metrics. */
    public boolean isProbe(int span) {
        SpanDetail detail = spans.detail(span);
        return probeLabels.get(spans.labelNumber(span)) || (detail != null && detail.getProbe());
    }

    public String text(long target, Field field) {
        return texts.get(field.in(target));
    }

    /** The request that an aggregate, or a part of a long tree, says that its calls belong to. */
    public @Nullable Label taggedRequest(int span) {
        return taggedRequest(spans.detail(span), labels);
    }

    /** The same, for a reader that needs no map of the block. */
    public static @Nullable Label taggedRequest(@Nullable SpanDetail detail, FoldedLabels labels) {
        if (detail == null || !(detail.containsTags(Tags.ENTRY_TYPE) || detail.containsTags(Tags.ENTRY_NAME))) {
            return null;
        }
        return labels.fold(detail.getTagsOrDefault(Tags.ENTRY_TYPE, ""), detail.getTagsOrDefault(Tags.ENTRY_NAME, ""));
    }

    /** These callers or callees, without the unknown and the overflow ones. */
    public static List<String> named(List<String> ends) {
        List<String> named = new ArrayList<>(ends.size());
        for (String end : ends) {
            if (!end.equals(UNKNOWN) && !end.equals(ReportLimits.OVERFLOW) && !named.contains(end)) {
                named.add(end);
            }
        }
        return named;
    }

    public static boolean canBeRequest(Label label) {
        return SpanRole.ofTransaction(label.type()).canBeRequest();
    }

    private final class Mapper {
        final NamingConventions conventions = new NamingConventions();
        private final long[] transactionByLabel = new long[spans.labelCount()];
        private final long[] eventByLabel = new long[spans.labelCount()];

        /** Spans of one label mostly share one detail, whose tags are then read once. */
        private final @Nullable SpanDetail[] detailByLabel = new SpanDetail[spans.labelCount()];

        private final long[] detailedByLabel = new long[spans.labelCount()];

        void map(int root, int end) {
            for (int span = root; span < end; span++) {
                if (spans.is(span, SpanKind.TRANSACTION)) {
                    targets[span] = ofTransaction(span);
                } else if (spans.is(span, SpanKind.EVENT) && CallTarget.role(ofEvent(span)) == SpanRole.ERROR) {
                    targets[span] = CallTarget.of(SpanRole.ERROR);
                }
            }
            if (spans.is(root, SpanKind.GROUP) || CallTarget.role(targets[root]) == SpanRole.WRAPPER) {
                targets[root] = CallTarget.of(SpanRole.WRAPPER);
                markWrappedRequests(root, end);
            } else if (CallTarget.role(targets[root]).canBeRequest() && !isInner(root)) {
                targets[root] |= CallTarget.REQUEST;
            }
        }

        private boolean isInner(int root) {
            SpanDetail detail = spans.detail(root);
            return detail != null && detail.getInner();
        }

        private void markWrappedRequests(int wrapper, int end) {
            Label ofPart = taggedRequest(wrapper);
            for (int child = wrapper + 1; child < end; child = spans.end(child)) {
                SpanRole role = CallTarget.role(targets[child]);
                boolean outermost;
                if (ofPart != null) {
                    outermost = ofPart.type().equals(labels.of(child).type())
                            && ofPart.name().equals(labels.of(child).name());
                } else if (spans.is(wrapper, SpanKind.GROUP)) {
                    outermost = taggedRequest(child) == null;
                } else {
                    // CAT's batches do not say how deep their calls were, so only the type can tell.
                    outermost = role != SpanRole.OTHER;
                }
                targets[child] |= outermost && role.canBeRequest() ? CallTarget.REQUEST : 0;
            }
        }

        private long ofTransaction(int span) {
            int label = spans.labelNumber(span);
            if (transactionByLabel[label] == 0) {
                transactionByLabel[label] = conventions.ofTransaction(labels.of(span));
                probeLabels.set(
                        label,
                        CallTarget.role(transactionByLabel[label]).canBeRequest()
                                && Probes.isName(labels.of(span).name()));
            }
            long target = transactionByLabel[label];
            SpanDetail detail = spans.detail(span);
            if (detail != null) {
                target = withDetail(span, label, detail);
                http[span] = (char) HttpCodes.pack(detail.getHttpMethod(), detail.getHttpStatus());
            }
            for (int child = span + 1, end = spans.end(span); child < end; child = spans.end(child)) {
                long hint = spans.is(child, SpanKind.EVENT) ? ofEvent(child) : 0;
                if (((hint ^ target) & CallTarget.ROLE) == 0) {
                    target = CallTarget.withHint(target, hint);
                    if (CallTarget.role(hint) == SpanRole.URL && http[span] == 0) {
                        http[span] = (char) HttpCodes.pack(NamingConventions.methodIn(spans, child), 0);
                    }
                }
            }
            return target;
        }

        @SuppressWarnings("ReferenceEquality")
        private long withDetail(int span, int label, SpanDetail detail) {
            if (detailByLabel[label] != detail) {
                long target = conventions.withTags(transactionByLabel[label], labels.of(span), detail.getTagsMap());
                detailByLabel[label] = detail;
                detailedByLabel[label] = detail.getDeferred() && CallTarget.role(target) == SpanRole.CALL
                        ? target | CallTarget.DEFERRED
                        : target;
            }
            return detailedByLabel[label];
        }

        private long ofEvent(int span) {
            int label = spans.labelNumber(span);
            if (eventByLabel[label] == 0) {
                eventByLabel[label] = conventions.ofEvent(spans.label(span));
            }
            return eventByLabel[label];
        }
    }
}
