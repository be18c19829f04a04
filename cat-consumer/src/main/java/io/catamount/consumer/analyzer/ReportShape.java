package io.catamount.consumer.analyzer;

import io.catamount.common.bytes.ByteSource;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What a report is keyed by and what it holds. From this the engine stores, merges, caps and queries it.
 *
 * @param subject the dimensions besides domain, host and time; all are kept by the hour
 * @param minuteViews the smaller sets of dimensions that are also kept by the minute
 */
public record ReportShape<C extends Cell<C>>(
        List<Dimension> subject,
        List<List<Dimension>> minuteViews,
        Supplier<C> newCell,
        Function<ByteSource, C> readCell) {
    public ReportShape {
        subject = List.copyOf(subject);
        minuteViews = minuteViews.stream().map(List::copyOf).toList();
        for (List<Dimension> view : minuteViews) {
            if (view.isEmpty() || !withHost(subject).containsAll(view)) {
                throw new IllegalArgumentException("the view " + view + " is no part of " + withHost(subject));
            }
        }
    }

    /** Keyed by a span's type and name. By the minute it keeps name, and type by host, but not name by host. */
    public static <C extends Cell<C>> ReportShape<C> byTypeAndName(Supplier<C> newCell, Function<ByteSource, C> read) {
        List<Dimension> label = List.of(Dimension.TYPE, Dimension.NAME);
        return new ReportShape<>(label, List.of(List.of(Dimension.TYPE, Dimension.HOST), label), newCell, read);
    }

    /** The subject, then the host. */
    public List<Dimension> dimensions() {
        return withHost(subject);
    }

    private static List<Dimension> withHost(List<Dimension> subject) {
        return Stream.concat(subject.stream(), Stream.of(Dimension.HOST)).toList();
    }
}
