package io.catamount.otlp.internal.decode;

import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.block.RefusalReason;
import io.catamount.common.block.RefusedException;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.internal.ResourceAttributes;
import io.catamount.common.mask.Masker;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.consumer.internal.retention.AcceptedTimes;
import io.opentelemetry.proto.common.v1.InstrumentationScope;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One request on its way into blocks: where its trees go, and the count of what could not be taken. For one thread. */
public final class ExportRequest {
    /** Field numbers that all signals share: a request's resources, a resource's scopes, and a scope's items. */
    public static final int RESOURCES = 1;

    public static final int SCOPES = 2;
    public static final int ITEMS = 2;

    private static final int RESOURCE = 1;
    private static final int SCOPE = 1;
    private static final int RESOURCE_ATTRIBUTES = 1;
    private static final int MAX_REFUSED_SOURCES = 500;

    public final ProtobufReader request;
    public final OtlpAttributes attributes;

    /** For the texts of spans. */
    public final ByteSink text;

    public final long nowMillis;

    private final BlockBuilder builder;
    private final long fingerprint;
    private final Masker masker;
    private final String peer;
    private final long earliestMillis;
    private final long latestMillis;
    private final List<Block> blocks = new ArrayList<>();
    private final Map<List<String>, Origin> origins = new HashMap<>();
    private final Map<Long, Source> sources = new HashMap<>();
    private final Set<Origin> refusedOrigins = new HashSet<>();
    private long bytesLeft;
    private long repeats;
    private long rejected;
    private String reason = "";

    /** The arrays that a request works in, which the next can use again. */
    public record Buffers(BlockBuilder builder, ByteSink text, AttributeList attributes) {
        public Buffers() {
            this(new BlockBuilder(), new ByteSink(), new AttributeList());
        }
    }

    /**
     * A resource. Those of one service and host have the same origin object.
     *
     * @param packed the attributes as a block holds them
     * @param weight see {@link SampleWeight}
     * @param identity a hash of all its attributes, whatever their order
     */
    @SuppressWarnings("ArrayRecordComponent") // Sources are never compared.
    public record Source(Origin origin, Map<String, String> resource, byte[] packed, double weight, long identity) {
        /** Whether both are the same process, though a collector may have given them different attributes. */
        @SuppressWarnings("ReferenceEquality")
        public boolean isSameProcess(Source other) {
            return origin == other.origin
                    && (identity == other.identity
                            || ResourceAttributes.instanceId(resource)
                                    .equals(ResourceAttributes.instanceId(other.resource)));
        }

        public MessageTree.Builder tree(Span root) {
            return MessageTree.builder(origin, root).resource(resource);
        }
    }

    /** What is made of the request may take {@code heapBytes}. The rest of it is then rejected. */
    public ExportRequest(
            byte[] body,
            String peer,
            Buffers buffers,
            long heapBytes,
            AcceptedTimes times,
            Masker masker,
            long nowMillis) {
        this.masker = masker;
        this.peer = peer;
        this.nowMillis = nowMillis;
        request = new ProtobufReader(body, 0, body.length);
        fingerprint = BytesHash.of(body, body.length);
        builder = buffers.builder;
        text = buffers.text;
        text.truncate(0);
        buffers.attributes.reset(body);
        attributes = new OtlpAttributes(body, buffers.attributes, masker);
        bytesLeft = heapBytes;
        earliestMillis = times.earliestMillis(nowMillis);
        latestMillis = times.latestMillis(nowMillis);
    }

    static Map<String, String> resourceOf(ProtobufReader part, OtlpAttributes attributes) {
        return attributes.list.take(
                attributes.readAll(part.find(RESOURCE), RESOURCE_ATTRIBUTES), (type, value) -> value);
    }

