package io.catamount.analyzers.internal.explore;

import static java.util.Objects.requireNonNull;

import io.catamount.analyzers.internal.caveats.AnswerCaveats;
import io.catamount.analyzers.internal.caveats.CoveredRange;
import io.catamount.analyzers.internal.services.ServiceDirectory;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.analyzers.internal.statistics.AttributeContrast;
import io.catamount.analyzers.internal.statistics.KeyValue;
import io.catamount.common.internal.ResourceAttributes;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.scan.LogScanner;
import io.catamount.consumer.internal.scan.ScanBudget;
import io.catamount.consumer.internal.scan.ScanJob;
import io.catamount.consumer.internal.scan.ScanResult;
import io.catamount.consumer.internal.scan.SpanColumn;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.store.Resolution;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Answers questions about any attribute. A range is scanned in slices of whole minutes, the latest first. Between two it reports
 * progress, and when its time is up the answer is exact for the slices that were finished. Safe for any thread.
 */
public final class Explorer {
    private static final long MINUTE = 60_000;
    private static final int FIRST_SLICES = 16;

    /** A slice that took less is followed by one of twice the length. */
    private static final long QUICK_SLICE_MILLIS = 150;

    private static final int MAX_KEYS_LISTED = 500;
    private static final int MAX_DIFFERENCES = 20;
    private static final double LEAST_GAP = 0.05;
    private static final List<String> NAMING = List.of(SpanColumn.DOMAIN, "type", "name");

    private final LogScanner scanner;
    private final ServiceReports reports;
    private final Clock clock;

    /** {@code progress} is given the share of the range that is done. */
    public record Run(ScanBudget budget, DoubleConsumer progress) {}

    /** From where the range was covered, and how. */
    private record Scanned(long fromMillis, ScanResult<?> result, List<Caveat> caveats) {}

    public Explorer(LogScanner scanner, ServiceReports reports, Clock clock) {
        this.scanner = scanner;
        this.reports = reports;
        this.clock = clock;
        scanner.offer(SpanGrouper.JOB);
        scanner.offer(AttributeSampler.JOB);
    }

    public Exploration group(GroupQuery query, int limit, Run run) {
        GroupTable table = new GroupTable();
        List<Caveat> caveats = new ArrayList<>();
        UnaryOperator<String> nameOf = namesIn(query.selection());
        int domainPlace = query.by().indexOf(SpanColumn.DOMAIN);
        Scanned scanned = inSlices(
                SpanGrouper.JOB,
                query.selection(),
                slice -> new GroupQuery(slice, query.by(), query.stepStarts(), query.seriesInRows()),
                run,
                part -> {
                    table.merge(
                            part.table(),
                            values -> IntStream.range(0, values.size())
                                    .mapToObj(place ->
                                            place == domainPlace ? nameOf.apply(values.get(place)) : values.get(place))
                                    .toList());
                    caveats.addAll(part.caveats());
                });
        if (table.mostMissing > 0) {
            caveats.add(new Caveat(
                    Caveat.Reason.CAPPED,
                    String.format(
                            Locale.ROOT,
                            "There are too many values to keep apart, so the quietest have no row, and a row may lack up to %,d spans. The total is exact.",
                            table.mostMissing)));
        }
        return new ExplorationWriter(query, table, rangeOf(query.selection(), scanned, caveats)).write(limit);
    }

