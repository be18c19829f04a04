package io.catamount.otlp.internal.shards;

import com.google.protobuf.WireFormat;
import io.catamount.common.block.RefusalReason;
import io.catamount.common.block.RefusedException;
import io.catamount.common.bytes.ByteSink;
import io.catamount.otlp.internal.decode.BytesHash;
import io.catamount.otlp.internal.decode.ExportRequest;
import io.catamount.otlp.internal.decode.OtlpSignal;
import io.catamount.otlp.internal.decode.ProtobufReader;
import io.catamount.otlp.internal.metrics.HeartbeatBuilder;
import io.catamount.otlp.internal.metrics.MetricDecoder;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.NumberDataPoint;
import io.opentelemetry.proto.trace.v1.Span;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Splits one request among the shards, by copying its protobuf. Spans, and log lines that have a trace, go by their trace id, and
 * all else by its resource. An item goes to the same shard in any batch, and the same request always gives the same parts.
 */
public final class RequestSplitter {
    /** The messages from a request down to a data point's parent. Spans and log lines lie in a scope. */
    private enum Level {
        REQUEST,
        RESOURCE,
        SCOPE,
        METRIC,
        POINTS
    }

    private static final int RESOURCE = 1;
    private static final int RESOURCE_ATTRIBUTES = 1;
    private static final int POINTS = 1;
    private static final int FIRST_PARTITION = 0;

    private final ShardMap shards;
    private final OtlpSignal signal;
    private final byte[] request;

    /** A destination is a partition, or its complement for the spans that link to that partition's traces. */
    private final Map<Integer, Integer> itemsByDestination = new HashMap<>();

    private long repeatableBytes;
    private int partitionOfResource;
    private boolean inHeartbeat;

    private RequestSplitter(ShardMap shards, OtlpSignal signal, byte[] request, long maxRepeatedBytes) {
        this.shards = shards;
        this.signal = signal;
        this.request = request;
        repeatableBytes = maxRepeatedBytes;
    }

    /**
     * Throws {@link MalformedException} for bad bytes, and if the resources, scopes and linking spans that several parts repeat
     * would take more than {@code maxRepeatedBytes}.
     */
    public static List<ShardPart> split(ShardMap shards, OtlpSignal signal, byte[] request, long maxRepeatedBytes) {
        return new RequestSplitter(shards, signal, request, maxRepeatedBytes).parts();
    }

    private List<ShardPart> parts() {
        Map<Integer, ByteSink> pieces = splitMessage(new ProtobufReader(request, 0, request.length), Level.REQUEST);
        // A request that one shard takes whole keeps its bytes, by which a log from before the shards knows it.
        boolean whole =
                pieces.keySet().stream().filter(destination -> destination >= 0).count() == 1;
        List<ShardPart> parts = new ArrayList<>();
        pieces.forEach((destination, piece) -> {
            int items = itemsByDestination.getOrDefault(destination, 0);
            parts.add(
                    destination < 0
                            ? new ShardPart(~destination, ShardPart.Kind.LINKING_SPANS, piece.toByteArray(), items)
                            : new ShardPart(
                                    destination, ShardPart.Kind.ITEMS, whole ? request : piece.toByteArray(), items));
        });
        return parts;
    }

    /** For each destination, the message with only that one's items, and with all of its other fields. */
    private Map<Integer, ByteSink> splitMessage(ProtobufReader message, Level level) {
        Map<Integer, ByteSink> pieces = new TreeMap<>();
        ByteSink otherFields = new ByteSink();
        for (int start = message.position(); message.next(); start = message.position()) {
            if (holdsItems(level, message.field)) {
                splitField(message, level, pieces);
            } else {
                otherFields.write(request, start, message.position());
            }
        }
        repeat((long) otherFields.size() * Math.max(0, pieces.size() - 1));
        pieces.values().forEach(piece -> piece.write(otherFields.array(), 0, otherFields.size()));
        return pieces;
    }

    private static boolean holdsItems(Level level, int field) {
        return switch (level) {
            case REQUEST -> field == ExportRequest.RESOURCES;
            case RESOURCE -> field == ExportRequest.SCOPES;
            case SCOPE -> field == ExportRequest.ITEMS;
            case METRIC -> MetricDecoder.KINDS.contains(field);
            case POINTS -> field == POINTS;
        };
    }

