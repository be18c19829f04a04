package io.catamount.analyzers.internal.transaction;

import io.catamount.analyzers.internal.cells.ReportMath;
import io.catamount.analyzers.internal.cells.TimedCalls;
import io.catamount.analyzers.internal.records.TimedTotals;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.internal.history.GivenPercentiles;
import io.catamount.consumer.internal.history.ImportedCalls;
import io.catamount.consumer.report.Caveat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Timed calls, and the time that they spent in themselves rather than in their children. */
final class TransactionCell implements Cell<TransactionCell> {
    private final TimedCalls calls;
    private long selfMicros;

    /** The calls whose self time is known. */
    private long selfCalls;

    /**
     * CAT's percentiles of each group that all these calls belong to. A merge keeps the groups that both sides have, so
     * a cell that comes to a group's count is that group, and shows CAT's own figures.
     */
    private List<GivenPercentiles> given = List.of();

    TransactionCell() {
        this(new TimedCalls());
    }

    private TransactionCell(TimedCalls calls) {
        this.calls = calls;
    }

    static TransactionCell of(ImportedCalls imported) {
        TransactionCell cell = new TransactionCell(TimedCalls.of(imported));
        cell.given = imported.given();
        return cell;
    }

    void add(TimedTotals totals) {
        calls.merge(totals.calls);
        selfMicros = ReportMath.add(selfMicros, totals.selfMicros);
        selfCalls = ReportMath.add(selfCalls, totals.selfCalls);
    }

    @Override
    public void merge(TransactionCell other) {
        if (calls.ran() == 0) {
            given = other.given;
        } else if (!given.isEmpty() && other.calls.ran() > 0) {
            given = given.stream().filter(other.given::contains).toList();
        }
        calls.merge(other.calls);
        selfMicros = ReportMath.add(selfMicros, other.selfMicros);
        selfCalls = ReportMath.add(selfCalls, other.selfCalls);
    }

    @Override
    public void writeTo(ByteSink sink) {
        calls.writeTo(sink);
        // As differences, which for most calls are zero.
        sink.writeSigned(calls.ran() - selfCalls);
        sink.writeSigned(calls.sumMicros() - selfMicros);
        for (GivenPercentiles group : given) {
            sink.writeSigned(group.id());
            sink.writeVarint(group.count());
            group.micros().forEach(sink::writeVarint);
        }
    }

    /** A cell of 0.1.0 ends before the self time, and only an imported one goes on after it. */
    static TransactionCell readFrom(ByteSource source) {
        TransactionCell cell = new TransactionCell(TimedCalls.readFrom(source));
        if (source.remaining() > 0) {
            cell.selfCalls = cell.calls.ran() - source.readSigned();
            cell.selfMicros = cell.calls.sumMicros() - source.readSigned();
        }
        while (source.remaining() > 0) {
            GivenPercentiles group = new GivenPercentiles(
                    (int) source.readSigned(),
                    source.readVarint(),
                    Stream.generate(source::readVarint)
                            .limit(GivenPercentiles.RANKS)
                            .toList());
            cell.given = Stream.concat(cell.given.stream(), Stream.of(group)).toList();
        }
        return cell;
    }

    @Override
    public long calls() {
        return calls.calls();
    }

    @Override
    public long failures() {
        return calls.failures();
    }

    @Override
    public void describe(Map<String, @Nullable Object> row, double seconds) {
        calls.describe(row, seconds);
        for (GivenPercentiles group : given) {
            for (int rank = 0; group.count() == calls.ran() && rank < GivenPercentiles.RANKS; rank++) {
                row.put(TimedCalls.PERCENTILES_PER_MILLION.get(rank).getKey(), ReportMath.millis((double)
                        group.micros().get(rank)));
            }
        }
        row.put("meanSelfMs", selfCalls == 0 ? null : ReportMath.millis((double) selfMicros / (double) selfCalls));
        row.put("selfCount", selfCalls);
    }

    @Override
    public void describeInDetail(Map<String, @Nullable Object> row) {
        calls.describeInDetail(row);
    }

    @Override
    public void linkedTraces(Consumer<String> ids) {
        calls.linkedTraces(ids);
    }

    @Override
    public List<Caveat> caveats() {
        return calls.caveats();
    }
}
