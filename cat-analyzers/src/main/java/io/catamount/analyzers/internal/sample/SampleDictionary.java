package io.catamount.analyzers.internal.sample;

import io.catamount.analyzers.internal.statistics.KeyValue;
import io.catamount.consumer.report.ReportLimits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Numbers the operations, attributes and processes of a sample. Each table is bounded. For one thread. */
public final class SampleDictionary {
    public static final String STATUS = "status";
    public static final String PEER_HOST = "peerHost";
    public static final String HOST = "host";

    private static final int MAX_OPERATIONS = 30_000;
    private static final int MAX_KEYS = 300;

    /** Keys share this evenly, so that those such as a request's id take no room from the others. */
    private static final int SHARED_VALUES = 40_000;

    private static final int MAX_VALUES_OF_A_KEY = 5_000;

    /** Those of processes are taken whatever their key, until the table has so many. */
    private static final int MAX_ATTRIBUTES = 150_000;

    private static final int MAX_VALUE_CHARS = 120;

    /** A process: its service's key, and its resource's attributes. */
    public record Source(String domain, List<Integer> attributes) {}

    /** What an exception said, and where it was thrown. */
    public record Thrown(String message, String frame) {}

    private static final class Table<T> {
        final List<T> values = new ArrayList<>();
        final Map<T, Integer> numbers = new HashMap<>();

        int numberOf(T value) {
            return numbers.computeIfAbsent(value, absent -> {
                values.add(value);
                return values.size() - 1;
            });
        }
    }

    private final Table<SpanOperation> operations = new Table<>();
    private final Table<KeyValue> attributes = new Table<>();
    private final Table<Source> sources = new Table<>();
    private final Map<String, Integer> valuesByKey = new HashMap<>();

    /** By the number of the exception's operation. */
    final Map<Integer, Thrown> thrown = new HashMap<>();

    int numberOf(SpanOperation operation) {
        boolean fits = operations.values.size() < MAX_OPERATIONS || operations.numbers.containsKey(operation);
        return operations.numberOf(
                fits
                        ? operation
                        : new SpanOperation(
                                operation.domain(),
                                operation.role(),
                                ReportLimits.OVERFLOW,
                                ReportLimits.OVERFLOW,
                                "",
                                true));
    }

    /** {@link SampledTree#NONE} if there is no room for it. */
    int numberOf(KeyValue attribute) {
        Integer known = attributes.numbers.get(attribute);
        if (known != null) {
            return known;
        }
        boolean fits = attribute.value().length() <= MAX_VALUE_CHARS
                && (valuesByKey.size() < MAX_KEYS
                        || valuesByKey.containsKey(attribute.key())
                        || attribute.key().equals(STATUS))
                && valuesByKey.merge(attribute.key(), 1, Integer::sum)
                        <= Math.min(MAX_VALUES_OF_A_KEY, SHARED_VALUES / valuesByKey.size());
        return fits ? attributes.numberOf(attribute) : SampledTree.NONE;
    }

    int numberOfProcess(KeyValue attribute) {
        return attribute.value().length() <= MAX_VALUE_CHARS && attributes.values.size() < MAX_ATTRIBUTES
                ? attributes.numberOf(attribute)
                : numberOf(attribute);
    }

    /** A failure is never lost for want of room. */
    int numberOfStatus(String status) {
        int number = numberOf(new KeyValue(STATUS, status));
        return number != SampledTree.NONE ? number : attributes.numberOf(new KeyValue(STATUS, ReportLimits.OVERFLOW));
    }

    int numberOf(Source source) {
        return sources.numberOf(source);
    }

    public List<SpanOperation> operations() {
        return operations.values;
    }

    List<KeyValue> attributes() {
        return attributes.values;
    }

    List<Source> sources() {
        return sources.values;
    }

    public Optional<Thrown> thrownBy(int operation) {
        return Optional.ofNullable(thrown.get(operation));
    }
}
