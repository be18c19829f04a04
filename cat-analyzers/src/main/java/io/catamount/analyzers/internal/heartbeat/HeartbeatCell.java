package io.catamount.analyzers.internal.heartbeat;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.analyzers.internal.cells.GaugeReadings;
import io.catamount.analyzers.internal.cells.TextSample;
import io.catamount.analyzers.internal.cells.TraceLink;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.TreeView;
import io.catamount.consumer.report.Caveat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** The readings of one figure. Merged with another figure's it keeps only counts, as bytes and threads have no mean. */
final class HeartbeatCell implements Cell<HeartbeatCell> {
    static final String LAST_SEEN = "lastSeen";

    private static final long NO_FIGURE = 0;
    private static final long SEVERAL_FIGURES = 1;

    private final GaugeReadings values = new GaugeReadings();
    private final TextSample text = new TextSample();
    private final TraceLink recent = new TraceLink();

    /** One of the two above, or a checksum of the group and name. */
    private long figure = NO_FIGURE;

    private long count;
    private long unreadable;
    private long lastSeenMillis;

    void record(List<String> key, double value, TreeView tree, int span) {
        recordKey(key, tree);
        if (GaugeReadings.isUsable(value)) {
            count++;
            values.addToSum(value);
            values.widen(value, value);
            values.offerLast(value, tree.timeOf(span), tree.receivedMillis());
        } else {
            recordUnreadable();
        }
    }

    void recordText(List<String> key, String value, TreeView tree, int span) {
        recordKey(key, tree);
        count++;
        text.offer(tree.timeOf(span), value);
    }

    void recordUnreadable() {
        unreadable++;
    }

    void link(TreeView tree, int span) {
        recent.offer(tree.timeOf(span), tree);
    }

    private void recordKey(List<String> key, TreeView tree) {
        CRC32 checksum = new CRC32();
        checksum.update(String.join("\0", key).getBytes(UTF_8));
        mergeFigure(SEVERAL_FIGURES + 1 + checksum.getValue());
        lastSeenMillis = Math.max(lastSeenMillis, tree.receivedMillis());
    }

    private void mergeFigure(long other) {
        if (other != NO_FIGURE && other != figure) {
            figure = figure == NO_FIGURE ? other : SEVERAL_FIGURES;
        }
    }

    @Override
    public void merge(HeartbeatCell other) {
        mergeFigure(other.figure);
        count += other.count;
        unreadable += other.unreadable;
        lastSeenMillis = Math.max(lastSeenMillis, other.lastSeenMillis);
        values.merge(other.values);
        text.merge(other.text);
        recent.merge(other.recent);
    }

    @Override
    public void writeTo(ByteSink sink) {
        sink.writeVarint(figure);
        sink.writeVarint(count);
        sink.writeVarint(unreadable);
        sink.writeVarint(lastSeenMillis);
        values.writeTo(sink);
        text.writeTo(sink);
        recent.writeTo(sink);
    }

    static HeartbeatCell readFrom(ByteSource source) {
        HeartbeatCell cell = new HeartbeatCell();
        cell.figure = source.readVarint();
        cell.count = source.readVarint();
        cell.unreadable = source.readVarint();
        cell.lastSeenMillis = source.readVarint();
        cell.values.readFrom(source);
        cell.text.readFrom(source);
        cell.recent.readFrom(source);
        return cell;
    }

    @Override
    public long calls() {
        return count + unreadable;
    }

    @Override
    public void describe(Map<String, @Nullable Object> row, double seconds) {
        boolean numeric = figure != SEVERAL_FIGURES && values.min() != null;
        row.put("count", count);
        row.put("last", numeric ? values.last() : null);
        row.put("min", numeric ? values.min() : null);
        row.put("max", numeric ? values.max() : null);
        row.put("mean", numeric ? values.mean(count) : null);
        row.put("text", figure == SEVERAL_FIGURES ? null : text.text());
        row.put("unreadable", unreadable);
        row.put(LAST_SEEN, lastSeenMillis == 0 ? null : lastSeenMillis);
        row.put("recentTraceId", recent.id());
    }

    @Override
    public void linkedTraces(Consumer<String> ids) {
        recent.addTo(ids);
    }

    @Override
    public List<Caveat> caveats() {
        if (unreadable == 0) {
            return List.of();
        }
        return List.of(new Caveat(
                Caveat.Reason.SET_ASIDE,
                "Readings that are no number, and heartbeats that are malformed or too large, are left out ("
                        + unreadable + "). Each row counts its own as unreadable."));
    }
}
