package io.catamount.client.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.client.internal.safety.SafeText;
import io.catamount.client.internal.trace.Call;
import io.catamount.client.internal.trace.CallerContext;
import io.catamount.client.internal.trace.Propagation;
import io.catamount.client.internal.trace.TracePart;
import io.catamount.common.block.TreeWriter;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.internal.HttpCodes;
import io.catamount.common.internal.ResourceAttributes;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.Tags;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.MetricValue;
import io.catamount.common.schema.SpanDetail;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes closed calls of one part into a block as one tree. For one thread. */
final class TreeEncoder {
    private static final int CACHED_LABELS = 1_024;
    private static final int MAX_CACHED_BYTES = 256;
    private static final byte[] SUCCESS = Span.SUCCESS.getBytes(UTF_8);
    private static final byte[] NO_LINKS = new byte[3];
    private static final int NONE = -1;

    private final byte[] origin;
    private final byte[] resource;
    private final byte[] partLabel;
    private final ByteSink scratch = new ByteSink();

    /** Encoded labels, each in the slot of its hash. Names repeat, and encoding them is most of this class's work. */
    private final @Nullable EncodedLabel[] labels = new EncodedLabel[CACHED_LABELS];

    // Indexed like the list of calls, with one more element for a root that groups them.
    private final int[] firstChild = new int[TracePart.MAX_CALLS + 1];
    private final int[] nextSibling = new int[TracePart.MAX_CALLS + 1];
    private final int[] parentOf = new int[TracePart.MAX_CALLS + 1];

    /** Maps a call's index in its part to its index in the list. */
    private final int[] listed = new int[TracePart.MAX_CALLS];

    private String threadName = "";
    private byte[] thread = NO_LINKS;

    private static final class EncodedLabel {
        final String type;
        final String name;
        final byte[] packed;

        EncodedLabel(String type, String name, byte[] packed) {
            this.type = type;
            this.name = name;
            this.packed = packed;
        }
    }

    TreeEncoder(Origin origin, Map<String, String> resource) {
        this.resource = ResourceAttributes.pack(resource);
        this.origin = pack(origin.domain(), origin.hostName(), origin.address());
        this.partLabel = pack("Part", "");
    }

    void write(TracePart part, List<Call> calls, TreeWriter tree) {
        writeHeader(part, tree);
        int group = calls.size();
        link(calls);
        // Calls whose parents went, or will go, in another tree need a root that is itself no call.
        boolean grouped = calls.get(0).parent != null || nextSibling[0] != NONE;
        if (grouped) {
            tree.open(SpanKind.GROUP, calls.get(0).startMillis(), partLabel, 0, partLabel.length);
            Call entry = calls.get(0).entryPoint();
            tree.detail(SpanDetail.newBuilder()
                    .putTags(Tags.ENTRY_TYPE, entry.type)
                    .putTags(Tags.ENTRY_NAME, entry.name)
                    .build());
        }
        for (int at = 0; at != group; ) {
            open(calls.get(at), tree);
            if (firstChild[at] != NONE) {
                at = firstChild[at];
                continue;
            }
            close(calls.get(at), tree);
            while (nextSibling[at] == NONE && parentOf[at] != group) {
                at = parentOf[at];
                close(calls.get(at), tree);
            }
            at = nextSibling[at] == NONE ? group : nextSibling[at];
        }
        if (grouped) {
            tree.close(SUCCESS, 0, 1, 1, 1, 0);
        }
        tree.commit();
    }

    private void writeHeader(TracePart part, TreeWriter tree) {
        tree.begin(origin, 0, origin.length, false);
        tree.resource(resource, 0, resource.length);
        if (!part.threadName.equals(threadName)) {
            threadName = part.threadName;
            thread = pack("", "", SafeText.name(threadName));
        }
        tree.thread(thread, 0, thread.length);
        byte[] id = part.id().getBytes(UTF_8);
        tree.id(id, 0, id.length);
        CallerContext caller = part.caller;
        byte[] links = part.first != part
                ? pack(part.first.id(), part.rootId(), "")
                : caller == null ? NO_LINKS : pack(caller.parentId, caller.rootId, "");
        tree.links(links, 0, links.length);
        W3cIds ids = part.first.w3cIds(false);
        tree.w3cIds(
                ids == null || part.first == part
                        ? ids
                        : new W3cIds(ids.traceIdHigh(), ids.traceIdLow(), Propagation.randomId(), ids.spanId()));
    }

