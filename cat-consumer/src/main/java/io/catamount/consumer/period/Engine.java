package io.catamount.consumer.period;

import io.catamount.common.time.Clock;
import io.catamount.consumer.log.MessageLog;
import io.catamount.consumer.report.Horizons;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.store.Store;
import java.util.function.LongSupplier;

/** What the runners of all analyzers share. */
record Engine(
        MessageLog log,
        Store store,
        Horizons horizons,
        PeriodManager periods,
        DomainRegistry domains,
        AnalysisPool pool,
        ReportLimits limits,
        LongSupplier partIds,
        Clock clock) {}
