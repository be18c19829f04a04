package io.catamount.analyzers.internal.diagnosis;

import static io.catamount.analyzers.internal.diagnosis.Evidence.Kind.CALLS_BEGAN;
import static io.catamount.analyzers.internal.diagnosis.Evidence.Kind.CALLS_MULTIPLIED;
import static io.catamount.analyzers.internal.diagnosis.Evidence.Kind.CALLS_STOPPED;
import static io.catamount.analyzers.internal.diagnosis.Evidence.Kind.EXCEPTIONS;
import static io.catamount.analyzers.internal.diagnosis.Evidence.Kind.FAILURES;

import io.catamount.analyzers.internal.sample.SampledRequests;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Tells symptoms from causes. A signal is a symptom of another if most of its bad requests have that one too, at a place from
 * which it can follow, and its good requests mostly do not.
 */
final class SymptomLinker {
    private static final double MOST = 0.6;
    private static final int MAX_REQUESTS = 500;

    /** The most harmful, so that a fleet in which everything broke stays quick. */
    private static final int MAX_SIGNALS = 300;

    private final SampleComparison comparison;
    private final SampledRequests later;

    SymptomLinker(SampleComparison comparison) {
        this.comparison = comparison;
        later = comparison.later;
    }

    /** The signals that are kept, the most harmful first. */
    List<Signal> link(List<Signal> all) {
        List<Signal> signals = all.stream()
                .sorted(Comparator.comparingDouble(signal -> -signal.harm))
                .limit(MAX_SIGNALS)
                .toList();
        for (Signal symptom : signals) {
            signals.stream()
                    .filter(cause -> !cause.root().equals(symptom) && explains(cause, symptom))
                    .findFirst()
                    .ifPresent(cause -> symptom.cause = cause);
        }
        return signals;
    }

    private boolean explains(Signal cause, Signal symptom) {
        if (isSeenFromInside(cause, symptom)) {
            return true;
        }
        boolean endsRequests = cause.kind == FAILURES || cause.kind == CALLS_STOPPED;
        boolean canFollow = switch (symptom.kind) {
            case CALLS_STOPPED, CALLS_BEGAN, CALLS_MULTIPLIED -> endsRequests || cause.kind == EXCEPTIONS;
            // A timeout, or a caller that cannot use an empty answer.
            case FAILURES -> endsRequests || (cause.kind.isAboutTime() && symptom.peer != null);
            case EXCEPTIONS -> cause.kind == FAILURES;
            default -> false;
        };
        if (!canFollow || cause.bad.length < MOST * Math.min(symptom.bad.length, MAX_REQUESTS) / 2) {
            return false;
        }
        // Where the requests of a shape were mixed before, only the excess needs explaining.
        double excess = symptom.kind == CALLS_STOPPED ? (symptom.before - symptom.after) / (1 - symptom.after) : 1;
        double ofBad = shareWith(cause, symptom, symptom.bad);
        return ofBad >= MOST * excess && shareWith(cause, symptom, symptom.good) <= MOST * ofBad;
    }

    /** Without ids between two services, a call's whole time looks like its own, and is also found in the callee. */
    private boolean isSeenFromInside(Signal cause, Signal symptom) {
        return symptom.bad.length > 0
                && !comparison.isTraced(later, symptom.bad[0])
                && Party.service(cause.site.domain()).equals(symptom.peer)
                && !cause.site.domain().equals(symptom.site.domain())
                && cause.kind == symptom.kind;
    }

    private double shareWith(Signal cause, Signal symptom, int[] spans) {
        return IntStream.of(spans)
                .limit(MAX_REQUESTS)
                .mapToDouble(span -> precedes(cause, symptom, span) ? 1 : 0)
                .average()
                .orElse(0);
    }

    private boolean precedes(Signal cause, Signal symptom, int span) {
        int front = later.front(span);
        int place = Arrays.binarySearch(cause.bad, front);
        place = place < 0 ? -place - 1 : place;
        if (place == cause.bad.length || later.front(cause.bad[place]) != front) {
            return false;
        }
        int other = cause.bad[place];
        if (symptom.kind == EXCEPTIONS) {
            // It is logged by the span that failed, or by one further up.
            return isWithin(other, later.parent(span)) || later.domain(other).equals(later.domain(span));
        }
        if (other == span) {
            return cause.kind != CALLS_STOPPED || symptom.kind == CALLS_BEGAN || symptom.kind == CALLS_MULTIPLIED;
        }
        // What an earlier call left out may be what a later one needed.
        return isWithin(other, span) || (symptom.kind == CALLS_STOPPED && later.end(other) <= span);
    }

    private boolean isWithin(int span, int ancestor) {
        return ancestor != SampledRequests.NONE && span >= ancestor && span < later.end(ancestor);
    }
}
