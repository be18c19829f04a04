package io.catamount.consumer.internal.period;

import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.Join;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.internal.log.LogEntry;
import io.catamount.consumer.internal.log.LogPosition;
import io.catamount.consumer.internal.records.RecordedDefinition;
import io.catamount.consumer.internal.schema.IncidentRecord;
import io.catamount.consumer.store.Resolution;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One of the analyzers of a {@link TaskGroup}, with its own place in the log and its own gaps. */
public final class CountedReport<C extends Cell<C>> {
    private static final Logger LOG = LoggerFactory.getLogger(CountedReport.class);

    final AnalyzerDefinition<C> definition;
    final String name;
    final ReportShape<C> shape;
    final SpanKind[] kinds;
    final Join join;
    private final AnalyzerGaps gaps;

    /** For the cursor's thread. */
    LogPosition position;

    private long lastReceivedMillis;

    /** The position and the gaps are those of the last checkpoint. */
    public CountedReport(AnalyzerDefinition<C> definition, LogPosition position, AnalyzerGaps gaps) {
        this.definition = definition;
        this.name = definition.name();
        this.shape = definition.shape();
        this.kinds = definition.spanKinds().toArray(SpanKind[]::new);
        this.join = definition.join();
        this.position = position;
        this.gaps = gaps;
    }

    public String name() {
        return name;
    }

    public ReportShape<C> shape() {
        return shape;
    }

    public int tasks() {
        return definition.tasks();
    }

    public AnalyzerGaps gaps() {
        return gaps;
    }

    boolean isRecorded() {
        return definition instanceof RecordedDefinition;
    }

    /** Whether it has saved the entry already, though its group has not. In 0.1.0 each analyzer had a cursor and checkpoints of its own. */
    boolean hasCounted(LogEntry entry, LogPosition ofGroup) {
        long next = position.nextOffset(entry.partition());
        // An entry before the group's own position is of a new log, as after a restore, and nobody has counted it.
        return entry.offset() >= ofGroup.nextOffset(entry.partition()) && entry.offset() < next;
    }

    /** Notes any gap before the entry. */
    void movePast(LogEntry entry) {
        if (position.nextOffset(entry.partition()) == 0 && entry.treesBefore() > 0) {
            gaps.add(IncidentRecord.newBuilder()
                    .setKind(IncidentRecord.Kind.ADDED_LATER)
                    .setToMillis(entry.receivedMillis())
                    .build());
        }
        long missing = position.treesMissingBefore(entry);
        if (missing > 0) {
            LOG.error("The {} analyzer missed {} trees in a damaged or removed part of the log", name, missing);
            long since = lastReceivedMillis > 0
                    ? lastReceivedMillis
                    : entry.receivedMillis() - PeriodStrategy.DURATION_MILLIS;
            gaps.add(IncidentRecord.newBuilder()
                    .setKind(IncidentRecord.Kind.DAMAGED_LOG)
                    .setFromMillis(since - Resolution.MINUTE.millis())
                    .setToMillis(entry.receivedMillis())
                    .setTrees(missing)
                    .build());
        }
        lastReceivedMillis = entry.receivedMillis();
        position = position.after(entry);
    }
}
