package io.catamount.analyzers.internal.cells;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.consumer.report.Caveat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a cell says that some of its calls were sampled, and scaled up by their weight. */
public final class Estimates {
    private static final Caveat CAVEAT = new Caveat(
            Caveat.Reason.ESTIMATED,
            "Some calls came as a sample, and each stands for those left out by the probability that its source gave. Rows marked estimated are estimates.");

    private Estimates() {}

    public static void describe(boolean estimated, Map<String, @Nullable Object> row) {
        if (estimated) {
            row.put("estimated", true);
        }
    }

    public static List<Caveat> caveats(boolean estimated) {
        return estimated ? List.of(CAVEAT) : List.of();
    }

    /** The mark ends a cell, and an exact one has none. */
    public static void writeLast(boolean estimated, ByteSink sink) {
        if (estimated) {
            sink.writeByte(1);
        }
    }

    public static boolean readLast(ByteSource source) {
        return source.remaining() > 0 && source.readByte() == 1;
    }
}
