package io.catamount.analyzers.internal.diagnosis;

import static io.catamount.analyzers.internal.sample.SampledRequests.NONE;

import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.analyzers.internal.sample.SampleDictionary;
import io.catamount.analyzers.internal.sample.SampledRequests;
import io.catamount.analyzers.internal.sample.SpanOperation;
import io.catamount.analyzers.internal.statistics.TwoSampleStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The requests of two ranges, sorted into operations and {@link Site}s. Immutable. */
final class SampleComparison {
    final SampledRequests earlier;
    final SampledRequests later;
    final SampleDictionary dictionary;

    /** By the operation's number. */
    final List<SpanPair> operations;

    final Map<Site, SpanPair> sites = new LinkedHashMap<>();
    final ProcessSites processes;

    /** For each service, its entry spans. */
    final Map<String, SpanPair> entries = new HashMap<>();

    /** By operation: the service whose spans answer the call, or null if none ever does. */
    private final @Nullable String[] callees;

    private final Function<SpanOperation, Party> calleeOf;
    private final double needed;

    /** The function says whom a call is to, by what its caller says. */
    SampleComparison(
            SampledRequests earlier,
            SampledRequests later,
            SampleDictionary dictionary,
            Function<SpanOperation, Party> calleeOf) {
        this.earlier = earlier;
        this.later = later;
        this.dictionary = dictionary;
        this.calleeOf = calleeOf;
        List<SpanPair.Builder> byOperation = Stream.generate(SpanPair.Builder::new)
                .limit(dictionary.operations().size())
                .toList();
        IntStream.range(0, earlier.size())
                .forEach(span ->
                        byOperation.get(earlier.operationNumber(span)).earlier.add(span));
        IntStream.range(0, later.size())
                .forEach(span ->
                        byOperation.get(later.operationNumber(span)).later.add(span));
        operations = byOperation.stream().map(SpanPair.Builder::build).toList();
        callees =
                IntStream.range(0, operations.size()).mapToObj(this::findCallee).toArray(String[]::new);
        Map<Site, SpanPair.Builder> bySite = new LinkedHashMap<>();
        Map<String, SpanPair.Builder> byService = new HashMap<>();
        sort(earlier, bySite, byService, builder -> builder.earlier);
        sort(later, bySite, byService, builder -> builder.later);
        bySite.forEach((site, spans) -> sites.put(site, spans.build()));
        processes = new ProcessSites(this);
        sites.putAll(processes.sites);
        byService.forEach((domain, spans) -> entries.put(domain, spans.build()));
        needed = TwoSampleStatistics.needed((int) sites.values().stream()
                .filter(spans -> spans.later().length >= TwoSampleStatistics.LEAST_HITS)
                .count());
    }

    SampleComparison reversed() {
        return new SampleComparison(later, earlier, dictionary, calleeOf);
    }

    private @Nullable String findCallee(int operation) {
        SpanPair spans = operations.get(operation);
        return dictionary.operations().get(operation).role() != SpanRole.CALL
                ? null
                : Stream.concat(calleesOf(earlier, spans.earlier()), calleesOf(later, spans.later()))
                        .findFirst()
                        .orElse(null);
    }

    private static Stream<String> calleesOf(SampledRequests range, int[] calls) {
        return IntStream.of(calls)
                .map(range::answer)
                .filter(answer -> answer != NONE)
                .mapToObj(range::domain);
    }

    private void sort(
            SampledRequests range,
            Map<Site, SpanPair.Builder> bySite,
            Map<String, SpanPair.Builder> byService,
            Function<SpanPair.Builder, IntStream.Builder> side) {
        Map<Integer, List<IntStream.Builder>> byOperation = new HashMap<>();
        Function<Site, IntStream.Builder> spansOf =
                site -> side.apply(bySite.computeIfAbsent(site, absent -> new SpanPair.Builder()));
        for (int span = 0; span < range.size(); span++) {
            int number = span;
            if (range.isEntry(span)) {
                side.apply(byService.computeIfAbsent(range.domain(span), absent -> new SpanPair.Builder()))
                        .add(span);
            }
            if (isTraced(range, span)) {
                spansOf.apply(Site.of(range.domain(span), peerOf(range, span))).add(span);
            } else {
                byOperation
                        .computeIfAbsent(
                                range.operationNumber(span),
                                absent -> sitesOf(range, number).map(spansOf).toList())
                        .forEach(spans -> spans.add(number));
            }
        }
    }

    private Stream<Site> sitesOf(SampledRequests range, int span) {
        SpanOperation operation = range.operation(span);
        return operation.role() == SpanRole.ERROR || operation.isWait()
                ? Stream.of(Site.ofName(operation))
                : Stream.of(Site.ofName(operation), Site.of(operation.domain(), peerOf(range, span)));
    }

    /** Whether the span is a call to a service whose own spans show in the traces. */
    boolean isTraced(SampledRequests range, int span) {
        return callees[range.operationNumber(span)] != null;
    }

    /** Whether the span is a call whose other end is missing only because the sample left it out. */
    boolean isCutOff(SampledRequests range, int span) {
        String callee = callees[range.operationNumber(span)];
        return callee != null && !range.wouldHave(callee, span) && range.answer(span) == NONE;
    }

    /** Null unless the span is an outgoing call. */
    @Nullable
    Party peerOf(SampledRequests range, int span) {
        SpanOperation operation = range.operation(span);
        String callee = callees[range.operationNumber(span)];
        if (callee != null) {
            int answer = range.answer(span);
            return Party.service(answer == NONE ? callee : range.domain(answer));
        }
        return switch (operation.role()) {
            case CALL -> calleeOf.apply(operation);
            case SQL -> new Party("database", operation.qualifier());
            case CACHE -> new Party("cache", operation.qualifier());
            case SEND -> new Party("queue", operation.qualifier());
            default -> null;
        };
    }

    /** The evidence that any one test must show. */
    double needed() {
        return needed;
    }
}
