package io.catamount.analyzers.internal.cells;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import java.math.BigDecimal;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;

/** Numbers that clients measured: their sum, extremes and latest, none of which depends on the order they come in. */
public final class GaugeReadings {
    /** Far enough below a double's range that no sum can overflow. */
    private static final double LARGEST = 1e100;

    private static final int MAX_NUMBER_CHARS = 128;
    private static final MathContext SURE_DIGITS = new MathContext(15);

    private double sum;

    /** What rounding has dropped from the sum, so that small values survive beside large ones. */
    private double remainder;

    private double min = Double.POSITIVE_INFINITY;
    private double max = Double.NEGATIVE_INFINITY;
    private double last = Double.NaN;
    private long lastMillis;
    private long lastReceivedMillis;

    /** NaN unless the text is a plain decimal, with or without an exponent. */
    public static double parse(String text) {
        String number = text.strip();
        boolean plain = !number.isEmpty() && number.length() <= MAX_NUMBER_CHARS;
        for (int i = 0; plain && i < number.length(); i++) {
            plain = "0123456789.-+eE".indexOf(number.charAt(i)) >= 0;
        }
        try {
            return plain ? Double.parseDouble(number) : Double.NaN;
        } catch (NumberFormatException e) {
            return Double.NaN;
        }
    }

    public static boolean isUsable(double value) {
        return Math.abs(value) <= LARGEST;
    }

    public void addToSum(double value) {
        double rounded = sum + value;
        remainder += Math.abs(sum) >= Math.abs(value) ? (sum - rounded) + value : (value - rounded) + sum;
        sum = rounded;
    }

    /** NaN stands for extremes that the client did not send. The true ones then stay unknown. */
    public void widen(double least, double greatest) {
        min = Math.min(min, least);
        max = Math.max(max, greatest);
    }

    /** The later by the client's clock wins, then the later received, then the greater. NaN is a value not known. */
    public void offerLast(double value, long millis, long receivedMillis) {
        int order = millis != lastMillis
                ? Long.compare(millis, lastMillis)
                : receivedMillis != lastReceivedMillis
                        ? Long.compare(receivedMillis, lastReceivedMillis)
                        : Double.compare(value, last);
        if (order > 0) {
            last = value;
            lastMillis = millis;
            lastReceivedMillis = receivedMillis;
        }
    }

    public void merge(GaugeReadings other) {
        addToSum(other.sum);
        remainder += other.remainder;
        widen(other.min, other.max);
        offerLast(other.last, other.lastMillis, other.lastReceivedMillis);
    }

    public double sum() {
        return tidy(sum + remainder);
    }

    public @Nullable Double mean(long count) {
        return count > 0 ? tidy((sum + remainder) / (double) count) : null;
    }

    public @Nullable Double min() {
        return ifKnown(min);
    }

    public @Nullable Double max() {
        return ifKnown(max);
    }

    public @Nullable Double last() {
        return ifKnown(last);
    }

    private static @Nullable Double ifKnown(double value) {
        return Double.isFinite(value) ? value : null;
    }

    /** Rounds off binary noise, so that 0.1 and 0.2 make 0.3. */
    public static double tidy(double value) {
        return value == Math.rint(value) ? value : new BigDecimal(value, SURE_DIGITS).doubleValue();
    }

    public void writeTo(ByteSink sink) {
        for (double value : new double[] {sum, remainder, min, max, last}) {
            // Round numbers end in zeros, which this way take no room.
            sink.writeVarint(Long.reverse(Double.doubleToLongBits(value)));
        }
        sink.writeVarint(lastMillis);
        sink.writeSigned(lastReceivedMillis - lastMillis);
    }

    public void readFrom(ByteSource source) {
        sum = readDouble(source);
        remainder = readDouble(source);
        min = readDouble(source);
        max = readDouble(source);
        last = readDouble(source);
        lastMillis = source.readVarint();
        lastReceivedMillis = lastMillis + source.readSigned();
    }

    private static double readDouble(ByteSource source) {
        return Double.longBitsToDouble(Long.reverse(source.readVarint()));
    }
}
