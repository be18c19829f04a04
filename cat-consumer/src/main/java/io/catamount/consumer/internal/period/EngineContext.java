package io.catamount.consumer.internal.period;

import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.log.MessageLog;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.consumer.internal.table.ReportCache;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.store.Store;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;

/**
 * What the runners of all analyzers share.
 *
 * @param peers caps the names that reports are shared with, which need not be domains that send anything
 */
public record EngineContext(
        MessageLog log,
        Store store,
        ReportCache cache,
        RetentionWatermarks horizons,
        PeriodManager periods,
        DomainRegistry domains,
        DomainRegistry peers,
        AnalysisPool pool,
        HeapBudget budget,
        ReportLimits limits,
        LongFunction<NameRules> names,
        LongSupplier partIds,
        Clock clock) {
    public EngineContext on(AnalysisPool otherPool) {
        return new EngineContext(
                log, store, cache, horizons, periods, domains, peers, otherPool, budget, limits, names, partIds, clock);
    }
}
