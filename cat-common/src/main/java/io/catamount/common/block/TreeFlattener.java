package io.catamount.common.block;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.internal.ResourceAttributes;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.schema.SpanDetail;

/** Feeds a {@link MessageTree} to a {@link TreeWriter}. */
final class TreeFlattener implements MessageTree.Visitor {
    private final TreeWriter writer;
    private final boolean inVersion1;
    private final ByteSink scratch = new ByteSink();

    TreeFlattener(TreeWriter writer, boolean inVersion1) {
        this.inVersion1 = inVersion1;
        this.writer = writer;
    }

    void write(MessageTree tree) {
        Origin origin = tree.origin();
        pack(origin.domain(), origin.hostName(), origin.address());
        writer.begin(scratch.array(), 0, scratch.size(), tree.followsCatConventions());
        pack(tree.thread().group(), tree.thread().id(), tree.thread().name());
        writer.thread(scratch.array(), 0, scratch.size());
        byte[] id = tree.id().getBytes(UTF_8);
        writer.id(id, 0, id.length);
        pack(tree.parentId(), tree.rootId(), tree.session());
        writer.links(scratch.array(), 0, scratch.size());
        writer.w3cIds(tree.w3cIds());
        if (!inVersion1) {
            byte[] resource = ResourceAttributes.pack(tree.resource());
            writer.resource(resource, 0, resource.length);
            writer.weight(tree.weight());
        }
        tree.walk(this);
    }

    @Override
    public void enter(Span span, int depth) {
        pack(span.type(), span.name());
        writer.open(span.kind(), span.startMillis(), scratch.array(), 0, scratch.size());
        SpanDetail detail = span.detail();
        if (detail != null) {
            writer.detail(detail);
        }
        if (!inVersion1) {
            writer.attributes(span.attributes());
            writer.spanLinks(span.links());
        }
    }

    @Override
    public void leave(Span span) {
        int split = span.status().getBytes(UTF_8).length;
        byte[] text = (span.status() + (inVersion1 ? span.data() : span.text())).getBytes(UTF_8);
        if (span.kind().canHaveChildren()) {
            writer.close(text, 0, split, split, text.length, span.durationMicros());
        } else {
            writer.finishLeaf(text, 0, split, split, text.length);
        }
    }

    private void pack(String... strings) {
        scratch.truncate(0);
        for (String string : strings) {
            scratch.writeString(string);
        }
    }
}
