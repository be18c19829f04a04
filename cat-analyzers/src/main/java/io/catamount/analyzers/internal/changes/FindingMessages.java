package io.catamount.analyzers.internal.changes;

import io.catamount.analyzers.internal.calls.CallMap;
import io.catamount.analyzers.internal.problem.ProblemHistory;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.function.Function;

/** The sentences of an {@link Explanation}. Each can be quoted alone. */
final class FindingMessages {
    private static final MathContext THREE_DIGITS = new MathContext(3);

    private FindingMessages() {}

    static String ofNothing(Explanation.Verdict verdict, RowPair requests) {
        return String.format(
                Locale.ROOT,
                verdict == Explanation.Verdict.UNCHANGED
                        ? "Nothing changed in latency or failures, over %,d requests against %,d earlier."
                        : "There is too little data to tell: %,d requests against %,d earlier.",
                requests.after().count,
                requests.before().count);
    }

    static String of(CandidateChange candidate) {
        String name = candidate.subjectValue("type") + " " + candidate.subjectValue("name");
        return switch (candidate.kind) {
            case NAME -> name + verdict(candidate, " is", " fails") + ": " + levels(candidate) + ".";
            case TYPE ->
                candidate.subjectValue("type") + " calls in general" + verdict(candidate, " are", " fail") + ": "
                        + levels(candidate) + ".";
            case HOST ->
                "Host " + candidate.subjectValue("host") + verdict(candidate, " is", " fails")
                        + ", unlike most others: for " + candidate.subjectValue("type") + " calls, " + levels(candidate)
                        + ".";
            case DOWNSTREAM ->
                "Calls to " + callee(candidate) + verdict(candidate, " are", " fail") + ": " + levels(candidate) + ".";
            case DOWNSTREAM_HOST ->
                "Calls to host " + candidate.subjectValue("calleeHost")
                        + (candidate.subjectValue("callee").equals(CallMap.UNKNOWN) ? "" : " of " + callee(candidate))
                        + verdict(candidate, " are", " fail") + ": " + levels(candidate) + ".";
            case ERROR -> error(candidate);
            case MIX ->
                "The traffic mix shifted: " + name + " went from " + percent(part(candidate, RowPair::before)) + " to "
                        + percent(part(candidate, RowPair::after)) + " of " + candidate.subjectValue("type")
                        + " calls, and the new mix alone gives " + levels(candidate) + ".";
            case CALLS_PER_REQUEST ->
                name + " is called " + number(part(candidate, RowPair::after)) + " times a request"
                        + from(candidate, number(part(candidate, RowPair::before))) + ".";
        };
    }

    private static String verdict(CandidateChange candidate, String is, String fails) {
        return candidate.measure == Measure.LATENCY
                ? is + (candidate.isWorse() ? " slower" : " faster")
                : fails + (candidate.isWorse() ? " more" : " less");
    }

    private static String levels(CandidateChange candidate) {
        CostShift shift = candidate.shift;
        return candidate.measure == Measure.LATENCY
                ? number(shift.after()) + " ms a call" + from(candidate, number(shift.before()) + " ms")
                : percent(shift.after()) + " failing" + from(candidate, percent(shift.before()));
    }

    private static String error(CandidateChange error) {
        String name = error.subjectValue("name");
        ProblemHistory.FirstSeen first = error.firstSeen;
        if (first != null) {
            String logged = String.format(Locale.ROOT, "was logged %,d times", error.pair.after().count);
            return first.isNew()
                    ? name + " is new: it " + logged + ", and never before in the reports, which go back to "
                            + minute(first.historyFromMillis()) + "."
                    : name + " " + logged + ", and not once in the earlier range. It was first seen at "
                            + minute(first.millis()) + (first.maybeEarlier() ? " or earlier." : ".");
        }
        return name + " is logged " + number(1_000 * error.shift.after()) + " times in a thousand requests"
                + from(error, number(1_000 * error.shift.before())) + ".";
    }

    private static String callee(CandidateChange candidate) {
        return "the " + candidate.subjectValue("kind") + " " + candidate.subjectValue("callee");
    }

    private static String from(CandidateChange candidate, String before) {
        return (candidate.isWorse() ? ", up from " : ", down from ") + before;
    }

    private static double part(CandidateChange candidate, Function<RowPair, RowSummary> range) {
        return (double) range.apply(candidate.pair).count / (double) range.apply(candidate.whole).count;
    }

    private static Instant minute(long millis) {
        return Instant.ofEpochMilli(millis).truncatedTo(ChronoUnit.MINUTES);
    }

    /** Never rounds up to 100%. */
    private static String percent(double share) {
        return (share > 0.999 && share < 1 ? "over 99.9" : number(100 * share)) + "%";
    }

    private static String number(double value) {
        return BigDecimal.valueOf(value)
                .round(THREE_DIGITS)
                .stripTrailingZeros()
                .toPlainString();
    }
}
