package io.catamount.analyzers.internal.diagnosis;

import io.catamount.analyzers.internal.caveats.AnswerCaveats;
import io.catamount.analyzers.internal.caveats.CoveredRange;
import io.catamount.analyzers.internal.profile.Profiler;
import io.catamount.analyzers.internal.sample.SampleDictionary;
import io.catamount.analyzers.internal.sample.SampleQuery;
import io.catamount.analyzers.internal.sample.SampledRequests;
import io.catamount.analyzers.internal.sample.SpanOperation;
import io.catamount.analyzers.internal.sample.TraceSample;
import io.catamount.analyzers.internal.sample.TraceSampler;
import io.catamount.analyzers.internal.services.ServiceDirectory;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.common.internal.MemoryPlan;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.scan.LogScanner;
import io.catamount.consumer.internal.scan.ScanBudget;
import io.catamount.consumer.internal.scan.ScanResult;
import io.catamount.consumer.internal.scan.ScanTurns;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.store.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Names the causes of what got worse in an environment. Safe for any thread; diagnoses take turns, as each holds two samples.
 *
 * <ol>
 *   <li>{@link TraceSampler} takes whole traces from both ranges, and all those of quiet services.
 *   <li>Only what begins at a span is held against it: its self time ({@link SelfTimeMeasure}), a failure that no child has
 *       ({@link FailureMeasure}), and the calls that it makes ({@link CallShapes}). So a caller is not blamed for waiting.
 *   <li>{@link CallBlame} gives what was lost between two services to one of them.
 *   <li>{@link SymptomLinker} finds what follows from something else in the same requests, such as a timeout.
 *   <li>{@link AnswerBlame} suspects the service after whose answer its callers take another course.
 *   <li>{@link CauseWriter} ranks the culprits by the {@link Harm} to the requests at the front.
 *   <li>{@link MethodBlame} finds the method in which self time grew.
 * </ol>
 */
public final class Diagnoser {
    /** For reading one range. */
    private static final Duration SCAN_TIME = Duration.ofSeconds(10);

    /** With fewer requests than this in either range, finding nothing means little. */
    private static final int ENOUGH_REQUESTS = 100;

    private static final int MUCH_FEWER = 4;

    private final LogScanner scanner;
    private final ServiceReports reports;
    private final Profiler profiler;
    private final long sampleBytes;
    private final Clock clock;
    private final ScanTurns turns = new ScanTurns();

    /**
     * A diagnosis, and what it would be with the ranges swapped.
     *
     * @param requestsRead by service, in the range that has fewer
     */
    public record TwoWays(Diagnosis diagnosis, List<Cause> improvements, Map<String, Integer> requestsRead) {}

    private record Sampled(SampledRequests requests, Diagnosis.Side side) {}

    public Diagnoser(LogScanner scanner, ServiceReports reports, MemoryPlan memory, Clock clock) {
        this.scanner = scanner;
        this.reports = reports;
        this.sampleBytes = memory.traceSampleBytes();
        this.clock = clock;
        this.profiler = new Profiler(scanner, reports);
        scanner.offer(TraceSampler.JOB);
    }

    /** The one that it asks for the methods behind a cause. */
    public Profiler profiler() {
        return profiler;
    }

    public Diagnosis diagnose(ComparedRanges ranges) {
        return diagnose(ranges, SCAN_TIME);
    }

    /** It reads each range for at most this long, and waits twice that for its turn. Then it throws a {@link StoreException}. */
    public Diagnosis diagnose(ComparedRanges ranges, Duration scanTime) {
        return run(ranges, scanTime, false).diagnosis;
    }

    public TwoWays diagnoseBothWays(ComparedRanges ranges) {
        return run(ranges, SCAN_TIME, true);
    }

    private TwoWays run(ComparedRanges ranges, Duration scanTime, boolean bothWays) {
        return turns.run(scanTime.multipliedBy(2), () -> compare(ranges, scanTime, bothWays));
    }

    private TwoWays compare(ComparedRanges ranges, Duration scanTime, boolean bothWays) {
        ServiceDirectory services = reports.services();
        String environment = ranges.environment();
        SampleDictionary dictionary = new SampleDictionary();
        Sampled earlier =
                sample(environment, ranges.earlierFromMillis(), ranges.earlierToMillis(), dictionary, scanTime);
        Sampled later = sample(environment, ranges.fromMillis(), ranges.toMillis(), dictionary, scanTime);
        SampleComparison comparison = new SampleComparison(
                earlier.requests, later.requests, dictionary, call -> calleeOf(call, services, environment));
        Function<ServiceKey, String> nameOf = key -> services.nameIn(environment, key);
        TrafficStops stops = new TrafficStops(reports, services, ranges, earlier.requests);
        List<Cause> causes = new MethodBlame(profiler, ranges)
                .assign(causesIn(comparison, nameOf, signals -> stops.find(signals, clock.millis())));
        Map<String, Integer> read = new HashMap<>();
        comparison.entries.forEach(
                (domain, spans) -> read.put(domain, Math.min(spans.earlier().length, spans.later().length)));
        return new TwoWays(
                answer(earlier.side, later.side, causes),
                bothWays ? causesIn(comparison.reversed(), nameOf, signals -> List.of()) : List.of(),
                read);
    }

