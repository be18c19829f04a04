package io.catamount.consumer.internal.table;

import static java.util.Objects.requireNonNull;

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

/** One query's way into one domain's stored slices: from the cache if it can, else from a day's roll-up, else part by part. */
final class StoredRanges<C extends Cell<C>> {

    private final StoredReport<C> report;
    private final ReportCache cache;
    private final String domain;
    private final SortedSet<Long> damagedMillis = new TreeSet<>();

    private final long fromMillis;
    private final long toMillis;

    /** The {@link PartsFingerprint} of each slice: of all hours at once, and of minutes an hour at a time. */
    private final Map<SliceKey, NavigableMap<Long, Long>> fingerprints = new HashMap<>();

    /** Whether every range is taken to be empty. */
    private final boolean leftOut;

    /** Only what lies within the scope is read. */
    StoredRanges(StoredReport<C> report, ReportCache cache, ChangeScope scope, boolean leftOut) {
        this.leftOut = leftOut;
        this.fromMillis = scope.fromMillis();
        this.toMillis = scope.toMillis();
        this.report = report;
        this.cache = cache;
        this.domain = requireNonNull(scope.domain());
    }

    /** The starts of the slices in which damaged parts were met. */
    SortedSet<Long> damagedMillis() {
        return damagedMillis;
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
            cache.put(key, report.codec.encode(sum.node, false).toByteArray());
        }
        return sum.node;
    }

    private long fingerprintOf(QueryPlan.Read read) {
        boolean minutes = read.view().resolution() == Resolution.MINUTE;
        long from = minutes ? Math.max(fromMillis, Resolution.HOUR.floor(read.fromMillis())) : fromMillis;
        long to = minutes ? Math.min(toMillis, Resolution.HOUR.ceil(read.fromMillis() + 1)) : toMillis;
        return fingerprints
                .computeIfAbsent(read.view().key(report.analyzer, domain, from), first -> index(first, to))
                .subMap(read.fromMillis(), read.toMillis())
                .values()
                .stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    private NavigableMap<Long, Long> index(SliceKey first, long untilMillis) {
        NavigableMap<Long, Long> bySlice = new TreeMap<>();
        report.store.index(first, untilMillis, (start, id) -> bySlice.merge(start, PartsFingerprint.of(id), Long::sum));
        return bySlice;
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
            node.absorb(projection.apply(view, report.codec.decode(content, view, projection)));
            CapTrimmer.trim(node, projection.by(), report.limits);
        }
    }
}
