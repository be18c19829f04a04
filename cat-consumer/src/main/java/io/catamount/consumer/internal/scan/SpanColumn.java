package io.catamount.consumer.internal.scan;

import io.catamount.common.block.Block;
import io.catamount.common.block.Spans;
import io.catamount.common.block.Trees;
import io.catamount.common.internal.HttpCodes;
import io.catamount.common.internal.ResourceAttributes;
import io.catamount.common.schema.SpanDetail;
import io.catamount.consumer.names.FoldedLabels;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The values of one key among the spans of a block. Each is a small code, so that a reader can decide about a value once. See
 * {@link AttributeFilter} for the keys. For one thread.
 */
public abstract class SpanColumn {
    public static final String DOMAIN = "domain";
    public static final List<String> BUILT_IN_KEYS =
            List.of(DOMAIN, "host", "version", "type", "name", "status", "failed", "httpMethod", "httpStatus");

    /** Not negative. Several codes may stand for one value. */
    public abstract int codeOf(int tree, int span);

    /** Empty for a span that has none. The code must be the span's own. */
    public abstract String valueOf(int tree, int span, int code);

    /** Whether all spans of a tree have one code. */
    public boolean isOfTrees() {
        return false;
    }

    /** Whether any value has come out of free text. */
    public boolean hasParsedText() {
        return false;
    }

    private interface Reading<T> {
        T of(int tree, int span);
    }

    private interface Coding {
        int of(int tree, int span);
    }

    public static SpanColumn of(String key, Block block, FoldedLabels labels) {
        Trees trees = block.trees();
        Spans spans = block.spans();
        Coding origin = (tree, span) -> trees.originNumber(tree);
        Coding label = (tree, span) -> spans.labelNumber(span);
        Coding http = (tree, span) -> httpOf(spans.detail(span));
        Map<String, Integer> statuses = new HashMap<>();
        return switch (key) {
            case DOMAIN ->
                of(
                        origin,
                        (tree, span) ->
                                trees.originByNumber(trees.originNumber(tree)).domain());
            case "host" ->
                of(
                        origin,
                        (tree, span) ->
                                trees.originByNumber(trees.originNumber(tree)).host());
            case "version" ->
                of(
                        (tree, span) -> trees.resourceNumber(tree) + 1,
                        (tree, span) -> trees.resource(tree).getOrDefault(ResourceAttributes.VERSION, ""));
            case "type" -> of(label, (tree, span) -> labels.of(span).type());
            case "name" -> of(label, (tree, span) -> labels.of(span).name());
            case "status" ->
                of(
                        (tree, span) -> statuses.computeIfAbsent(spans.status(span), absent -> statuses.size()),
                        (tree, span) -> spans.status(span));
            case "failed" ->
                of((tree, span) -> spans.failed(span) ? 1 : 0, (tree, span) -> Boolean.toString(spans.failed(span)));
            case "httpMethod" -> of(http, (tree, span) -> HttpCodes.methodText(http.of(tree, span)));
            case "httpStatus" -> of(http, (tree, span) -> HttpCodes.statusText(http.of(tree, span)));
            default -> new AttributeValues(key, block);
        };
    }

    private static int httpOf(@Nullable SpanDetail detail) {
        return detail == null ? 0 : HttpCodes.pack(detail.getHttpMethod(), detail.getHttpStatus());
    }

    private static SpanColumn of(Coding coding, Reading<String> reading) {
        return new SpanColumn() {
            @Override
            public int codeOf(int tree, int span) {
                return coding.of(tree, span);
            }

            @Override
            public String valueOf(int tree, int span, int code) {
                return reading.of(tree, span);
            }
        };
    }
}
