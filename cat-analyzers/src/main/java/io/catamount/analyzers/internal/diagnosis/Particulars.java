package io.catamount.analyzers.internal.diagnosis;

import io.catamount.analyzers.internal.sample.SampleDictionary;
import io.catamount.analyzers.internal.sample.SampledRequests;
import io.catamount.analyzers.internal.statistics.AttributeContrast;
import io.catamount.analyzers.internal.statistics.KeyValue;
import io.catamount.common.internal.ResourceAttributes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Says what sets a signal's bad requests apart from its good ones. */
final class Particulars {
    private static final int MAX_LISTED = 3;
    private static final int MAX_REQUESTS = 2_000;
    private static final double LEAST_GAP = 0.25;
    private static final double LEAST_OF_BEST = 0.6;

    /** These follow from the trouble, describe a call rather than its request, or name a process a second time. */
    private static final Pattern NO_CAUSE = Pattern.compile(
            "(error|exception|otel|db|code|rpc|server|net|network|peer|messaging|thread|process|telemetry|k8s\\.replicaset)\\..*"
                    + "|.*status(_code)?|.*\\.uid|.*\\.ip|container\\.id|service\\.instance\\.id|host\\.(name|id)");

    private final SampleComparison comparison;
    private final SampledRequests later;
    private final Map<String, Boolean> isTelling = new HashMap<>();

    Particulars(SampleComparison comparison) {
        this.comparison = comparison;
        later = comparison.later;
    }

    /** Of the culprit's process, and of the request all the way from the front. */
    List<AttributeContrast.Difference> of(Signal signal) {
        KeyValue process = signal.site.process();
        if (process != null) {
            return List.of(new AttributeContrast.Difference(
                    process.key(), process.value(), 1, shareOfOthers(signal, process)));
        }
        boolean ofCallee = !signal.culprit.equals(Party.service(signal.site.domain()));
        List<AttributeContrast.Difference> found = contrast(
                signal,
                span -> Stream.concat(
                        later.attributesOfProcess(ofCallee ? otherEnd(later, span) : span),
                        IntStream.iterate(span, above -> above != SampledRequests.NONE, later::parent)
                                .filter(above -> later.isEntry(above) || above == span)
                                .boxed()
                                .flatMap(later::attributesOfTree)));
        Set<String> keys = new HashSet<>();
        Set<String> values = new HashSet<>();
        return found.isEmpty()
                ? newVersion(signal, ofCallee)
                : found.stream()
                        .filter(one -> keys.add(one.key()) && values.add(one.value()))
                        .limit(MAX_LISTED)
                        .toList();
    }

    private double shareOfOthers(Signal signal, KeyValue process) {
        Set<Integer> bad = IntStream.of(signal.bad).mapToObj(later::front).collect(Collectors.toSet());
        return Stream.ofNullable(comparison.entries.get(signal.site.domain()))
                .flatMapToInt(entries -> IntStream.of(entries.later()))
                .filter(span -> !bad.contains(later.front(span)))
                .mapToDouble(span -> later.attributesOfProcess(span).anyMatch(process::equals) ? 1 : 0)
                .average()
                .orElse(0);
    }

    /** Whether the bad calls are those of certain processes of the caller, whichever of the callee's they reach. */
    boolean pointAtCaller(Signal signal) {
        List<AttributeContrast.Difference> found = contrast(signal, later::attributesOfProcess);
        return !found.isEmpty() && !found.get(0).key().equals(SampleDictionary.PEER_HOST);
    }

    private List<AttributeContrast.Difference> contrast(Signal signal, IntFunction<Stream<KeyValue>> attributes) {
        AttributeContrast contrast = new AttributeContrast();
        for (boolean bad : new boolean[] {true, false}) {
            // Requests lie in the order of their traces' hashes, so the first are as good as any.
            IntStream.of(bad ? signal.bad : signal.good)
                    .limit(MAX_REQUESTS)
                    .forEach(span -> contrast.add(
                            bad,
                            List.of(
                                    later.operationNumber(later.front(span)),
                                    signal.site.isException() ? 0 : later.operationNumber(span)),
                            attributes
                                    .apply(span)
                                    .filter(one -> isTelling.computeIfAbsent(
                                            one.key(),
                                            NO_CAUSE.asMatchPredicate().negate()::test))
                                    .collect(Collectors.toSet())));
        }
        return contrast.rank(LEAST_GAP, LEAST_OF_BEST);
    }

    /** A version that has replaced the old one everywhere has no good requests beside it, so it is held against the earlier range. */
    List<AttributeContrast.Difference> newVersion(Signal signal, boolean ofCallee) {
        AttributeContrast contrast = new AttributeContrast();
        for (SampledRequests range : List.of(later, comparison.earlier)) {
            boolean bad = range.equals(later);
            IntStream.of(bad ? signal.bad : signal.earlier)
                    .limit(MAX_REQUESTS)
                    .forEach(span -> contrast.add(
                            bad,
                            "",
                            range.attributesOfProcess(ofCallee ? otherEnd(range, span) : span)
                                    .filter(one -> one.key().equals(ResourceAttributes.VERSION))
                                    .collect(Collectors.toSet())));
        }
        return contrast.rank(1 - LEAST_GAP, 1);
    }

    private static int otherEnd(SampledRequests range, int call) {
        int answer = range.answer(call);
        return answer == SampledRequests.NONE ? call : answer;
    }
}
