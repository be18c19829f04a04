package io.catamount.consumer.internal.log.file;

import io.catamount.common.message.MessageTree;
import java.util.ArrayList;
import java.util.List;

/** The trees that one lookup has found, bounded in number and in size. */
final class LookupMatches {
    private static final long MAX_BYTES = 8 << 20;
    private static final int SPAN_BYTES = 200;

    private final List<MessageTree> trees = new ArrayList<>();
    private final int limit;
    private long bytes;

    LookupMatches(int limit) {
        this.limit = limit;
    }

    boolean isFull() {
        return trees.size() >= limit || bytes >= MAX_BYTES;
    }

    void add(MessageTree tree) {
        trees.add(tree);
        tree.walk((span, depth) ->
                bytes += SPAN_BYTES + span.name().length() + span.data().length());
    }

    List<MessageTree> trees() {
        return trees;
    }
}
