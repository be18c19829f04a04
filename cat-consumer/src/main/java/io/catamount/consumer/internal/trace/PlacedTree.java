package io.catamount.consumer.internal.trace;

import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Span;
import io.catamount.consumer.trace.Trace;
import org.jspecify.annotations.Nullable;

/** A member of a trace, once it is known where it hangs. */
final class PlacedTree implements Trace.Tree {
    private final TraceMember member;
    private final Trace.@Nullable Parent parent;
    private final long[] selfMicros;

    PlacedTree(TraceMember member, Trace.@Nullable Parent parent, long[] selfMicros) {
        this.member = member;
        this.parent = parent;
        this.selfMicros = selfMicros;
    }

    @Override
    public MessageTree message() {
        return member.tree;
    }

    @Override
    public Trace.@Nullable Parent parent() {
        return parent;
    }

    @Override
    public int spanCount() {
        return member.spans.length;
    }

    @Override
    public Span span(int span) {
        return member.spans[span];
    }

    @Override
    public int depth(int span) {
        return member.depths[span];
    }

    @Override
    public long durationMicros(int span) {
        return member.durationMicros(span);
    }

    @Override
    public long selfMicros(int span) {
        return selfMicros[span];
    }
}
