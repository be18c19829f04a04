package io.catamount.consumer.internal.trace;

import io.catamount.common.block.Block;
import io.catamount.common.block.Calls;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.ThreadInfo;
import io.catamount.common.schema.SpanDetail;
import io.catamount.consumer.internal.log.TreeKeys;
import java.util.ArrayList;
import java.util.List;

/** One tree of a trace, with its spans numbered. */
final class TraceMember {
    private static final long LINK_CHARS = 48;

    final MessageTree tree;
    final String w3cTraceId;
    final Span[] spans;
    final int[] depths;
    final List<ChildLink> links = new ArrayList<>();
    private final long rootMicros;
    private long chars;

    TraceMember(Block block, int number) {
        tree = block.tree(number);
        w3cTraceId = TreeKeys.traceId(tree.w3cIds());
        Calls calls = new Calls(block);
        calls.moveTo(number);
        int root = block.spans().root(number);
        rootMicros = calls.durationMicros(root);
        spans = new Span[block.spans().end(root) - root];
        depths = new int[spans.length];
        Origin origin = tree.origin();
        ThreadInfo thread = tree.thread();
        chars = charsOf(tree.id(), tree.parentId(), tree.rootId(), tree.session())
                + charsOf(origin.domain(), origin.hostName(), origin.address())
                + charsOf(thread.group(), thread.id(), thread.name());
        int[] next = {0};
        tree.walk((span, depth) -> add(span, depth, next[0]++));
    }

    private void add(Span span, int depth, int number) {
        spans[number] = span;
        depths[number] = depth;
        SpanDetail detail = span.detail();
        chars += charsOf(span.type(), span.name(), span.status(), span.data())
                + LINK_CHARS * span.links().size()
                + (detail == null ? 0 : detail.getSerializedSize());
        ChildLink link = ChildLink.of(span, number);
        if (link != null && !link.childId().equals(tree.id())) {
            links.add(link);
        }
    }

    private static long charsOf(String... texts) {
        long sum = 0;
        for (String text : texts) {
            sum += text.length();
        }
        return sum;
    }

    long chars() {
        return chars;
    }

    long durationMicros(int span) {
        return span == 0 ? rootMicros : spans[span].durationMicros();
    }

    long startMillis() {
        return tree.root().startMillis();
    }

    /** Whether it holds calls that the V1 client sent apart from their parents. */
    boolean isPiece() {
        return tree.root().kind() == SpanKind.GROUP && tree.root().type().equals("Part");
    }

    boolean sharesProcessWith(TraceMember other) {
        Origin mine = tree.origin();
        Origin theirs = other.tree.origin();
        return mine.domain().equals(theirs.domain()) && mine.host().equals(theirs.host());
    }
}
