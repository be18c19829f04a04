package io.catamount.consumer.internal.checkpoint;

import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.internal.period.AnalyzerGaps;
import io.catamount.consumer.internal.period.PeriodTask;
import io.catamount.consumer.internal.period.ReportSink;
import io.catamount.consumer.internal.period.TaskGroup;
import io.catamount.consumer.internal.schema.IncidentRecord;
import io.catamount.consumer.internal.table.ChangeScope;
import io.catamount.consumer.internal.table.PartWriter;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.Resolution;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Makes one checkpoint's parts, domain by domain, so that it holds few cells at a time. For one use. */
final class CheckpointParts {

    final List<ReportPart> parts = new ArrayList<>();

    /** The domains that trees came from, each with the start of its newest hour. */
    final Map<String, Long> lastHours = new HashMap<>();

    private final List<ReportSink<?>> sinks = new ArrayList<>();
    private final List<PartWriter<?>> writers = new ArrayList<>();
    private final Map<String, Boolean> withinCap = new HashMap<>();
    private final Predicate<String> admits;
    private final long maxHeldBytes;
    private long lastMinuteMillis;

    /** {@code admits} caps the names that changes are filed under besides their own, such as callees, which need not send anything. */
    CheckpointParts(Predicate<String> admits, long maxHeldBytes) {
        this.admits = admits;
        this.maxHeldBytes = maxHeldBytes;
    }

    /** What the cap folds is noted among the report's gaps, and among those that are saved with these parts. */
    <C extends Cell<C>> void include(TaskGroup group, Checkpointer.Member<C> member, AnalyzerGaps savedGaps) {
        PartWriter<C> writer = new PartWriter<>(member.stored(), parts);
        writers.add(writer);
        sinks.add(group.sinkOf(member.report(), ChangeScope.ALL, change -> {
            if (change.own()) {
                lastMinuteMillis = Math.max(lastMinuteMillis, change.minuteMillis());
                writer.add(change);
            } else if (withinCap.computeIfAbsent(change.domain(), admits::test)) {
                writer.add(change);
            } else {
                IncidentRecord folded = IncidentRecord.newBuilder()
                        .setKind(IncidentRecord.Kind.TOO_MANY_DOMAINS)
                        .setFromMillis(change.minuteMillis())
                        .setToMillis(change.minuteMillis())
                        .build();
                member.report().gaps().add(folded);
                savedGaps.add(folded);
                writer.add(change.under(ReportLimits.OVERFLOW, change.host()));
            }
        }));
    }

    void write(List<PeriodTask> tasks) throws InterruptedException {
        Map<String, List<PeriodTask>> byDomain = new TreeMap<>();
        tasks.forEach(task -> task.domains()
                .forEach(domain -> byDomain.computeIfAbsent(domain, absent -> new ArrayList<>())
                        .add(task)));
        for (Map.Entry<String, List<PeriodTask>> domain : byDomain.entrySet()) {
            lastMinuteMillis = Long.MIN_VALUE;
            for (PeriodTask task : domain.getValue()) {
                task.readAll(domain.getKey(), sinks, () -> flushDownTo(maxHeldBytes));
                flushDownTo(maxHeldBytes);
            }
            if (lastMinuteMillis != Long.MIN_VALUE) {
                lastHours.put(domain.getKey(), Resolution.HOUR.floor(lastMinuteMillis));
            }
            writers.forEach(PartWriter::endDomain);
        }
        writers.forEach(PartWriter::flush);
    }

    /** The largest reports go first, so that the slices across domains of the small ones stay in one part. */
    private void flushDownTo(long bytes) {
        while (writers.stream().mapToLong(PartWriter::heldBytes).sum() > bytes) {
            Collections.max(writers, Comparator.comparingLong(PartWriter::heldBytes))
                    .flush();
        }
    }
}