    public Source sourceOf(ProtobufReader part) {
        Map<String, String> resource = resourceOf(part, attributes);
        byte[] packed = ResourceAttributes.pack(resource);

        String host =
                ResourceAttributes.first(resource, ResourceAttributes.POD, "host.name", ResourceAttributes.INSTANCE_ID);
        List<String> place = List.of(
                KeyLength.shorten(RequestServices.of(resource).toString()),
                host.isEmpty() ? peer : KeyLength.shorten(host));
        long identity = BytesHash.of(packed, packed.length) + place.hashCode();
        return sources.computeIfAbsent(identity, absent -> {
            bytesLeft -= 500 + 3L * packed.length + 100L * resource.size();
            Origin origin = origins.computeIfAbsent(place, first -> new Origin(place.get(0), place.get(1), ""));
            return new Source(origin, resource, packed, SampleWeight.of(attributes), identity);
        });
    }

    /** Moves on to the next resource. False at the end, and once there is no room: each resource left is then one rejected item. */
    public boolean nextResource() {
        while (request.next(RESOURCES)) {
            if (hasRoomFor(new Origin("", peer, ""), 0)) {
                return true;
            }
        }
        return false;
    }

    public static String scopeName(ProtobufReader scopePart) {
        return scopePart
                .find(SCOPE)
                .find(InstrumentationScope.NAME_FIELD_NUMBER)
                .wholeText();
    }

    public Collection<Origin> origins() {
        return origins.values();
    }

    /** Takes this much heap for an item. False if there is none left, and the item is then rejected. */
    public boolean hasRoomFor(Origin origin, int heapBytes) {
        bytesLeft -= heapBytes;
        if (bytesLeft < 0) {
            reject(
                    origin,
                    RefusalReason.OVERSIZED,
                    "the request has more items than the server's heap has room for; send smaller batches",
                    1);
        }
        return bytesLeft >= 0;
    }

    /** False if a tree of this time cannot be taken. Its items are then rejected. */
    public boolean admits(Origin origin, long startMillis, int itemsInTree) {
        if (startMillis >= earliestMillis && startMillis <= latestMillis) {
            return true;
        }
        reject(origin, RefusedException.forTime(startMillis, nowMillis), itemsInTree);
        return false;
    }

    /** Counts one refused tree, and adds its items to the partial success. */
    public void reject(Origin origin, MalformedException cause, int itemsInTree) {
        reject(origin, RefusedException.reasonOf(cause), String.valueOf(cause.getMessage()), itemsInTree);
    }

    private void reject(Origin origin, RefusalReason kind, String why, int itemsInTree) {
        boolean named = refusedOrigins.contains(origin)
                || (refusedOrigins.size() < MAX_REFUSED_SOURCES && refusedOrigins.add(origin));
        builder.refuse(kind, named ? origin.domain() : "", named ? origin.host() : peer, "OTLP: " + why);
        rejected += itemsInTree;
        reason = reason.isEmpty() ? why : reason;
    }

    /** Notes a tree or a point that is left out because it has come before. */
    public void addRepeat() {
        builder.addRepeat();
        repeats++;
    }

    /** The block being filled. */
    public BlockBuilder block() {
        return builder;
    }

    /** Call it between trees. True if the next goes into a new block. */
    public boolean sealIfFull() {
        boolean full = builder.isFull();
        if (full) {
            seal();
        }
        return full;
    }

    /**
     * The log knows a retry by its blocks' producers, even once its spans are forgotten. With repeats left out a block has
     * other content, and so it gets another producer.
     */
    private void seal() {
        long producer = blocks.isEmpty() && repeats == 0
                ? fingerprint
                : BytesHash.mix(BytesHash.mix(fingerprint, repeats), blocks.size()) | 1;
        Block block = builder.seal(producer, 0).masked(masker);
        bytesLeft -= block.bytes().length;
        blocks.add(block);
    }

    /** All its blocks, masked. */
    public List<Block> finish() {
        if (!builder.isEmpty() || builder.totals().size() > 0) {
            seal();
        }
        return blocks;
    }

    public PartialSuccess partialSuccess() {
        return new PartialSuccess(rejected, reason);
    }

    public static long millis(long epochNanos) {
        return Long.divideUnsigned(epochNanos, 1_000_000);
    }
}