    public AttributeSurvey survey(SpanSelection selection, SpanRegion region, Run run) {
        List<AttributeSampler.Part> sofar = new ArrayList<>();
        Scanned scanned = inSlices(
                AttributeSampler.JOB, selection, slice -> new AttributeSampler.Question(slice, region), run, part -> {
                    sofar.add(part);
                    AttributeSampler.Part merged = AttributeSampler.merge(sofar);
                    sofar.clear();
                    sofar.add(merged);
                });
        AttributeSampler.Part sample = AttributeSampler.merge(sofar);
        List<AttributeSurvey.KeyUse> keys = sample.spans().stream()
                .flatMap(span -> span.attributes().keySet().stream())
                .collect(Collectors.groupingBy(key -> key, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(key -> new AttributeSurvey.KeyUse(
                        key.getKey(), (double) key.getValue() / sample.spans().size()))
                .sorted(Comparator.comparingDouble(key -> -key.share()))
                .limit(MAX_KEYS_LISTED)
                .toList();
        return new AttributeSurvey(
                rangeOf(selection, scanned, sample.caveats()),
                sample.inside(),
                sample.outside(),
                keys,
                differences(sample.spans(), namesIn(selection)));
    }

    private static List<AttributeContrast.Difference> differences(
            List<AttributeSampler.Drawn> spans, UnaryOperator<String> nameOf) {
        AttributeContrast ofNames = new AttributeContrast();
        AttributeContrast withinNames = new AttributeContrast();
        for (AttributeSampler.Drawn span : spans) {
            Map<Boolean, Set<KeyValue>> byNaming = span.attributes().entrySet().stream()
                    // The built-in key says the same.
                    .filter(one -> !one.getKey().equals(ResourceAttributes.VERSION))
                    .map(one -> new KeyValue(
                            one.getKey(),
                            one.getKey().equals(SpanColumn.DOMAIN) ? nameOf.apply(one.getValue()) : one.getValue()))
                    .collect(Collectors.partitioningBy(one -> NAMING.contains(one.key()), Collectors.toSet()));
            Set<KeyValue> name = requireNonNull(byNaming.get(true));
            ofNames.add(span.inside(), "", name);
            withinNames.add(span.inside(), name, requireNonNull(byNaming.get(false)));
        }
        return Stream.of(withinNames, ofNames)
                .flatMap(contrast -> contrast.rank(LEAST_GAP, 0).stream())
                .sorted(Comparator.comparingDouble(one -> one.otherShare() - one.share()))
                .limit(MAX_DIFFERENCES)
                .toList();
    }

    private UnaryOperator<String> namesIn(SpanSelection selection) {
        ServiceDirectory services = reports.services();
        ServiceKey own = ServiceKey.parse(selection.domain());
        return domain -> services.nameIn(own.environment(), own.isAll() ? ServiceKey.parse(domain) : own);
    }

    private <Q, A> Scanned inSlices(
            ScanJob<Q, A> job,
            SpanSelection selection,
            Function<SpanSelection, Q> question,
            Run run,
            Consumer<A> merge) {
        long startNanos = clock.nanos();
        long whole = selection.toMillis() - selection.fromMillis();
        long length = Math.max(MINUTE, Resolution.MINUTE.ceil(whole / FIRST_SLICES));
        List<Caveat> caveats = new ArrayList<>();
        for (long to = selection.toMillis(), spent = 0; ; ) {
            long from = Math.max(selection.fromMillis(), to - length);
            ScanResult<A> result = scanner.run(
                    job,
                    question.apply(selection.over(from, to)),
                    new ScanBudget(run.budget.millis() - spent, run.budget.cancelled()));
            if (!result.finished() && to < selection.toMillis()) {
                caveats.add(new Caveat(
                        Caveat.Reason.OUT_OF_TIME,
                        "The scan ran out of time, and covers only the time from " + Instant.ofEpochMilli(to) + "."));
                return new Scanned(
                        to, new ScanResult<>(List.of(), true, result.expiredBeforeMillis(), List.of()), caveats);
            }
            result.parts().forEach(merge);
            caveats.addAll(result.caveats());
            if (!result.finished() || from == selection.fromMillis()) {
                return new Scanned(from, result, caveats);
            }
            long now = TimeUnit.NANOSECONDS.toMillis(clock.nanos() - startNanos);
            length *= now - spent < QUICK_SLICE_MILLIS ? 2 : 1;
            spent = now;
            to = from;
            run.progress.accept((double) (selection.toMillis() - to) / (double) whole);
        }
    }

    private CoveredRange rangeOf(SpanSelection selection, Scanned scanned, List<Caveat> ofReaders) {
        ReportResult counted = reports.query(
                "top", new ReportQuery(selection.domain(), scanned.fromMillis, selection.toMillis(), Map.of()));
        return new CoveredRange(
                scanned.fromMillis,
                selection.toMillis(),
                AnswerCaveats.ofScan(
                        counted.caveats(),
                        scanned.result,
                        scanned.fromMillis,
                        Stream.concat(scanned.caveats.stream(), ofReaders.stream())
                                .toList()));
    }
}
