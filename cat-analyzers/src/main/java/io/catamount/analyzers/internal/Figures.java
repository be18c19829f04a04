package io.catamount.analyzers.internal;

/** The arithmetic that reports share. */
public final class Figures {
    private Figures() {}

    /** Adds two amounts that are not negative. A client's absurd figure pins the sum rather than wrapping it. */
    public static long add(long a, long b) {
        long sum = a + b;
        return sum < 0 ? Long.MAX_VALUE : sum;
    }

    /** Milliseconds, to the microsecond. */
    public static double millis(double micros) {
        return Math.rint(micros) / 1_000;
    }

    public static double perSecond(long count, double seconds) {
        return Math.rint((double) count / seconds * 1e6) / 1e6;
    }
}