    /** Links each call to its parent, or to the group if the parent is not in the list. */
    private void link(List<Call> calls) {
        int group = calls.size();
        Arrays.fill(firstChild, 0, group + 1, NONE);
        for (int at = 0; at < group; at++) {
            listed[calls.get(at).index] = at;
        }
        for (int at = group - 1; at >= 0; at--) {
            Call parent = calls.get(at).parent;
            int candidate = parent == null ? group : listed[parent.index];
            int above = candidate < at && calls.get(candidate) == parent ? candidate : group;
            if (parent != null && above == group && calls.get(at).timed) {
                parent.extras().childrenApart = true;
            }
            parentOf[at] = above;
            nextSibling[at] = firstChild[above];
            firstChild[above] = at;
        }
    }

    private void open(Call call, TreeWriter tree) {
        byte[] label = label(call.type, call.name);
        tree.open(call.kind(), call.startMillis(), label, 0, label.length);
        Call.Extras extras = call.extras;
        if (extras != null && extras.metric != null) {
            tree.detail(SpanDetail.newBuilder()
                    .setMetric(MetricValue.newBuilder()
                            .setCount(extras.metric.count)
                            .setSum(extras.metric.sum))
                    .build());
        } else if (extras == null && call.isBlocked()) {
            tree.detail(SpanDetail.newBuilder().setBlocked(true).build());
        } else if (extras != null
                && (call.isBlocked()
                        || extras.w3cSpanId != 0
                        || extras.http != 0
                        || extras.childrenApart
                        || !extras.queue.isEmpty()
                        || !extras.peer.isEmpty()
                        || !extras.host.isEmpty()
                        || !extras.database.isEmpty())) {
            SpanDetail.Builder detail = SpanDetail.newBuilder()
                    .setW3CSpanId(extras.w3cSpanId)
                    .setBlocked(call.isBlocked())
                    .setHttpMethod(HttpCodes.methodIn(extras.http))
                    .setHttpStatus(HttpCodes.statusIn(extras.http));
            if (extras.childrenApart) {
                detail.setSelfMicros(-1);
            }
            if (!extras.peer.isEmpty()) {
                detail.putTags(Tags.PEER, extras.peer);
            }
            if (!extras.queue.isEmpty()) {
                detail.putTags(Tags.QUEUE, extras.queue);
            }
            if (!extras.host.isEmpty()) {
                detail.putTags(Tags.HOST, extras.host);
            }
            if (!extras.database.isEmpty()) {
                detail.putTags(Tags.DATABASE, extras.database);
            }
            tree.detail(detail.build());
        }
        if (extras != null) {
            synchronized (call) {
                if (extras.attributes != null) {
                    tree.attributes(extras.attributes);
                }
                tree.spanLinks(extras.links);
            }
        }
    }

    private void close(Call call, TreeWriter tree) {
        byte[] text = call.status.equals(Span.SUCCESS) ? SUCCESS : call.status.getBytes(UTF_8);
        int split = text.length;
        if (call.extras != null) {
            byte[] data;
            synchronized (call) {
                data = call.extras().data.toString().getBytes(UTF_8);
            }
            text = Arrays.copyOf(text, split + data.length);
            System.arraycopy(data, 0, text, split, data.length);
        }
        if (call.timed) {
            tree.close(text, 0, split, split, text.length, call.durationNanos() / 1_000);
        } else {
            tree.finishLeaf(text, 0, split, split, text.length);
        }
    }

    private byte[] label(String type, String name) {
        int slot = (type.hashCode() * 31 + name.hashCode()) & (CACHED_LABELS - 1);
        EncodedLabel cached = labels[slot];
        if (cached != null && cached.name.equals(name) && cached.type.equals(type)) {
            return cached.packed;
        }
        byte[] packed = pack(type, name);
        if (packed.length <= MAX_CACHED_BYTES) {
            labels[slot] = new EncodedLabel(type, name, packed);
        }
        return packed;
    }

    private byte[] pack(String... strings) {
        scratch.truncate(0);
        for (String string : strings) {
            scratch.writeString(string);
        }
        return scratch.toByteArray();
    }
}
