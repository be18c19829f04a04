package io.catamount.analyzers.internal.diagnosis;

import static io.catamount.analyzers.internal.sample.SampledRequests.NONE;
import static java.util.Objects.requireNonNull;

import io.catamount.analyzers.internal.sample.SampledRequests;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A service that answers wrongly, and with no error, shows only in what its callers do next. Where several of them change course
 * right after calling one service, that service is to blame. Where one does, it is a second suspect.
 */
final class AnswerBlame {
    private static final double MOST = 0.8;
    private static final int MAX_REQUESTS = 500;

    /** The part of the harm that a second suspect is ranked by. */
    private static final double DOUBT = 0.25;

    private final SampleComparison comparison;
    private final SampledRequests later;
    private final Particulars particulars;

    AnswerBlame(SampleComparison comparison, Particulars particulars) {
        this.comparison = comparison;
        this.particulars = particulars;
        later = comparison.later;
    }

    /** The signals, and the suspicions that they give rise to. */
    List<Signal> assign(List<Signal> signals) {
        Map<Party, List<Signal>> byCallee = new LinkedHashMap<>();
        for (Signal signal : signals) {
            boolean changesCourse =
                    signal.kind == Evidence.Kind.CALLS_STOPPED || signal.kind == Evidence.Kind.CALLS_BEGAN;
            if (changesCourse && signal.cause == null && !signal.minor) {
                calledBefore(signal)
                        .filter(callee -> !particulars.pointAtCaller(signal)
                                && particulars.newVersion(signal, false).isEmpty())
                        .ifPresent(callee -> byCallee.computeIfAbsent(callee, absent -> new ArrayList<>())
                                .add(signal));
            }
        }
        List<Signal> all = new ArrayList<>(signals);
        byCallee.forEach((callee, callers) -> {
            boolean several = callers.stream()
                            .map(signal -> signal.site.domain())
                            .distinct()
                            .count()
                    > 1;
            for (Signal signal : several ? callers : List.of(suspicionFrom(callers.get(0), all))) {
                signal.culprit = callee;
                signal.peer = callee;
            }
        });
        return all;
    }

    private static Signal suspicionFrom(Signal signal, List<Signal> all) {
        Signal suspicion =
                new Signal(signal.kind, signal.site, signal.strength, DOUBT * signal.harm, signal.before, signal.after);
        suspicion.bad = signal.bad;
        suspicion.good = signal.good;
        suspicion.earlier = signal.earlier;
        suspicion.call = signal.call;
        suspicion.suspicion = true;
        all.add(suspicion);
        return suspicion;
    }

    private Optional<Party> calledBefore(Signal signal) {
        return IntStream.of(signal.bad)
                .limit(MAX_REQUESTS)
                .map(span -> lastCall(span, signal))
                .filter(call -> call != NONE && comparison.isTraced(later, call))
                .mapToObj(call -> requireNonNull(comparison.peerOf(later, call)))
                .collect(Collectors.groupingBy(callee -> callee, Collectors.counting()))
                .entrySet()
                .stream()
                .filter(callee -> callee.getValue() >= MOST * Math.min(MAX_REQUESTS, signal.bad.length))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    /** The last outgoing call under a span, before the call that began or else before its end. */
    private int lastCall(int parent, Signal signal) {
        int last = NONE;
        for (int span = parent + 1;
                span < later.end(parent) && !later.operation(span).equals(signal.call); ) {
            boolean outgoing = later.operation(span).role().isOutgoing();
            last = outgoing ? span : last;
            span = outgoing ? later.end(span) : span + 1;
        }
        return last;
    }
}
