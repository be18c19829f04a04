package io.catamount.analyzers.internal.records;

import io.catamount.analyzers.internal.calls.SlowCallDetector;
import io.catamount.analyzers.internal.cells.CallRecord;
import io.catamount.analyzers.slow.SlowThresholds;
import io.catamount.common.internal.MemoryPlan;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.MessageAnalyzer;
import io.catamount.consumer.analyzer.ReportWriter;
import io.catamount.consumer.analyzer.TreeView;
import io.catamount.consumer.internal.records.RecordedDefinition;
import io.catamount.consumer.internal.records.Recorder;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** A dense report, as a projection of call records: which cell a kind of call goes to, and what a record adds to that. */
public abstract class CallReport<C extends Cell<C>> implements RecordedDefinition<C> {
    /** Null if the report does not count such calls. The version is that of the instance, or empty. */
    protected abstract @Nullable List<String> subjectOf(CallKind kind, String version);

    /** Adds transactions. A report that has a subject for some overrides it, as one for other records does the next. */
    protected void add(C cell, CallKind kind, TimedTotals totals) {
        throw new UnsupportedOperationException(name() + " counts no transactions");
    }

    /** Adds an event, or the costs of a request. */
    protected void add(C cell, CallRecord record) {
        throw new UnsupportedOperationException(name() + " counts only transactions");
    }

    /** Those for trees received at a given time, if the report counts slow calls. */
    protected @Nullable LongFunction<SlowThresholds> thresholds() {
        return null;
    }

    final @Nullable SlowCallDetector newSlowCallDetector() {
        LongFunction<SlowThresholds> thresholds = thresholds();
        return thresholds == null ? null : new SlowCallDetector(thresholds);
    }

    @Override
    public final Recorder newRecorder(long blockGrowthBytes) {
        return new CallRecorder(blockGrowthBytes);
    }

    /** The same projection with nothing buffered, for any writer. */
    @Override
    public final MessageAnalyzer newAnalyzer(ReportWriter<C> report) {
        return new DirectAnalyzer(report);
    }

    private final class DirectAnalyzer implements MessageAnalyzer, CallReader.Sink {
        private final ReportWriter<C> report;
        private final CallReader reader = new CallReader(MemoryPlan.ofThisJvm().blockGrowthBytes());
        private final @Nullable SlowCallDetector slow = newSlowCallDetector();
        private String host = "";
        private String version = "";

        DirectAnalyzer(ReportWriter<C> report) {
            this.report = report;
        }

        @Override
        public void analyze(TreeView tree) {
            host = tree.origin().host();
            version = CallRecorder.versionOf(tree);
            reader.moveTo(tree);
            reader.read(tree, this);
        }

        @Override
        public void transaction(int number, CallRecord record) {
            CallKind kind = reader.kinds.all()[number];
            C cell = cellOf(kind, record);
            if (cell != null) {
                TimedTotals one = new TimedTotals();
                one.add(record, kind.role(), slow);
                add(cell, kind, one);
            }
        }

        @Override
        public void event(int number, CallRecord record) {
            C cell = cellOf(reader.kinds.all()[number], record);
            if (cell != null) {
                add(cell, record);
            }
        }

        @Override
        public void costs(int number, CallRecord record) {
            event(number, record);
        }

        private @Nullable C cellOf(CallKind kind, CallRecord record) {
            List<String> subject = subjectOf(kind, version);
            return subject == null ? null : report.cell(record.domain, host, record.millis, subject);
        }
    }
}
