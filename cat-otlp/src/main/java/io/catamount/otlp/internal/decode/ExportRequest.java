package io.catamount.otlp.internal.decode;

import io.catamount.common.block.BlockBuilder;
import io.catamount.common.block.RefusalReason;
import io.catamount.common.block.RefusedException;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.mask.Masker;
import io.catamount.common.message.Origin;
import io.catamount.consumer.internal.retention.AcceptedTimes;
import io.opentelemetry.proto.common.v1.InstrumentationScope;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One request on its way into a block: where its trees go, and the count of what could not be taken. */
public final class ExportRequest {
    /** Field numbers that all signals share: a request's resources, a resource's scopes, and a scope's items. */
    public static final int RESOURCES = 1;

    public static final int SCOPES = 2;
    public static final int ITEMS = 2;
    private static final int RESOURCE = 1;
    private static final int SCOPE = 1;
    private static final int RESOURCE_ATTRIBUTES = 1;
    private static final int MAX_ITEMS = 100_000;
    private static final int MAX_REFUSED_SOURCES = 500;

    public final ProtobufReader request;
    public final BlockBuilder block;
    public final long nowMillis;
    public final Masker masker;
    private final String peer;
    private final long earliestMillis;
    private final long latestMillis;
    private final OtlpAttributes attributes = new OtlpAttributes(Masker.NONE);
    private final Map<List<String>, Origin> origins = new HashMap<>();
    private final Set<Origin> refusedOrigins = new HashSet<>();
    private int items;
    private long rejected;
    private String reason = "";

    /** A resource. Those of one service and host have the same origin object. The identity covers all of its attributes. */
    public record Source(Origin origin, boolean sampled, long identity) {}

    public ExportRequest(
            byte[] body, String peer, BlockBuilder block, AcceptedTimes times, Masker masker, long nowMillis) {
        this.masker = masker;
        this.request = new ProtobufReader(body, 0, body.length);
        this.peer = peer;
        this.block = block;
        this.nowMillis = nowMillis;
        this.earliestMillis = times.earliestMillis(nowMillis);
        this.latestMillis = times.latestMillis(nowMillis);
    }

    public Source sourceOf(ProtobufReader part) {
        count(1);
        attributes.readAll(part.find(RESOURCE), RESOURCE_ATTRIBUTES);
        String domain = attributes.has(AttributeKey.SERVICE)
                ? KeyLength.shorten(attributes.get(AttributeKey.SERVICE))
                : "unknown_service";
        String host =
                attributes.has(AttributeKey.INSTANCE) ? KeyLength.shorten(attributes.get(AttributeKey.INSTANCE)) : peer;
        return new Source(
                origins.computeIfAbsent(List.of(domain, host), absent -> new Origin(domain, host, "")),
                attributes.indicateSampling(),
                BytesHash.of(attributes.text.array(), attributes.text.size()) + host.hashCode());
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

    /** Counts more spans, events, points or lines. Too many refuse the whole request. */
    public void count(int more) {
        items += more;
        if (items > MAX_ITEMS) {
            throw new RefusedException(
                    RefusalReason.OVERSIZED, "the request has over " + MAX_ITEMS + " spans, events, points or lines");
        }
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
        boolean named = refusedOrigins.contains(origin)
                || (refusedOrigins.size() < MAX_REFUSED_SOURCES && refusedOrigins.add(origin));
        block.refuse(
                RefusedException.reasonOf(cause),
                named ? origin.domain() : "",
                named ? origin.host() : peer,
                "OTLP: " + cause.getMessage());
        rejected += itemsInTree;
        reason = reason.isEmpty() ? String.valueOf(cause.getMessage()) : reason;
    }

    public PartialSuccess partialSuccess() {
        return new PartialSuccess(rejected, reason);
    }

    public static long millis(long epochNanos) {
        return Long.divideUnsigned(epochNanos, 1_000_000);
    }
}
