package io.catamount.analyzers.internal.state;

import io.catamount.analyzers.internal.cells.ReportMath;
import io.catamount.common.block.Refusal;
import io.catamount.common.block.RefusalReason;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.schema.ClientDrop;
import io.catamount.common.schema.SpanDetail;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.TreeView;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The trees accepted and refused from one host, and how long they took to arrive. */
final class StateCell implements Cell<StateCell> {

    /** A tree cannot arrive before it ends, so an early arrival means that the host's clock is ahead. A late one may be a backlog. */
    private static final long AHEAD_MILLIS = 1_000;

    private static final long BEHIND_MILLIS = 30_000;

    private final Map<RefusalReason, Long> refused = new EnumMap<>(RefusalReason.class);
    private long trees;
    private long spans;
    private long droppedCalls;
    private long sampledTrees;
    private long lastSeenMillis;

    /** From the end of a tree to its receipt. It is negative when the host's clock is ahead. */
    private long delaySumMillis;

    private long maxDelayMillis = ArrivalDelay.WHEN_DUE;

    /** Null until a tree is accepted, and empty once the trees disagree about it. */
    private @Nullable String hostName;

    void record(TreeView tree) {
        int root = tree.root();
        long delay = ArrivalDelay.of(tree);
        trees++;
        SpanDetail detail = tree.spans().detail(root);
        sampledTrees += detail != null && detail.getSampled() ? 1 : 0;
        spans += tree.end() - root;
        delaySumMillis += delay == ArrivalDelay.WHEN_DUE ? 0 : delay;
        maxDelayMillis = Math.max(maxDelayMillis, delay);
        lastSeenMillis = Math.max(lastSeenMillis, tree.receivedMillis());
        noteHostName(tree.origin().hostName());
    }

    void record(Refusal refusal, long receivedMillis) {
        refused.merge(refusal.reason(), refusal.count(), Long::sum);
        lastSeenMillis = Math.max(lastSeenMillis, receivedMillis);
    }

    void record(ClientDrop drop) {
        droppedCalls = ReportMath.add(droppedCalls, drop.getCalls());
    }

    private void noteHostName(String name) {
        if (!name.equals(hostName)) {
            hostName = hostName == null && name.length() <= KeyLength.MAX_CHARS ? name : "";
        }
    }

    @Override
    public void merge(StateCell other) {
        other.refused.forEach((reason, count) -> refused.merge(reason, count, Long::sum));
        trees += other.trees;
        spans += other.spans;
        sampledTrees += other.sampledTrees;
        droppedCalls = ReportMath.add(droppedCalls, other.droppedCalls);
        delaySumMillis += other.delaySumMillis;
        maxDelayMillis = Math.max(maxDelayMillis, other.maxDelayMillis);
        lastSeenMillis = Math.max(lastSeenMillis, other.lastSeenMillis);
        if (other.hostName != null) {
            noteHostName(other.hostName);
        }
    }

    @Override
    public void writeTo(ByteSink sink) {
        sink.writeVarint(trees);
        sink.writeVarint(spans);
        sink.writeVarint(droppedCalls);
        sink.writeVarint(sampledTrees);
        sink.writeVarint(lastSeenMillis);
        sink.writeSigned(delaySumMillis);
        sink.writeSigned(maxDelayMillis);
        sink.writeString(hostName == null ? "" : hostName);
        sink.writeVarint(refused.size());
        refused.forEach((reason, count) -> {
            sink.writeVarint(reason.code());
            sink.writeVarint(count);
        });
    }

    static StateCell readFrom(ByteSource source) {
        StateCell cell = new StateCell();
        cell.trees = source.readVarint();
        cell.spans = source.readVarint();
        cell.droppedCalls = source.readVarint();
        cell.sampledTrees = source.readVarint();
        cell.lastSeenMillis = source.readVarint();
        cell.delaySumMillis = source.readSigned();
        cell.maxDelayMillis = source.readSigned();
        String hostName = source.readString();
        cell.hostName = cell.trees == 0 ? null : hostName;
        for (long left = source.readVarint(); left > 0; left--) {
            cell.refused.put(RefusalReason.ofCode(source.readVarint()), source.readVarint());
        }
        return cell;
    }

    @Override
    public long calls() {
        return trees + failures();
    }

    @Override
    public long failures() {
        return refusedFor(reason -> true);
    }

    @Override
    public void describe(Map<String, @Nullable Object> row, double seconds) {
        Map<String, Long> byReason = new LinkedHashMap<>();
        refused.forEach((reason, count) -> byReason.put(reason.label(), count));
        row.put("hostName", hostName == null || hostName.isEmpty() ? null : hostName);
        row.put("trees", trees);
        row.put("spans", spans);
        row.put("perSecond", ReportMath.ratio(trees, seconds));
        row.put("refused", failures());
        row.put("refusedByReason", byReason);
        row.put("networkTimeError", refusedFor(RefusalReason::isTimeError));
        row.put("droppedCalls", droppedCalls);
        row.put("sampledTrees", sampledTrees);
        row.put("meanDelayMs", trees == 0 ? null : meanDelayMillis());
        row.put("maxDelayMs", maxDelayMillis == ArrivalDelay.WHEN_DUE ? null : maxDelayMillis);
        row.put("timing", timing());
        row.put("lastSeen", lastSeenMillis == 0 ? null : lastSeenMillis);
    }

    /** Trees that came when due count as no delay, which must not hide that all the others came early. */
    private long meanDelayMillis() {
        long mean = delaySumMillis / trees;
        return maxDelayMillis == ArrivalDelay.WHEN_DUE ? mean : Math.min(mean, maxDelayMillis);
    }

    private @Nullable String timing() {
        if (refusedFor(RefusalReason::isTimeError) > 0) {
            return "farOff";
        }
        if (trees == 0) {
            return null;
        }
        if (meanDelayMillis() <= -AHEAD_MILLIS) {
            return "ahead";
        }
        if (meanDelayMillis() >= BEHIND_MILLIS) {
            return "behind";
        }
        return maxDelayMillis >= BEHIND_MILLIS ? "someLate" : "inStep";
    }

    private long refusedFor(Predicate<RefusalReason> reasons) {
        return refused.entrySet().stream()
                .filter(entry -> reasons.test(entry.getKey()))
                .mapToLong(Map.Entry::getValue)
                .sum();
    }
}
