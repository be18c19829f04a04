package io.catamount.consumer.internal.table;

import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.Dimension;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.UnaryOperator;

/** Sums ranges of a report, stored and unsaved, under one projection. The ranges asked for must not overlap. */
final class RangeSums<C extends Cell<C>> {
    final QueryPlan plan;

    /** Whether any sum so far has had calls of a former domain. */
    boolean hasPast;

    private final StoredReport<C> report;
    private final List<DomainData<C>> domains;
    private final Projection projection;
    private final UnaryOperator<String> domainNames;
    private final Map<List<Object>, NavigableMap<Long, ReportNode<C>>> unsavedSlices = new HashMap<>();

    RangeSums(
            StoredReport<C> report,
            List<DomainData<C>> domains,
            Projection projection,
            UnaryOperator<String> domainNames,
            QueryPlan plan) {
        this.report = report;
        this.domains = domains;
        this.projection = projection;
        this.domainNames = domainNames;
        this.plan = plan;
    }

    ReportNode<C> sum(long fromMillis, long toMillis) {
        ReportNode<C> sum = sum(domains.get(0), fromMillis, toMillis);
        for (DomainData<C> former : domains.subList(1, domains.size())) {
            ReportNode<C> past = sum(former, fromMillis, Math.min(toMillis, plan.ceil(former.untilMillis())));
            hasPast |= !past.isBlank();
            sum.absorb(past);
        }
        for (int level = 0; level < projection.by().size(); level++) {
            if (projection.by().get(level).cap() == Dimension.Cap.DOMAINS) {
                sum.rename(level, domainNames);
            }
        }
        return sum;
    }

    private ReportNode<C> sum(DomainData<C> domain, long fromMillis, long toMillis) {
        ReportNode<C> sum = new ReportNode<>();
        for (QueryPlan.Read read : plan.reads(fromMillis, toMillis)) {
            sum.absorb(domain.stored().read(read, projection));
            StoredView needed = read.view().narrowedTo(projection);
            unsavedSlices
                    .computeIfAbsent(List.of(domain, needed), absent -> layOutUnsaved(domain, needed))
                    .subMap(read.fromMillis(), read.toMillis())
                    .values()
                    .forEach(slice -> sum.absorb(projection.apply(needed, slice)));
            CapTrimmer.trim(sum, projection.by(), report.limits);
        }
        return sum;
    }

    private NavigableMap<Long, ReportNode<C>> layOutUnsaved(DomainData<C> domain, StoredView view) {
        SliceBuilder<C> slices = new SliceBuilder<>(report.shape, view);
        domain.unsaved().changes().forEach(slices::add);
        return slices.byStart();
    }
}
