package io.catamount.analyzers.internal.instance;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.internal.ResourceAttributes;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.Tags;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.TreeView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** When a process was heard from, and what it last said of itself. Times are those of receipt. */
final class InstanceCell implements Cell<InstanceCell> {
    /** Of all keys and values together. Traces have the whole resource. */
    private static final int MAX_RESOURCE_CHARS = 2_048;

    private long trees;
    private long firstMillis = Long.MAX_VALUE;
    private long lastMillis;
    private long lastHeartbeatMillis;
    private long stoppedMillis;
    private Map<String, String> resource = Map.of();

    /** The shortest attributes that fit, which leaves out the likes of a command line. */
    static Map<String, String> shortened(Map<String, String> whole) {
        List<Map.Entry<String, String>> attributes = new ArrayList<>(whole.entrySet());
        attributes.sort(
                Comparator.comparingInt(attribute -> attribute.getValue().length()));
        Map<String, String> kept = new TreeMap<>();
        int chars = 0;
        for (Map.Entry<String, String> attribute : attributes) {
            chars += attribute.getKey().length() + attribute.getValue().length();
            if (chars <= MAX_RESOURCE_CHARS) {
                kept.put(attribute.getKey(), attribute.getValue());
            }
        }
        return kept;
    }

    void record(TreeView tree, Map<String, String> attributes) {
        long millis = tree.receivedMillis();
        trees++;
        firstMillis = Math.min(firstMillis, millis);
        offer(millis, attributes);
        if (tree.spans().is(tree.root(), SpanKind.HEARTBEAT)) {
            lastHeartbeatMillis = Math.max(lastHeartbeatMillis, millis);
        } else if (tree.spans().is(tree.root(), SpanKind.GROUP)
                && tree.spans().label(tree.root()).type().equals(Tags.STOPPED_TYPE)) {
            stoppedMillis = Math.max(stoppedMillis, millis);
        }
    }

    /** A tie goes by the text, so that the order of merges plays no part. */
    @SuppressWarnings("ReferenceEquality")
    private void offer(long millis, Map<String, String> attributes) {
        if (millis > lastMillis
                || (millis == lastMillis
                        && attributes != resource
                        && attributes.toString().compareTo(resource.toString()) > 0)) {
            lastMillis = millis;
            resource = attributes;
        }
    }

    @Override
    public void merge(InstanceCell other) {
        trees += other.trees;
        firstMillis = Math.min(firstMillis, other.firstMillis);
        lastHeartbeatMillis = Math.max(lastHeartbeatMillis, other.lastHeartbeatMillis);
        stoppedMillis = Math.max(stoppedMillis, other.stoppedMillis);
        offer(other.lastMillis, other.resource);
    }

    @Override
    public void writeTo(ByteSink sink) {
        for (long figure : new long[] {trees, firstMillis, lastMillis, lastHeartbeatMillis, stoppedMillis}) {
            sink.writeVarint(figure);
        }
        byte[] packed = ResourceAttributes.pack(resource);
        sink.write(packed, 0, packed.length);
    }

    static InstanceCell readFrom(ByteSource source) {
        InstanceCell cell = new InstanceCell();
        cell.trees = source.readVarint();
        cell.firstMillis = source.readVarint();
        cell.lastMillis = source.readVarint();
        cell.lastHeartbeatMillis = source.readVarint();
        cell.stoppedMillis = source.readVarint();
        cell.resource = ResourceAttributes.read(source);
        return cell;
    }

    @Override
    public long calls() {
        return trees;
    }

    @Override
    public void describe(Map<String, @Nullable Object> row, double seconds) {
        row.put("trees", trees);
        row.put("firstSeen", trees == 0 ? null : firstMillis);
        row.put("lastSeen", trees == 0 ? null : lastMillis);
        row.put("lastHeartbeat", lastHeartbeatMillis == 0 ? null : lastHeartbeatMillis);
        row.put("stopped", trees > 0 && stoppedMillis == lastMillis);
    }

    @Override
    public void describeInDetail(Map<String, @Nullable Object> row) {
        row.put("resource", resource);
    }
}
