package io.catamount.otlp.internal.repeats;

import io.catamount.otlp.internal.decode.BytesHash;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * Counts an exception once, however many spans and log lines of its trace carry it. A rethrown one is on a span and its
 * ancestors, where separate ones are on siblings. A logged one is on one line of each place that logs it, where separate
 * ones repeat a line. For one thread at a time.
 */
public final class RecentExceptions {
    private static final int MAX_CARRIERS = 20_000;

    /** Past this many for one exception, each new carrier is weighed against these and not kept. */
    private static final int MAX_CARRIERS_OF_ONE = 256;

    private final Map<Long, Thrown> byKey = new LinkedHashMap<>();
    private final int maxCarriers;
    private int carriers;

    /** The limit on carriers is divided among so many of these. */
    public RecentExceptions(int shares) {
        maxCarriers = MAX_CARRIERS / shares;
    }

    /** A span's event or a log line. Its id is the same when its request is sent again. */
    public sealed interface Carrier {
        long id();
    }

    /** The lineage is the span's id and then those of its ancestors, as far as they are known. */
    @SuppressWarnings("ArrayRecordComponent") // Carriers are compared by id.
    public record OnSpan(long id, long[] lineage, long startNanos, long endNanos) implements Carrier {
        private boolean isAbove(OnSpan other) {
            boolean siblings = lineage.length > 1 && other.lineage.length > 1 && lineage[1] == other.lineage[1];
            return LongStream.of(other.lineage).anyMatch(span -> span == lineage[0])
                    // The spans between the two may have come in another request.
                    || (!siblings && startNanos < other.startNanos && other.endNanos < endNanos);
        }
    }

    /** The place is a hash of the logger and the message. */
    public record InLog(long id, long place) implements Carrier {}

    private static final class Thrown {
        final List<Carrier> carriers = new ArrayList<>(2);
        final Set<Long> countedIds = new HashSet<>(2);
        int onSpans;
        int counted;
    }

    public static long keyOf(long traceIdHigh, long traceIdLow, String domain, String type, String message) {
        return BytesHash.mix(
                BytesHash.mix(traceIdHigh, traceIdLow), BytesHash.of(domain + "\0" + type + "\0" + message));
    }

    /** Whether this carrier is the one that counts. Offer a request's deepest spans first. */
    public boolean counts(long key, Carrier carrier) {
        Thrown thrown = byKey.computeIfAbsent(key, absent -> new Thrown());
        if (thrown.carriers.stream().anyMatch(known -> known.id() == carrier.id())) {
            return thrown.countedIds.contains(carrier.id());
        }
        boolean hasRoom = thrown.carriers.size() < MAX_CARRIERS_OF_ONE;
        long occurrences;
        if (carrier instanceof OnSpan span) {
            boolean rethrown = thrown.carriers.stream()
                    .anyMatch(known -> known instanceof OnSpan other && (span.isAbove(other) || other.isAbove(span)));
            occurrences = rethrown ? 0 : ++thrown.onSpans;
        } else {
            long place = ((InLog) carrier).place;
            long before = thrown.carriers.stream()
                    .filter(known -> known instanceof InLog line && line.place == place)
                    .count();
            occurrences = hasRoom || before < MAX_CARRIERS_OF_ONE ? before + 1 : thrown.counted + 1;
        }
        boolean counts = occurrences > thrown.counted;
        thrown.counted += counts ? 1 : 0;
        if (hasRoom) {
            remember(thrown, carrier, counts);
        }
        return counts;
    }

    private void remember(Thrown thrown, Carrier carrier, boolean counts) {
        thrown.carriers.add(carrier);
        if (counts) {
            thrown.countedIds.add(carrier.id());
        }
        carriers++;
        for (Iterator<Thrown> oldest = byKey.values().iterator(); carriers > maxCarriers; oldest.remove()) {
            carriers -= oldest.next().carriers.size();
        }
    }
}
