package io.catamount.client;

import static java.util.Objects.requireNonNull;

import io.catamount.client.internal.trace.Call;
import io.catamount.client.internal.trace.CallCollector;
import io.catamount.client.internal.trace.ClientIdentity;
import io.catamount.client.internal.trace.TracePart;
import io.catamount.client.internal.trace.Tracer;
import io.catamount.common.message.SpanKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A {@link Catamount} for an application's own tests, which keeps what it records in memory. It has no threads and
 * sends nothing.
 *
 * <pre>{@code
 * Recorder recorder = new Recorder();
 * new Checkout(recorder.catamount()).pay();
 * assertEquals("/pay", recorder.calls().get(0).name());
 * }</pre>
 */
public final class Recorder {
    private static final long MEMORY_BYTES = 1L << 40;

    private final Catamount catamount = Catamount.offline(new ClientIdentity("test", "", "127.0.0.1"), MEMORY_BYTES);
    private final Tracer tracer = catamount.tracer;
    private final CallCollector collector = new CallCollector(tracer, this::keep);
    private final Map<Call, RecordedCall> recorded = new LinkedHashMap<>();
    private final Map<String, Double> metrics = new TreeMap<>();

    /** The instance to give to the code under test, or to {@link Cat#install}. */
    public Catamount catamount() {
        return catamount;
    }

    /** Every closed transaction, event and log line, in the order in which they began. */
    public synchronized List<RecordedCall> calls() {
        collector.collect(true);
        List<Call> calls = new ArrayList<>(recorded.keySet());
        calls.sort((a, b) -> Long.signum(a.startNanos - b.startNanos));
        List<RecordedCall> result = new ArrayList<>();
        for (Call call : calls) {
            RecordedCall record = requireNonNull(recorded.get(call));
            record.setParent(recorded.get(call.parent));
            result.add(record);
        }
        return result;
    }

    /** The sum of each metric's values, by name. Durations are in milliseconds. */
    public synchronized Map<String, Double> metrics() {
        collector.collect(true);
        tracer.aggregator.drain((key, aggregate) -> {
            if (key.kind == SpanKind.METRIC) {
                metrics.merge(
                        key.name,
                        requireNonNull(aggregate.toSpan(key).detail())
                                .getMetric()
                                .getSum(),
                        Double::sum);
            }
        });
        return new TreeMap<>(metrics);
    }

    private void keep(TracePart part, List<Call> calls) {
        for (Call call : calls) {
            if (call.kind() == SpanKind.METRIC) {
                tracer.aggregate(call);
            } else {
                recorded.put(call, new RecordedCall(call));
            }
        }
    }
}
