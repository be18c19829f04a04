package io.catamount.server.internal.prometheus;

import io.catamount.server.internal.prometheus.schema.LabelPair;
import io.catamount.server.internal.prometheus.schema.Sample;
import io.catamount.server.internal.prometheus.schema.TimeSeries;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** One series while it is read: what a counter gained in each step, or a gauge's value in it. For one thread. */
final class SeriesSamples {
    /** Ends a series at once. Prometheus would otherwise repeat a stopped instance's last value for five minutes. */
    static final long STALE_BITS = 0x7FF0_0000_0000_0002L;

    /** A reading that is sent once a minute misses one now and then. */
    private static final int STALE_AFTER_STEPS = 2;

    private final Map<String, String> labels;
    private final boolean counter;
    private final ReadTimeline timeline;
    private final ReadBudget budget;
    private final int firstIndex;

    /** From {@link #firstIndex} on. A gauge has NaN where it has no value. */
    private double[] values = {};

    private int length;

    /** The index is that of its first value. */
    SeriesSamples(Map<String, String> labels, boolean counter, int index, ReadTimeline timeline, ReadBudget budget) {
        this.labels = labels;
        this.counter = counter;
        this.timeline = timeline;
        this.budget = budget;
        budget.addSeries(labels);
        firstIndex = counter ? timeline.zerosBefore(index) : index;
        if (counter) {
            length = timeline.size() - firstIndex;
            budget.addSamples(length);
            values = new double[length];
        }
    }

    /** The value is of the step that ends at this index of the timeline. Steps come in order. */
    void put(int index, double value) {
        int place = index - firstIndex;
        if (place >= length) {
            budget.addSamples(place + 1L - length);
            if (place >= values.length) {
                values = Arrays.copyOf(values, Math.min(2 * place + 1, timeline.size() - firstIndex));
            }
            Arrays.fill(values, length, place, Double.NaN);
            length = place + 1;
        }
        values[place] = value;
    }

    /** It has no samples if all of them are before the query's range. */
    TimeSeries toTimeSeries() {
        TimeSeries.Builder series = TimeSeries.newBuilder();
        new TreeMap<>(labels).forEach((name, value) -> {
            if (!value.isEmpty()) {
                series.addLabels(LabelPair.newBuilder().setName(name).setValue(value));
            }
        });
        double total = 0;
        int missing = 0;
        for (int place = 0; place < Math.min(length + STALE_AFTER_STEPS, timeline.size() - firstIndex); place++) {
            double value = place < length ? values[place] : Double.NaN;
            total += value;
            missing = Double.isNaN(value) ? missing + 1 : 0;
            boolean stale = missing == STALE_AFTER_STEPS && series.getSamplesCount() > 0;
            if ((missing == 0 || stale) && timeline.isSent(firstIndex + place)) {
                series.addSamples(Sample.newBuilder()
                        .setMillis(timeline.millis(firstIndex + place))
                        .setValueBits(stale ? STALE_BITS : Double.doubleToLongBits(counter ? total : value)));
            }
        }
        return series.build();
    }
}
