package io.catamount.analyzers.internal.matrix;

import io.catamount.analyzers.internal.cells.CallRecord;
import io.catamount.analyzers.internal.cells.Estimates;
import io.catamount.analyzers.internal.cells.ReportMath;
import io.catamount.analyzers.internal.cells.TraceLink;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.schema.Aggregate;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.report.Caveat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The requests of one name and the calls that they made. Sums take in every call that names its request. The least and the
 * most can come only from requests that arrived whole.
 */
final class MatrixCell implements Cell<MatrixCell> {
    private static final int KINDS = CallRecord.COSTS.size();

    // For each kind of call, side by side.
    private static final int CALLS = 0;
    private static final int MICROS = 1;
    private static final int LEAST = 2;
    private static final int MOST = 3;
    private static final int FIELDS = 4;

    private final long[] costs = new long[KINDS * FIELDS];
    private final TraceLink costliest = new TraceLink();
    private @Nullable RepeatedStatement repeat;
    private long requests;
    private boolean estimated;
    private long failures;
    private long blocked;
    private long sumMicros;
    private long wholeRequests;

    /** Calls that came apart from their request. */
    private long looseCalls;

    /** Requests in CAT's batches, whose calls are not known. They are in no other figure. */
    private long batchedRequests;

    MatrixCell() {
        for (int kind = 0; kind < KINDS; kind++) {
            costs[kind * FIELDS + LEAST] = Long.MAX_VALUE;
        }
    }

    void record(CallRecord request) {
        Aggregate aggregate = request.aggregate;
        if (request.blocked > 0) {
            blocked = ReportMath.add(blocked, request.blocked);
        } else if (aggregate != null) {
            recordRequests(aggregate);
        } else {
            recordCalls(request);
        }
    }

    private void recordCalls(CallRecord request) {
        long weight = request.weight;
        estimated |= weight != 1;
        if (request.loose) {
            looseCalls = ReportMath.add(looseCalls, request.totalCostCalls());
        } else {
            requests = ReportMath.add(requests, weight);
            wholeRequests += weight;
            failures = ReportMath.add(failures, request.failed ? weight : 0);
            sumMicros = ReportMath.add(sumMicros, ReportMath.times(request.micros, weight));
            costliest.offer(request.totalCostCalls(), request);
        }
        for (int kind = 0; kind < KINDS; kind++) {
            long calls = request.costCalls[kind];
            add(
                    kind,
                    ReportMath.times(calls, weight),
                    ReportMath.times(request.costMicros[kind], weight),
                    request.loose ? Long.MAX_VALUE : calls,
                    request.loose ? 0 : calls);
        }
        if (request.repeats > 1) {
            repeat = RepeatedStatement.worse(repeat, RepeatedStatement.in(request));
        }
    }

    private void recordRequests(Aggregate aggregate) {
        if (aggregate.getCoarse()) {
            batchedRequests = ReportMath.add(batchedRequests, aggregate.getCount());
            return;
        }
        requests = ReportMath.add(requests, aggregate.getCount());
        failures = ReportMath.add(failures, aggregate.getFailures());
        sumMicros = ReportMath.add(sumMicros, aggregate.getSumMicros());
    }

    private void add(int kind, long calls, long micros, long least, long most) {
        int at = kind * FIELDS;
        costs[at + CALLS] = ReportMath.add(costs[at + CALLS], calls);
        costs[at + MICROS] = ReportMath.add(costs[at + MICROS], micros);
        costs[at + LEAST] = Math.min(costs[at + LEAST], least);
        costs[at + MOST] = Math.max(costs[at + MOST], most);
    }

    @Override
    public void merge(MatrixCell other) {
        estimated |= other.estimated;
        requests = ReportMath.add(requests, other.requests);
        failures = ReportMath.add(failures, other.failures);
        blocked = ReportMath.add(blocked, other.blocked);
        sumMicros = ReportMath.add(sumMicros, other.sumMicros);
        wholeRequests += other.wholeRequests;
        looseCalls = ReportMath.add(looseCalls, other.looseCalls);
        batchedRequests = ReportMath.add(batchedRequests, other.batchedRequests);
        for (int kind = 0, at = 0; kind < KINDS; kind++, at += FIELDS) {
            add(
                    kind,
                    other.costs[at + CALLS],
                    other.costs[at + MICROS],
                    other.costs[at + LEAST],
                    other.costs[at + MOST]);
        }
        costliest.merge(other.costliest);
        if (other.repeat != null) {
            repeat = RepeatedStatement.worse(repeat, other.repeat);
        }
    }

