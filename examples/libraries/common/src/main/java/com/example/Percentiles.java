package com.example;

import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.histogram.Histogram;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.time.ManualClock;
import io.catamount.common.window.ArrayMetric;
import java.util.stream.IntStream;

/** Histograms that merge, a sliding window, and a tree's way through a block. */
public final class Percentiles {
    private Percentiles() {}

    public static void main(String[] arguments) {
        Histogram fast = new Histogram();
        fast.record(10_000, 990);
        Histogram slow = new Histogram();
        slow.record(1_000_000, 10);
        fast.merge(slow);
        long p95 = fast.percentile(950_000);
        assert Math.abs(p95 - 10_000) <= 100 : p95;

        ArrayMetric lastSecond = new ArrayMetric(10, 1_000, new ManualClock(0));
        long admitted =
                IntStream.range(0, 50).filter(call -> lastSecond.tryPass(1, 20)).count();
        assert admitted == 20 : admitted;

        Span root = Span.builder(SpanKind.TRANSACTION, "URL", "/pay", 0).build();
        byte[] bytes = new BlockBuilder()
                .add(MessageTree.builder(new Origin("shop", "web", "10.0.0.1"), root)
                        .build())
                .seal()
                .bytes();
        assert Block.parse(bytes).tree(0).root().name().equals("/pay");
    }
}
