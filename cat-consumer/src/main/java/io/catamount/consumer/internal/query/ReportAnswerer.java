package io.catamount.consumer.internal.query;

import io.catamount.common.message.ServiceKey;
import io.catamount.common.time.Clock;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.internal.period.AnalyzerGaps;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.consumer.internal.schema.UnsavedAnswer;
import io.catamount.consumer.internal.table.ReportCache;
import io.catamount.consumer.internal.table.ReportReader;
import io.catamount.consumer.internal.table.StoredReport;
import io.catamount.consumer.internal.table.UnsavedChanges;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.store.StoreException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Makes one report's answers from what is stored and what is unsaved, and says what they lack. Safe for any thread. */
public final class ReportAnswerer<C extends Cell<C>> {
    private static final Caveat STORE_DOWN = new Caveat(
            Caveat.Reason.STORE_DOWN,
            "The store cannot be read, so this holds only some calls that came after the last checkpoint. Nothing is lost: the rest show when the store is back.");

    private final StoredReport<C> stored;
    private final ReportCache cache;
    private final RetentionWatermarks watermarks;
    private final ImportGaps importGaps;
    private final Clock clock;

    public ReportAnswerer(
            StoredReport<C> stored,
            ReportCache cache,
            RetentionWatermarks watermarks,
            ImportGaps importGaps,
            Clock clock) {
        this.stored = stored;
        this.cache = cache;
        this.watermarks = watermarks;
        this.importGaps = importGaps;
        this.clock = clock;
    }

    ReportShape<C> shape() {
        return stored.shape();
    }

    ReportReader<C> reader(ReportQuery query, UnsavedChanges<C> unsaved) {
        return new ReportReader<>(stored, cache, query, unsaved, watermarks, clock.millis());
    }

    /** A reader that goes minute by minute gets the failure, so that alerts retry and never evaluate partial data. */
    ReportResult withoutStore(ReportQuery query, UnsavedChanges<C> unsaved, StoreException failure) {
        if (query.visitor() != null) {
            throw failure;
        }
        return reader(query, unsaved).leavingOutTheStore().answer().withCaveats(List.of(STORE_DOWN));
    }

    /** Adds caveats for the gaps and the lag that the counting servers report, and for the gaps that imports have left. */
    ReportResult withCaveats(ReportQuery query, ReportResult result, List<UnsavedAnswer> counters) {
        AnalyzerGaps incidents = new AnalyzerGaps(counters.stream()
                .flatMap(counter -> counter.getIncidentsList().stream())
                .toList());
        List<Caveat> caveats = new ArrayList<>(incidents.caveats(
                contributors(query, result),
                counters.stream().anyMatch(UnsavedAnswer::getMayHaveBeenFolded),
                result.fromMillis(),
                result.toMillis()));
        long overdue =
                counters.stream().mapToLong(UnsavedAnswer::getTreesOverdue).sum();
        if (counters.stream().anyMatch(UnsavedAnswer::getStuck)) {
            caveats.add(
                    new Caveat(Caveat.Reason.LAGGING, "The analyzer is stuck, and its newest counts cannot be read."));
        } else if (counters.stream().anyMatch(UnsavedAnswer::getBehind)) {
            caveats.add(new Caveat(
                    Caveat.Reason.LAGGING,
                    "A server is catching up with Kafka, so some trees may not be counted yet."));
        } else if (overdue > 0) {
            caveats.add(new Caveat(
                    Caveat.Reason.LAGGING,
                    overdue + " trees, of any domain, have waited over five seconds and are not counted yet."));
        }
        caveats.addAll(importGapsIn(query, result));
        return result.withCaveats(caveats);
    }

    private List<Caveat> importGapsIn(ReportQuery query, ReportResult result) {
        try {
            return result.caveats().contains(STORE_DOWN)
                    ? List.of()
                    : importGaps.caveats(query, result.fromMillis(), result.toMillis());
        } catch (StoreException e) {
            if (query.visitor() != null) {
                throw e;
            }
            return List.of(STORE_DOWN);
        }
    }

    /** The domains whose trees are counted in the result. */
    private Predicate<String> contributors(ReportQuery query, ReportResult result) {
        Set<@Nullable Object> named = new HashSet<>(ReportReader.domainsOf(query));
        for (Dimension dimension : shape().dimensions()) {
            if (dimension.cap() == Dimension.Cap.DOMAINS) {
                result.rows().forEach(row -> named.add(row.get(dimension.name())));
            }
        }
        ServiceKey asked = ServiceKey.parse(query.domain());
        if (asked.isAll()) {
            return domain -> ServiceKey.parse(domain).environment().equals(asked.environment());
        }
        // Where the rows sum over domains, any may be among them.
        return shape().isShared() && named.contains(null)
                ? any -> true
                : domain -> named.contains(domain) || named.contains(query.nameOf(domain));
    }
}
