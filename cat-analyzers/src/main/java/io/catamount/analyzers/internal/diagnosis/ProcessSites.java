package io.catamount.analyzers.internal.diagnosis;

import static java.util.Objects.requireNonNull;

import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.analyzers.internal.sample.SampleDictionary;
import io.catamount.analyzers.internal.sample.SampledRequests;
import io.catamount.common.internal.ResourceAttributes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The {@link Site}s of single hosts and versions. One slow pod of ten is a small change to each name and peer of its service, and
 * a great one to itself.
 */
final class ProcessSites {
    private static final Set<String> KEYS = Set.of(SampleDictionary.HOST, ResourceAttributes.VERSION);

    /** A process with fewer earlier spans than this is held against all of its service. */
    private static final int ENOUGH_SPANS = 30;

    private static final int MAX_BORROWED_SPANS = 3_000;

    private static final double MOST = 0.55;

    private static final double EXCEPTIONAL = 2;

    final Map<Site, SpanPair> sites = new LinkedHashMap<>();
    private final Map<Site, int[]> earlier;
    private final Map<Site, int[]> later;

    /** Only those with up to about half of their service's spans. Any other is no exception, and the service's own sites cover it. */
    ProcessSites(SampleComparison comparison) {
        earlier = spansByProcess(comparison, comparison.earlier);
        later = spansByProcess(comparison, comparison.later);
        later.forEach((site, spans) -> {
            Site service = Site.of(site.domain(), null);
            if (site.process() != null && spans.length <= MOST * requireNonNull(later.get(service)).length) {
                int[] own = earlier.getOrDefault(site, new int[0]);
                int[] all = earlier.getOrDefault(service, own);
                sites.put(
                        site,
                        new SpanPair(
                                own.length >= ENOUGH_SPANS
                                        ? own
                                        : Arrays.copyOf(all, Math.min(all.length, MAX_BORROWED_SPANS)),
                                spans));
            }
        });
    }

    /** Whether a process got much worse than the rest of its service did. */
    boolean standsOut(Site site, SiteSearch.SiteMeasure measure) {
        Site service = Site.of(site.domain(), null);
        SpanPair own = requireNonNull(sites.get(site));
        int[] others = IntStream.of(requireNonNull(later.get(service)))
                .filter(span -> Arrays.binarySearch(own.later(), span) < 0)
                .toArray();
        return measure.rise(own)
                > EXCEPTIONAL * measure.rise(new SpanPair(earlier.getOrDefault(service, own.earlier()), others));
    }

    /** With no process, all of a service's. */
    private static Map<Site, int[]> spansByProcess(SampleComparison comparison, SampledRequests range) {
        Map<Site, IntStream.Builder> bySite = new LinkedHashMap<>();
        Map<Integer, List<IntStream.Builder>> bySource = new HashMap<>();
        IntStream.range(0, range.size())
                .filter(span -> !comparison.isTraced(range, span)
                        && range.operation(span).role() != SpanRole.ERROR
                        && !range.operation(span).isWait())
                .forEach(span -> bySource.computeIfAbsent(
                                range.source(span),
                                absent -> Stream.concat(
                                                Stream.of(Site.of(range.domain(span), null)),
                                                range.attributesOfProcess(span)
                                                        .filter(one -> KEYS.contains(one.key()))
                                                        .map(one -> new Site(range.domain(span), null, null, one)))
                                        .map(site -> bySite.computeIfAbsent(site, none -> IntStream.builder()))
                                        .toList())
                        .forEach(spans -> spans.add(span)));
        Map<Site, int[]> spans = new LinkedHashMap<>();
        bySite.forEach((site, builder) -> spans.put(site, builder.build().toArray()));
        return spans;
    }
}
