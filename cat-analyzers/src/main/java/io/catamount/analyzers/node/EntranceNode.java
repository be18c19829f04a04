package io.catamount.analyzers.node;

import io.catamount.common.window.MetricBucket;

/** The root of a call tree. Every figure includes its children's, except the wait of {@link #tryOccupyNext}. */
public final class EntranceNode extends DefaultNode {
    public EntranceNode(Resource id, Windows windows) {
        super(id, null, windows);
    }

    @Override
    public int curThreadNum() {
        return super.curThreadNum()
                + getChildList().stream().mapToInt(Node::curThreadNum).sum();
    }

    @Override
    public long waiting() {
        return super.waiting()
                + getChildList().stream().mapToLong(Node::waiting).sum();
    }

    @Override
    void collectHistory(long from, long to, MetricBucket into) {
        super.collectHistory(from, to, into);
        getChildList().forEach(child -> child.collectHistory(from, to, into));
    }

    @Override
    void collectWindow(long from, long to, MetricBucket into) {
        super.collectWindow(from, to, into);
        getChildList().forEach(child -> child.collectWindow(from, to, into));
    }
}
