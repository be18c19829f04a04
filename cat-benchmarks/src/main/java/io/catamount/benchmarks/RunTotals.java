package io.catamount.benchmarks;

import java.util.Arrays;

/** What a measured JVM and the sink have done so far. It passes between them as text. */
record RunTotals(long trees, long callerBytes, long backgroundNanos, long wholeTrees, long wireBytes) {
    static RunTotals parse(String text) {
        long[] values =
                Arrays.stream(text.split(" ", -1)).mapToLong(Long::parseLong).toArray();
        return new RunTotals(values[0], values[1], values[2], values[3], values[4]);
    }

    String format() {
        return trees + " " + callerBytes + " " + backgroundNanos + " " + wholeTrees + " " + wireBytes;
    }

    RunTotals since(RunTotals start) {
        return new RunTotals(
                trees - start.trees,
                callerBytes - start.callerBytes,
                backgroundNanos - start.backgroundNanos,
                wholeTrees - start.wholeTrees,
                wireBytes - start.wireBytes);
    }
}
