package io.catamount.analyzers.internal.diagnosis;

import io.catamount.analyzers.internal.sample.SampledRequests;
import java.util.stream.IntStream;

/** The numbers of some spans in each range, in ascending order. */
@SuppressWarnings("ArrayRecordComponent") // Pairs are never compared.
record SpanPair(int[] earlier, int[] later) {
    static final class Builder {
        final IntStream.Builder earlier = IntStream.builder();
        final IntStream.Builder later = IntStream.builder();

        SpanPair build() {
            return new SpanPair(earlier.build().toArray(), later.build().toArray());
        }
    }

    /** Of each request, the last span. Spans of one request are alike, and would otherwise pass for independent evidence. */
    static int[] lastOfEachRequest(SampledRequests range, int[] spans) {
        return IntStream.range(0, spans.length)
                .filter(at -> at + 1 == spans.length || range.front(spans[at + 1]) != range.front(spans[at]))
                .map(at -> spans[at])
                .toArray();
    }
}