    @Override
    public void writeTo(ByteSink sink) {
        for (long figure :
                new long[] {requests, failures, blocked, sumMicros, wholeRequests, looseCalls, batchedRequests}) {
            sink.writeVarint(figure);
        }
        for (long figure : costs) {
            sink.writeVarint(figure);
        }
        costliest.writeTo(sink);
        RepeatedStatement.write(repeat, sink);
        Estimates.writeLast(estimated, sink);
    }

    static MatrixCell readFrom(ByteSource source) {
        MatrixCell cell = new MatrixCell();
        cell.requests = source.readVarint();
        cell.failures = source.readVarint();
        cell.blocked = source.readVarint();
        cell.sumMicros = source.readVarint();
        cell.wholeRequests = source.readVarint();
        cell.looseCalls = source.readVarint();
        cell.batchedRequests = source.readVarint();
        Arrays.setAll(cell.costs, i -> source.readVarint());
        cell.costliest.readFrom(source);
        cell.repeat = RepeatedStatement.read(source);
        cell.estimated = Estimates.readLast(source);
        return cell;
    }

    @Override
    public long calls() {
        return ReportMath.add(ReportMath.add(requests, blocked), batchedRequests);
    }

    @Override
    public long failures() {
        return failures;
    }

    @Override
    public void describe(Map<String, @Nullable Object> row, double seconds) {
        row.put("count", requests);
        row.put("failures", failures);
        row.put("blocked", blocked);
        row.put("meanMs", requests == 0 ? null : ReportMath.millis((double) sumMicros / (double) requests));
        for (int kind = 0; kind < KINDS; kind++) {
            row.put(CallRecord.COSTS.get(kind), describe(kind * FIELDS));
        }
        row.put("repeatedSql", repeat == null ? null : repeat.describe());
        row.put("costliestTraceId", costliest.id());
        if (batchedRequests > 0) {
            row.put("batchedRequests", batchedRequests);
        }
        Estimates.describe(estimated, row);
    }

    private Map<String, @Nullable Object> describe(int at) {
        Map<String, @Nullable Object> cost = new LinkedHashMap<>();
        cost.put("count", costs[at + CALLS]);
        cost.put("sumMs", ReportMath.millis((double) costs[at + MICROS]));
        cost.put("perRequest", requests == 0 ? null : ReportMath.ratio(costs[at + CALLS], (double) requests));
        cost.put(
                "msPerRequest",
                requests == 0 ? null : ReportMath.millis((double) costs[at + MICROS] / (double) requests));
        cost.put("min", wholeRequests == 0 ? null : costs[at + LEAST]);
        cost.put("max", wholeRequests == 0 ? null : costs[at + MOST]);
        return cost;
    }

    @Override
    public void linkedTraces(Consumer<String> ids) {
        costliest.addTo(ids);
        if (repeat != null && !repeat.traceId().isEmpty()) {
            ids.accept(repeat.traceId());
        }
    }

    @Override
    public List<Caveat> caveats() {
        List<Caveat> caveats = new ArrayList<>(Estimates.caveats(estimated));
        if (batchedRequests > 0) {
            caveats.add(new Caveat(
                    Caveat.Reason.UNATTRIBUTED,
                    batchedRequests
                            + " requests came from a sampling CAT client without their calls. All other figures rest on the "
                            + requests + " that came with them."));
        }
        if (wholeRequests < requests || looseCalls > 0) {
            caveats.add(new Caveat(
                    Caveat.Reason.SAMPLED,
                    "Some requests came as aggregates or in parts. Counts and means are exact; min, max and repeatedSql rest on the"
                            + " trees that were sent."));
        }
        return caveats;
    }
}