    /** On Kubernetes, an address is often the name of a service. */
    private static Party calleeOf(SpanOperation call, ServiceDirectory services, String environment) {
        ServiceKey callee = services.peerIn(environment, call.qualifier());
        return ServiceDirectory.isAService(callee)
                        && (!call.byAddress() || services.named(callee.name()).contains(callee))
                ? Party.service(callee.toString())
                : new Party("address", call.qualifier());
    }

    private static List<Cause> causesIn(
            SampleComparison comparison,
            Function<ServiceKey, String> nameOf,
            UnaryOperator<List<Signal>> trafficStops) {
        Harm harm = new Harm(comparison.earlier);
        Particulars particulars = new Particulars(comparison);
        List<Signal> found = new ArrayList<>(new CallShapes(comparison, harm).find());
        for (SiteSearch.SiteMeasure test :
                List.of(new SelfTimeMeasure(comparison, harm), new FailureMeasure(comparison))) {
            SiteSearch search = new SiteSearch(comparison, test);
            search.signals.forEach(new CallBlame(comparison, test, particulars)::assign);
            found.addAll(search.signals);
        }
        List<Signal> linked =
                new AnswerBlame(comparison, particulars).assign(new SymptomLinker(comparison).link(found));
        return new CauseWriter(
                        comparison,
                        particulars,
                        nameOf,
                        Stream.concat(linked.stream(), trafficStops.apply(linked).stream())
                                .toList())
                .causes();
    }

    private static Diagnosis answer(Diagnosis.Side earlier, Diagnosis.Side later, List<Cause> causes) {
        if (!causes.isEmpty()) {
            return new Diagnosis(Diagnosis.Verdict.WORSE, causes.get(0).summary(), later, earlier, causes);
        }
        Diagnosis.Verdict verdict = Math.min(earlier.requestsRead(), later.requestsRead()) < ENOUGH_REQUESTS
                ? Diagnosis.Verdict.TOO_LITTLE_DATA
                : Diagnosis.Verdict.NOTHING_WORSE;
        return new Diagnosis(
                verdict,
                EvidenceMessages.ofNothing(verdict, later.requestsRead(), earlier.requestsRead()),
                later,
                earlier,
                causes);
    }

    private Sampled sample(
            String environment, long fromMillis, long toMillis, SampleDictionary dictionary, Duration scanTime) {
        ReportResult counted = reports.query(
                "top", new ReportQuery(ServiceKey.allOf(environment).toString(), fromMillis, toMillis, Map.of()));
        long requests = counted.total().get("count") instanceof Long count ? count : 0;
        for (long expected = requests; ; ) {
            SampleQuery query =
                    SampleQuery.of(environment, fromMillis, toMillis, expected, clock.millis(), sampleBytes);
            ScanResult<TraceSample.Part> scanned = scanner.run(TraceSampler.JOB, query, ScanBudget.of(scanTime));
            TraceSample sample = new TraceSample(dictionary, sampleBytes);
            scanned.parts().forEach(sample::merge);
            // Where sources sample, far fewer trees are stored than the reports count, and more of the range can be
            // read.
            double stored =
                    sample.treesRead() * (double) (toMillis - fromMillis) / (double) Math.max(1, query.coveredMillis());
            if (query.skipsTime()
                    && scanned.finished()
                    && expected == requests
                    && stored < (double) requests / MUCH_FEWER) {
                expected = (long) stored;
                continue;
            }
            SampledRequests read = new SampledRequests(sample, (double) Math.max(1, query.coveredMillis()) / 1_000);
            List<Caveat> skipped = query.skipsTime()
                    ? List.of(new Caveat(
                            Caveat.Reason.SAMPLED,
                            "The range has too many traces to read, so they are taken from "
                                    + query.windows().size() + " short windows of it."))
                    : List.of();
            CoveredRange range = new CoveredRange(
                    fromMillis, toMillis, AnswerCaveats.ofScan(counted.caveats(), scanned, fromMillis, skipped));
            return new Sampled(
                    read,
                    new Diagnosis.Side(
                            range,
                            requests,
                            IntStream.range(0, read.size())
                                    .filter(read::isEntry)
                                    .count()));
        }
    }
}
