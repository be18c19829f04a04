package io.catamount.consumer.internal.query;

import io.catamount.consumer.report.MinuteVisitor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Keeps a round's minutes from the visitor until the round has proved sound. */
final class HeldMinutes implements MinuteVisitor {
    private final List<Consumer<MinuteVisitor>> calls = new ArrayList<>();

    @Override
    public void row(long minuteMillis, List<String> key, MinuteVisitor.Figures figures, boolean lowerBound) {
        calls.add(visitor -> visitor.row(minuteMillis, key, figures, lowerBound));
    }

    @Override
    public void capped(long minuteMillis) {
        calls.add(visitor -> visitor.capped(minuteMillis));
    }

    @Override
    public void unavailable(long minuteMillis) {
        calls.add(visitor -> visitor.unavailable(minuteMillis));
    }

    void showTo(MinuteVisitor visitor) {
        calls.forEach(call -> call.accept(visitor));
    }
}
