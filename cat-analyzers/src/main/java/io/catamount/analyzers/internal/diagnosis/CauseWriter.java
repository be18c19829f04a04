package io.catamount.analyzers.internal.diagnosis;

import static io.catamount.analyzers.internal.sample.SampledRequests.NONE;
import static java.util.Objects.requireNonNull;

import io.catamount.analyzers.internal.sample.SampleDictionary;
import io.catamount.analyzers.internal.sample.SampledRequests;
import io.catamount.analyzers.internal.sample.SpanOperation;
import io.catamount.analyzers.internal.statistics.AttributeContrast;
import io.catamount.analyzers.internal.statistics.Figures;
import io.catamount.analyzers.internal.statistics.KeyValue;
import io.catamount.common.message.ServiceKey;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers signals by their culprit, and describes each group as a {@link Cause}. For one use. */
final class CauseWriter {
    private static final int MAX_CAUSES = 20;
    private static final int MAX_EVIDENCE = 10;
    private static final int MAX_AFFECTED = 50;

    /** By how much the evidence must pass its threshold for a medium confidence, and for a high one. */
    private static final double MEDIUM_MARGIN = 3;

    private static final double HIGH_MARGIN = 15;

    private final SampleComparison comparison;
    private final SampledRequests later;
    private final Particulars particulars;
    private final Function<ServiceKey, String> nameOf;
    private final List<Signal> signals;
    private final double allHarm;

    CauseWriter(
            SampleComparison comparison,
            Particulars particulars,
            Function<ServiceKey, String> nameOf,
            List<Signal> signals) {
        this.comparison = comparison;
        this.particulars = particulars;
        this.nameOf = nameOf;
        this.signals = signals;
        later = comparison.later;
        allHarm = Math.max(Double.MIN_NORMAL, harmOf(signals));
    }

