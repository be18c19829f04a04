package io.catamount.analyzers.internal.dependency;

import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.analyzers.internal.cells.TimedCalls;
import io.catamount.analyzers.internal.records.CallKind;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.message.Tags;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.report.Caveat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The calls along one edge. A consumer may record its polls, its handling of messages, or both. The two are kept apart, so
 * that the polls stand in only where there is no handling.
 */
final class DependencyCell implements Cell<DependencyCell> {
    private static final int POLLS = 0;
    private static final int WAITS = 1;
    private static final int WAITS_UNTIL_POLLED = 2;
    private static final int PARTS = 3;
    private static final TimedCalls[] NO_PARTS = {};
    private static final List<String> WAIT_FIELDS =
            List.of("count", "meanMs", "p50Ms", "p95Ms", "p99Ms", "maxMs", "estimated");

    private final TimedCalls calls;

    /** Empty but for a consumer's edge. */
    private TimedCalls[] parts = NO_PARTS;

    DependencyCell() {
        this(new TimedCalls());
    }

    private DependencyCell(TimedCalls calls) {
        this.calls = calls;
    }

    TimedCalls partFor(CallKind kind) {
        boolean poll = kind.role() == SpanRole.POLL;
        if (kind.role().isConsuming() && kind.type().equals(Tags.QUEUE_WAIT_TYPE)) {
            return part(poll ? WAITS_UNTIL_POLLED : WAITS);
        }
        return poll ? part(POLLS) : calls;
    }

    private TimedCalls part(int number) {
        if (parts.length == 0) {
            parts = Stream.generate(TimedCalls::new).limit(PARTS).toArray(TimedCalls[]::new);
        }
        return parts[number];
    }

    private TimedCalls shown() {
        return calls.calls() == 0 && parts.length > 0 ? parts[POLLS] : calls;
    }

    @Override
    public void merge(DependencyCell other) {
        calls.merge(other.calls);
        for (int number = 0; number < other.parts.length; number++) {
            part(number).merge(other.parts[number]);
        }
    }

    @Override
    public void writeTo(ByteSink sink) {
        calls.writeTo(sink);
        for (TimedCalls part : parts) {
            part.writeTo(sink);
        }
    }

    static DependencyCell readFrom(ByteSource source) {
        DependencyCell cell = new DependencyCell(TimedCalls.readFrom(source));
        for (int number = 0; number < PARTS && source.remaining() > 0; number++) {
            cell.part(number).merge(TimedCalls.readFrom(source));
        }
        return cell;
    }

    @Override
    public long calls() {
        return shown().calls();
    }

    @Override
    public long failures() {
        return shown().failures();
    }

    @Override
    public void describe(Map<String, @Nullable Object> row, double seconds) {
        shown().describe(row, seconds);
        TimedCalls waits = parts.length == 0 ? null : parts[parts[WAITS].calls() > 0 ? WAITS : WAITS_UNTIL_POLLED];
        if (waits != null && waits.calls() > 0) {
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            waits.describe(fields, seconds);
            fields.keySet().retainAll(WAIT_FIELDS);
            row.put("queueWait", fields);
        }
    }

    @Override
    public void describeInDetail(Map<String, @Nullable Object> row) {
        shown().describeInDetail(row);
    }

    @Override
    public void linkedTraces(Consumer<String> ids) {
        shown().linkedTraces(ids);
    }

    @Override
    public List<Caveat> caveats() {
        return shown().caveats();
    }
}
