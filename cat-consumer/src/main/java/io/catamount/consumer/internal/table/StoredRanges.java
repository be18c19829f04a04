package io.catamount.consumer.internal.table;

import io.catamount.common.bytes.MalformedException;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.SliceKey;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One query's way into one domain's stored slices: from the cache if it can, else from a day's roll-up, else part by part. */
final class StoredRanges<C extends Cell<C>> {
    /** A query that reads more days than this asks where the store begins, and then skips the days before. */
    private static final int MANY_DAYS = 8;

    private final StoredReport<C> report;
    private final ReportCache cache;
    private final String domain;
    private final SortedSet<Long> damagedMillis = new TreeSet<>();

    /** By a view's first slice of a day, the {@link PartsFingerprint} of each of that day's slices. */
    private final Map<SliceKey, NavigableMap<Long, Long>> fingerprints = new HashMap<>();

    private boolean leftOut;

    /** When the store's oldest report begins. Null until it has been asked. */
    private @Nullable Long oldestMillis;

    StoredRanges(StoredReport<C> report, ReportCache cache, String domain) {
        this.report = report;
        this.cache = cache;
        this.domain = domain;
    }

    /** The starts of the slices in which damaged parts were met. */
    SortedSet<Long> damagedMillis() {
        return damagedMillis;
    }

    /** From now on every range is empty. */
    void leaveOut() {
        leftOut = true;
    }

    ReportNode<C> read(QueryPlan.Read read, Projection projection) {
        long fingerprint = leftOut ? PartsFingerprint.OF_NOTHING : fingerprintOf(read);
        if (fingerprint == PartsFingerprint.OF_NOTHING) {
            return new ReportNode<>();
        }
        SliceKey first = read.view().key(report.analyzer, domain, read.fromMillis());
        ReportCache.Key key = new ReportCache.Key(first, read.toMillis(), projection, fingerprint);
        byte[] cached = cache.get(key);
        if (cached != null) {
            return report.codec.decode(cached);
        }
        Sum sum = new Sum(read.view(), projection);
        if (read.toMillis() - read.fromMillis() == Resolution.DAY.millis()) {
            SliceKey day = read.view().rolledUp().key(report.analyzer, domain, read.fromMillis());
            report.store.read(day, read.toMillis(), part -> sum.addIfMadeFrom(part, fingerprint));
        }
        if (sum.fingerprint != fingerprint) {
            report.store.read(first, read.toMillis(), sum::add);
        }
        // They differ if a part is damaged, or if some were merged since the index was read.
        if (sum.fingerprint == fingerprint) {
            cache.put(key, report.codec.encode(sum.node, false));
        }
        return sum.node;
    }

    private long fingerprintOf(QueryPlan.Read read) {
        SliceKey day = read.view().key(report.analyzer, domain, Resolution.DAY.floor(read.fromMillis()));
        return fingerprints
                .computeIfAbsent(day, this::index)
                .subMap(read.fromMillis(), read.toMillis())
                .values()
                .stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    private NavigableMap<Long, Long> index(SliceKey day) {
        NavigableMap<Long, Long> bySlice = new TreeMap<>();
        if (fingerprints.size() >= MANY_DAYS && day.startMillis() + Resolution.DAY.millis() <= oldestMillis()) {
            return bySlice;
        }
        report.store.index(
                day,
                day.startMillis() + Resolution.DAY.millis(),
                (start, id) -> bySlice.merge(start, PartsFingerprint.of(id), Long::sum));
        return bySlice;
    }

    private long oldestMillis() {
        if (oldestMillis == null) {
            oldestMillis = report.store.oldest(Resolution.HOUR).orElse(Long.MAX_VALUE);
        }
        return oldestMillis;
    }

    private final class Sum {
        final ReportNode<C> node = new ReportNode<>();
        long fingerprint = PartsFingerprint.OF_NOTHING;
        private final StoredView view;
        private final Projection projection;

        Sum(StoredView view, Projection projection) {
            this.view = view;
            this.projection = projection;
        }

        void add(ReportPart part) {
            try {
                absorb(PartCodec.decode(part));
                fingerprint += PartsFingerprint.of(part.id());
            } catch (MalformedException e) {
                damagedMillis.add(part.key().startMillis());
            }
        }

        void addIfMadeFrom(ReportPart rollUp, long sources) {
            try {
                PartCodec.Content content = PartCodec.decode(rollUp);
                if (content.sources() == sources && fingerprint != sources) {
                    absorb(content);
                    fingerprint = sources;
                }
            } catch (MalformedException e) {
                // Nothing is lost: the hours are read in its place.
            }
        }

        private void absorb(PartCodec.Content content) {
            node.absorb(projection.apply(view, report.codec.decode(content.node(), view, projection)));
            CapTrimmer.trim(node, projection.by(), report.limits);
        }
    }
}
