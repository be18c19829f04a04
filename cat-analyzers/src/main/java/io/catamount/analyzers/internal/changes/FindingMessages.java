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

    static String of(CandidateChange suspect) {
        String name = suspect.its("type") + " " + suspect.its("name");
        return switch (suspect.kind) {
            case NAME -> name + verdict(suspect, " is", " fails") + ": " + levels(suspect) + ".";
            case TYPE ->
                suspect.its("type") + " calls in general" + verdict(suspect, " are", " fail") + ": " + levels(suspect)
                        + ".";
            case HOST ->
                "Host " + suspect.its("host") + verdict(suspect, " is", " fails") + ", unlike most others: for "
                        + suspect.its("type") + " calls, " + levels(suspect) + ".";
            case DOWNSTREAM ->
                "Calls to " + callee(suspect) + verdict(suspect, " are", " fail") + ": " + levels(suspect) + ".";
            case DOWNSTREAM_HOST ->
                "Calls to host " + suspect.its("calleeHost")
                        + (suspect.its("callee").equals(CallMap.UNKNOWN) ? "" : " of " + callee(suspect))
                        + verdict(suspect, " are", " fail") + ": " + levels(suspect) + ".";
            case ERROR -> error(suspect);
            case MIX ->
                "The traffic mix shifted: " + name + " went from " + percent(part(suspect, RowPair::before)) + " to "
                        + percent(part(suspect, RowPair::after)) + " of " + suspect.its("type")
                        + " calls, and the new mix alone gives " + levels(suspect) + ".";
            case CALLS_PER_REQUEST ->
                name + " is called " + number(part(suspect, RowPair::after)) + " times a request"
                        + from(suspect, number(part(suspect, RowPair::before))) + ".";
        };
    }

    private static String verdict(CandidateChange suspect, String is, String fails) {
        return suspect.measure == Measure.LATENCY
                ? is + (suspect.isWorse() ? " slower" : " faster")
                : fails + (suspect.isWorse() ? " more" : " less");
    }

    private static String levels(CandidateChange suspect) {
        CostShift shift = suspect.shift;
        return suspect.measure == Measure.LATENCY
                ? number(shift.after()) + " ms a call" + from(suspect, number(shift.before()) + " ms")
                : percent(shift.after()) + " failing" + from(suspect, percent(shift.before()));
    }

    private static String error(CandidateChange error) {
        String name = error.its("name");
        ProblemHistory.FirstSeen first = error.firstSeen;
        if (first != null) {
            String logged = String.format(Locale.ROOT, "was logged %,d times", error.pair.after().count);
            return error.isNew
                    ? name + " is new: it " + logged + ", and never before in the reports, which go back to "
                            + minute(first.historyFromMillis()) + "."
                    : name + " " + logged + ", and not once in the earlier range. It was first seen at "
                            + minute(first.millis()) + (first.maybeEarlier() ? " or earlier." : ".");
        }
        return name + " is logged " + number(1_000 * error.shift.after()) + " times in a thousand requests"
                + from(error, number(1_000 * error.shift.before())) + ".";
    }

    private static String callee(CandidateChange suspect) {
        return "the " + suspect.its("kind") + " " + suspect.its("callee");
    }

    private static String from(CandidateChange suspect, String before) {
        return (suspect.isWorse() ? ", up from " : ", down from ") + before;
    }

    private static double part(CandidateChange suspect, Function<RowPair, RowSummary> range) {
        return (double) range.apply(suspect.pair).count / (double) range.apply(suspect.whole).count;
    }

    private static Instant minute(long millis) {
        return Instant.ofEpochMilli(millis).truncatedTo(ChronoUnit.MINUTES);
    }

    /** Rounding never makes most into all. */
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
