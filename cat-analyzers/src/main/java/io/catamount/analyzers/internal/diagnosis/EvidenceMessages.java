package io.catamount.analyzers.internal.diagnosis;

import static io.catamount.analyzers.internal.statistics.Figures.number;
import static io.catamount.analyzers.internal.statistics.Figures.percent;

import io.catamount.analyzers.internal.statistics.AttributeContrast;
import io.catamount.common.internal.KeyLength;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The sentences of a {@link Diagnosis}. Each can be quoted alone. */
final class EvidenceMessages {
    private static final int MAX_NAME_CHARS = 200;

    private EvidenceMessages() {}

    static String of(Evidence.Kind kind, String service, Map<String, String> subject, double before, double after) {
        String name = part(subject, "type") + " " + part(subject, "name");
        String call = part(subject, "callType") + " " + part(subject, "callName");
        String what = subject.containsKey("callee")
                ? "a call from " + service + " to the " + part(subject, "kind") + " " + part(subject, "callee")
                : subject.containsKey("name")
                        ? name + " in " + service
                        : subject.containsKey("host")
                                ? "host " + part(subject, "host") + " of " + service
                                : subject.containsKey("version")
                                        ? "version " + part(subject, "version") + " of " + service
                                        : "the code of " + service;
        String times =
                number(after) + " ms" + (subject.containsKey("percentile") ? " at p" + part(subject, "percentile") : "")
                        + ", up from " + number(before) + " ms";
        String shares =
                percent(after) + " of requests, " + (after > before ? "up" : "down") + " from " + percent(before);
        String sentence = switch (kind) {
            case SLOWER -> what + " is slower: " + times;
            case SLOWER_ON_THE_WAY -> what + " is slower on the way: " + times;
            case QUEUE_WAIT -> "messages for " + service + " wait in " + part(subject, "name") + " for " + times;
            case FAILURES -> what + " fails with " + part(subject, "status") + " in " + shares;
            case EXCEPTIONS -> "the exception " + part(subject, "name") + " is logged by " + service + " in " + shares;
            case CALLS_STOPPED -> what + " has stopped calling " + call + ": it does so in " + shares;
            case CALLS_BEGAN -> what + " has begun to call " + call + ": in " + shares;
            case CALLS_MULTIPLIED ->
                what + " calls " + call + " " + number(after) + " times, up from " + number(before);
            case TRAFFIC_STOPPED ->
                "requests to " + service + " have stopped: " + number(after) + " a second, down from " + number(before);
        };
        return (sentence.startsWith(name)
                        ? sentence.substring(0, 1)
                        : sentence.substring(0, 1).toUpperCase(Locale.ROOT))
                + sentence.substring(1)
                + (subject.containsKey("afterCallTo")
                        ? ". That is right after it calls " + part(subject, "afterCallTo")
                                + ", whose answers may have changed."
                        : ".");
    }

    /** Names the exception that comes with a failure whose status does not. */
    static String ofExceptions(List<Evidence> evidence) {
        Evidence first = evidence.get(0);
        return evidence.stream()
                .filter(one -> first.kind() == Evidence.Kind.FAILURES
                        && one.kind() == Evidence.Kind.EXCEPTIONS
                        && one.key().equals(first.key()))
                .map(one -> part(one.subject(), "name"))
                .limit(1)
                .filter(name -> !name.equals(first.subject().get("status")))
                .map(name -> " It comes with " + name + ".")
                .collect(Collectors.joining());
    }

    static String ofParticular(AttributeContrast.Difference difference) {
        return " Of the bad requests, " + percent(difference.share()) + " have " + difference.key() + "="
                + difference.value() + ", against " + percent(difference.otherShare()) + " of the others.";
    }

    static String ofNothing(Diagnosis.Verdict verdict, long later, long earlier) {
        return String.format(
                Locale.ROOT,
                verdict == Diagnosis.Verdict.NOTHING_WORSE
                        ? "Nothing is worse, in the traces of %,d requests against %,d earlier."
                        : "There are too few traces to tell: %,d requests against %,d earlier.",
                later,
                earlier);
    }

    private static String part(Map<String, String> subject, String key) {
        return KeyLength.shorten(subject.getOrDefault(key, ""), MAX_NAME_CHARS);
    }
}