    List<Cause> causes() {
        return signals.stream()
                .sorted(Comparator.comparing((Signal signal) -> signal.cause != null || signal.minor)
                        .thenComparing(signal -> signal.suspicion)
                        .thenComparingDouble(signal -> -signal.harm))
                .collect(
                        Collectors.groupingBy(signal -> signal.root().culprit, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(group -> group.get(0).cause == null && !group.get(0).minor)
                .sorted(Comparator.comparingDouble(group -> -harmOf(group)))
                .limit(MAX_CAUSES)
                .map(this::describe)
                .toList();
    }

    private static double harmOf(List<Signal> group) {
        return group.stream().mapToDouble(signal -> signal.harm).sum();
    }

    private Cause describe(List<Signal> group) {
        Signal first = group.get(0);
        ServiceKey key = ServiceKey.parse(first.culprit.isService() ? first.culprit.name() : first.site.domain());
        // Of the symptoms, those in the same service come first: they tell more about the cause than its callers do.
        List<Evidence> evidence = group.stream()
                .sorted(Comparator.comparing(
                        signal -> signal.cause != null && !signal.site.domain().equals(first.site.domain())))
                .limit(MAX_EVIDENCE)
                .map(this::evidenceOf)
                .toList();
        List<AttributeContrast.Difference> differences = particulars.of(first);
        int bad = exampleOf(first);
        return new Cause(
                first.culprit.kind() + " " + (first.culprit.isService() ? key : key.withName(first.culprit.name())),
                key,
                key.name(),
                nameOf.apply(key),
                evidence.get(0).summary()
                        + EvidenceMessages.ofExceptions(evidence)
                        + (differences.isEmpty() || first.site.process() != null
                                ? ""
                                : EvidenceMessages.ofParticular(differences.get(0))),
                confidenceOf(group),
                share(harmOf(group)),
                differences,
                evidence,
                affectedBy(group),
                bad == NONE ? null : later.traceId(bad),
                bad == NONE ? null : goodTraceId(first, bad),
                Optional.empty());
    }

    private double share(double harm) {
        return Math.rint(1_000 * Math.min(1, harm / allHarm)) / 1_000;
    }

    private Cause.Confidence confidenceOf(List<Signal> group) {
        double margin =
                group.stream().mapToDouble(signal -> signal.strength).max().orElseThrow() - comparison.needed();
        boolean mayBeMeant = group.stream().allMatch(signal -> signal.kind == Evidence.Kind.CALLS_STOPPED);
        return margin < MEDIUM_MARGIN || group.get(0).suspicion
                ? Cause.Confidence.LOW
                : margin < HIGH_MARGIN || mayBeMeant ? Cause.Confidence.MEDIUM : Cause.Confidence.HIGH;
    }

    private Evidence evidenceOf(Signal signal) {
        ServiceKey key = ServiceKey.parse(signal.site.domain());
        Map<String, String> subject = subjectOf(signal);
        int example = exampleOf(signal);
        return new Evidence(
                signal.kind,
                key,
                nameOf.apply(key),
                subject,
                EvidenceMessages.of(signal.kind, nameOf.apply(key), subject, signal.before, signal.after),
                signal.before,
                signal.after,
                share(signal.harm),
                signal.cause != null,
                example == NONE ? null : later.traceId(example));
    }

    private Map<String, String> subjectOf(Signal signal) {
        Map<String, String> subject = new LinkedHashMap<>();
        SpanOperation name = signal.site.name();
        Party peer = signal.site.peer();
        if (name != null) {
            subject.put("type", name.type());
            subject.put("name", name.name());
        } else if (peer != null) {
            subject.put("kind", peer.kind());
            subject.put("callee", peer.isService() ? nameOf.apply(ServiceKey.parse(peer.name())) : peer.name());
        }
        if (signal.tail > 0) {
            subject.put("percentile", Figures.number(100 * signal.tail));
        }
        KeyValue process = signal.site.process();
        if (process != null) {
            subject.put(process.key().equals(SampleDictionary.HOST) ? "host" : "version", process.value());
        }
        if (signal.call != null) {
            subject.put("callType", signal.call.type());
            subject.put("callName", signal.call.name());
            if (signal.peer != null) {
                subject.put("afterCallTo", nameOf.apply(ServiceKey.parse(signal.peer.name())));
            }
        }
        if (signal.kind == Evidence.Kind.FAILURES) {
            subject.put("status", commonest(IntStream.of(signal.bad).mapToObj(later::status)));
        } else if (name != null && signal.kind == Evidence.Kind.EXCEPTIONS) {
            subject.put("fingerprint", name.qualifier());
            comparison
                    .dictionary
                    .thrownBy(later.operationNumber(signal.bad[0]))
                    .ifPresent(thrown -> subject.putAll(Map.of("message", thrown.message(), "frame", thrown.frame())));
        }
        return subject;
    }

    /** A bad request of middling to great length, and whole if any is. The very slowest is often an outlier with a cause of its own. */
    private int exampleOf(Signal signal) {
        boolean anyWhole = IntStream.of(signal.bad).anyMatch(span -> !later.lacksCaller(later.front(span)));
        List<Integer> spans = IntStream.of(signal.bad)
                .filter(span -> !anyWhole || !later.lacksCaller(later.front(span)))
                .boxed()
                .sorted(Comparator.comparingDouble(later::selfMillis))
                .toList();
        return spans.isEmpty() ? NONE : spans.get(spans.size() * 3 / 4);
    }

    private @Nullable String goodTraceId(Signal signal, int bad) {
        int front = later.operationNumber(later.front(bad));
        // Where nearly all are bad, the rest are only the least so.
        return Stream.concat(
                        signal.good.length < signal.bad.length / 3
                                ? Stream.empty()
                                : usualOf(later, signal.good, front),
                        usualOf(comparison.earlier, signal.earlier, front))
                .findFirst()
                .orElse(null);
    }

    private static Stream<String> usualOf(SampledRequests range, int[] spans, int frontOperation) {
        List<Integer> alike = IntStream.of(spans)
                .filter(span ->
                        range.operationNumber(range.front(span)) == frontOperation && !range.failed(range.front(span)))
                .boxed()
                .sorted(Comparator.comparingDouble(span -> range.millis(range.front(span))))
                .toList();
        return alike.isEmpty() ? Stream.empty() : Stream.of(range.traceId(alike.get(alike.size() / 2)));
    }

    private List<Cause.Affected> affectedBy(List<Signal> group) {
        // For each entry span above a bad one, the service in which the way down goes on.
        Map<Integer, String> entries = new LinkedHashMap<>();
        Map<String, Integer> depths = new HashMap<>();
        for (Signal signal : group) {
            for (int bad : signal.bad) {
                String below = signal.peer != null && signal.peer.isService() ? signal.peer.name() : "";
                int height = 0;
                for (int span = bad; span != NONE; span = later.parent(span)) {
                    if (later.isEntry(span)) {
                        entries.putIfAbsent(span, below);
                        below = later.domain(span);
                        depths.merge(below, height++, Math::max);
                    }
                }
            }
        }
        return entries.keySet().stream()
                .collect(Collectors.groupingBy(later::domain, TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .sorted(Comparator.comparingInt(service -> -depths.getOrDefault(service.getKey(), 0)))
                .limit(MAX_AFFECTED)
                .map(service -> affected(
                        service.getKey(),
                        service.getValue(),
                        commonest(service.getValue().stream().map(span -> entries.getOrDefault(span, "")))))
                .toList();
    }

    private Cause.Affected affected(String domain, List<Integer> entries, String through) {
        ServiceKey key = ServiceKey.parse(domain);
        SpanOperation request = commonest(entries.stream().map(later::operation));
        double share = (double) entries.size()
                / requireNonNull(comparison.entries.get(domain)).later().length;
        return new Cause.Affected(
                key,
                nameOf.apply(key),
                request.type(),
                request.name(),
                Math.rint(10_000 * share) / 10_000,
                through.isEmpty() ? null : nameOf.apply(ServiceKey.parse(through)));
    }

    private static <T> T commonest(Stream<T> values) {
        return Collections.max(
                        values.collect(Collectors.groupingBy(value -> value, LinkedHashMap::new, Collectors.counting()))
                                .entrySet(),
                        Map.Entry.comparingByValue())
                .getKey();
    }
}
