package io.catamount.analyzers.internal.explore;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.histogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The figures of some spans. They merge in any order. For one thread. */
final class SpanTotals {
    final Histogram micros;
    long count;
    long failures;
    double sumMicros;
    long minMicros = Long.MAX_VALUE;
    long maxMicros = -1;

    SpanTotals() {
        micros = new Histogram();
    }

    SpanTotals(ByteSource source) {
        count = source.readVarint();
        failures = source.readVarint();
        sumMicros = source.readDouble();
        minMicros = source.readVarint();
        maxMicros = source.readSigned();
        micros = Histogram.readFrom(source);
    }

    void writeTo(ByteSink sink) {
        sink.writeVarint(count);
        sink.writeVarint(failures);
        sink.writeDouble(sumMicros);
        sink.writeVarint(minMicros);
        sink.writeSigned(maxMicros);
        micros.writeTo(sink);
    }

    void add(long durationMicros, boolean failed, long weight) {
        count += weight;
        failures += failed ? weight : 0;
        sumMicros += (double) durationMicros * (double) weight;
        minMicros = Math.min(minMicros, durationMicros);
        maxMicros = Math.max(maxMicros, durationMicros);
        if (weight == 1) {
            micros.record(durationMicros);
        } else {
            micros.record(durationMicros, weight);
        }
    }

    void merge(SpanTotals other) {
        count += other.count;
        failures += other.failures;
        sumMicros += other.sumMicros;
        minMicros = Math.min(minMicros, other.minMicros);
        maxMicros = Math.max(maxMicros, other.maxMicros);
        micros.merge(other.micros);
    }

    Exploration.SpanFigures figures() {
        return new Exploration.SpanFigures(
                count,
                failures,
                count == 0 ? null : Math.rint(sumMicros / (double) count) / 1_000,
                percentile(500_000),
                percentile(950_000),
                percentile(990_000),
                count == 0 ? null : (double) maxMicros / 1_000);
    }

    private @Nullable Double percentile(int perMillion) {
        return count == 0
                ? null
                : (double) Math.max(minMicros, Math.min(maxMicros, micros.percentile(perMillion))) / 1_000;
    }
}