    private void splitField(ProtobufReader field, Level level, Map<Integer, ByteSink> pieces) {
        switch (level) {
            case REQUEST -> {
                partitionOfResource = signal == OtlpSignal.TRACES
                        ? FIRST_PARTITION
                        : partitionOfResource(field.message().find(RESOURCE));
                descend(field, Level.RESOURCE, pieces);
            }
            case RESOURCE -> descend(field, Level.SCOPE, pieces);
            case SCOPE -> {
                switch (signal) {
                    case TRACES -> addSpan(field, pieces);
                    case LOGS -> addItem(field, partitionOfLine(field.message()), pieces);
                    case METRICS -> {
                        inHeartbeat = HeartbeatBuilder.covers(
                                field.message().find(Metric.NAME_FIELD_NUMBER).wholeText());
                        descend(field, Level.METRIC, pieces);
                    }
                }
            }
            case METRIC -> descend(field, Level.POINTS, pieces);
            case POINTS -> addItem(field, partitionOfPoint(field.message()), pieces);
        }
    }

    private void descend(ProtobufReader field, Level inner, Map<Integer, ByteSink> pieces) {
        splitMessage(field.message(), inner)
                .forEach((destination, piece) ->
                        beginField(field.field, destination, pieces).writeSized(piece.array(), 0, piece.size()));
    }

    private void addItem(ProtobufReader field, int destination, Map<Integer, ByteSink> pieces) {
        beginField(field.field, destination, pieces).writeSized(request, field.from, field.to);
        itemsByDestination.merge(destination, 1, Integer::sum);
    }

    private static ByteSink beginField(int number, int destination, Map<Integer, ByteSink> pieces) {
        ByteSink piece = pieces.computeIfAbsent(destination, absent -> new ByteSink());
        piece.writeVarint((long) number << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED);
        return piece;
    }

    private void addSpan(ProtobufReader field, Map<Integer, ByteSink> pieces) {
        int ofTrace = FIRST_PARTITION;
        long endNanos = 0;
        BitSet linked = new BitSet(0);
        for (ProtobufReader span = field.message(); span.next(); ) {
            switch (span.field) {
                case Span.TRACE_ID_FIELD_NUMBER -> ofTrace = partitionOfTrace(span);
                case Span.END_TIME_UNIX_NANO_FIELD_NUMBER -> endNanos = span.number;
                case Span.LINKS_FIELD_NUMBER -> {
                    ProtobufReader link = span.message();
                    if (link.next(Span.Link.TRACE_ID_FIELD_NUMBER)) {
                        linked.set(partitionOfTrace(link));
                    }
                }
                default -> {}
            }
        }
        int own = shards.predatesShards(endNanos) ? FIRST_PARTITION : ofTrace;
        addItem(field, own, pieces);
        linked.clear(own);
        for (int other = linked.nextSetBit(0); other >= 0; other = linked.nextSetBit(other + 1)) {
            repeat(field.to - field.from);
            addItem(field, ~other, pieces);
        }
    }

    private int partitionOfTrace(ProtobufReader id) {
        return shards.partitionOfTrace(id.idWord(16, 0), id.idWord(16, 8));
    }

    private int partitionOfLine(ProtobufReader line) {
        long nanos = line.numberOf(LogRecord.TIME_UNIX_NANO_FIELD_NUMBER);
        if (shards.predatesShards(nanos != 0 ? nanos : line.numberOf(LogRecord.OBSERVED_TIME_UNIX_NANO_FIELD_NUMBER))) {
            return FIRST_PARTITION;
        }
        boolean hasTrace = line.next(LogRecord.TRACE_ID_FIELD_NUMBER) && (line.idWord(16, 0) | line.idWord(16, 8)) != 0;
        return hasTrace ? partitionOfTrace(line) : partitionOfResource;
    }

    /** All kinds of point have their times in the same fields. A heartbeat has no running totals, and must stay in one piece. */
    private int partitionOfPoint(ProtobufReader point) {
        return shards.predatesShards(point.numberOf(NumberDataPoint.TIME_UNIX_NANO_FIELD_NUMBER))
                        || (!inHeartbeat
                                && shards.predatesShards(
                                        point.numberOf(NumberDataPoint.START_TIME_UNIX_NANO_FIELD_NUMBER)))
                ? FIRST_PARTITION
                : partitionOfResource;
    }

    /** A sum of hashes, since SDKs give a resource's attributes in no fixed order. */
    private int partitionOfResource(ProtobufReader resource) {
        long sum = 0;
        while (resource.next(RESOURCE_ATTRIBUTES)) {
            ProtobufReader attribute = resource.message();
            sum += BytesHash.mix(
                    BytesHash.of(attribute.find(KeyValue.KEY_FIELD_NUMBER).wholeText()),
                    BytesHash.of(attribute.find(KeyValue.VALUE_FIELD_NUMBER).wholeText()));
        }
        return shards.partitionOf(sum);
    }

    private void repeat(long bytes) {
        repeatableBytes -= bytes;
        if (repeatableBytes < 0) {
            throw new RefusedException(
                    RefusalReason.OVERSIZED,
                    "the request's resources and links are too large to copy to each of the cluster's shards; send smaller batches");
        }
    }
}
