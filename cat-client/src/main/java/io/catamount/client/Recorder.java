package io.catamount.client;

import static java.util.Objects.requireNonNull;

import io.catamount.common.message.SpanKind;
import io.catamount.common.time.Clock;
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

    private final Tracer tracer = new Tracer(new Identity("test", "", "127.0.0.1"), MEMORY_BYTES, Clock.SYSTEM);
    private final Catamount catamount = new Catamount(tracer, null);
    private final Harvester harvester = new Harvester(tracer, this::keep);
    private final Map<Call, RecordedCall> recorded = new LinkedHashMap<>();
    private final Map<String, Double> metrics = new TreeMap<>();

    /** The instance to give to the code under test, or to {@link Cat#install}. */
    public Catamount catamount() {
        return catamount;
    }

    /** Every closed transaction, event and log line, in the order in which they began. */
    public synchronized List<RecordedCall> calls() {
        harvester.harvest(true);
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
        harvester.harvest(true);
        tracer.aggregates.drain((key, tally) -> {
            if (key.kind == SpanKind.METRIC) {
                metrics.merge(
                        key.name,
                        requireNonNull(tally.toSpan(key).detail()).getMetric().getSum(),
                        Double::sum);
            }
        });
        return new TreeMap<>(metrics);
    }

    private void keep(Part part, List<Call> calls) {
        for (Call call : calls) {
            if (call.kind() == SpanKind.METRIC) {
                tracer.aggregates.add(call);
            } else {
                recorded.put(call, new RecordedCall(call));
            }
        }
    }
}
