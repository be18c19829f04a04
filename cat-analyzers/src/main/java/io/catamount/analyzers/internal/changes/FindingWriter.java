package io.catamount.analyzers.internal.changes;

import io.catamount.analyzers.internal.diagnosis.Cause;
import io.catamount.analyzers.internal.diagnosis.Evidence;
import io.catamount.analyzers.internal.problem.ProblemHistory;
import io.catamount.analyzers.internal.statistics.AttributeContrast;
import io.catamount.common.message.ServiceKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts the causes of a diagnosis as one service's {@link Finding}s, with the exact figures of its reports. For one use. */
final class FindingWriter {
    private static final List<String> NAMING = List.of("type", "name", "fingerprint", "kind", "callee");

    private final ServiceKey service;
    private final RangeReader before;
    private final RangeReader after;
    private final ProblemHistory history;
    private final List<Finding> causes = new ArrayList<>();
    private final List<Finding> symptoms = new ArrayList<>();

    FindingWriter(ServiceKey service, RangeReader before, RangeReader after, ProblemHistory history) {
        this.service = service;
        this.before = before;
        this.after = after;
        this.history = history;
    }

    /** The causes, and then their symptoms. */
    List<Finding> findings() {
        return Stream.concat(causes.stream(), symptoms.stream()).toList();
    }

    /** With {@code worse} false, the causes are those of a diagnosis with its ranges swapped. */
    void addAll(List<Cause> found, boolean worse) {
        List<Cause> concerning =
                found.stream().filter(cause -> cause.concerns(service)).toList();
        double whole = concerning.stream().mapToDouble(Cause::share).sum();
        for (Cause cause : concerning) {
            int first = causes.size();
            double share = whole == 0 ? 1 : cause.share() / whole;
            // Swapped, a call that has begun would pass for one that stopped.
            List<Evidence> evidence = cause.evidence().stream()
                    .filter(one -> worse || !one.subject().containsKey("callName"))
                    .toList();
            List<Evidence> own =
                    evidence.stream().filter(one -> one.key().equals(service)).toList();
            // An exception that was never logged before says more than that all of a service fails.
            Optional<Evidence> fresh = own.stream()
                    .filter(one -> one.kind() == Evidence.Kind.EXCEPTIONS
                            && one.before() == 0
                            && cause.particulars().isEmpty())
                    .findFirst();
            // Evidence of one call that is made in several places becomes one finding, with the share of them all.
            ToDoubleFunction<Evidence> part = one -> share
                    * Math.min(
                            1,
                            own.stream()
                                            .filter(other -> other.equals(one) || isSameCall(one, other))
                                            .mapToDouble(Evidence::share)
                                            .sum()
                                    / Math.max(0.001, cause.share()));
            own.stream()
                    .filter(one -> !one.symptom() || one.kind() == Evidence.Kind.TRAFFIC_STOPPED)
                    .forEach(one -> add(ofOwn(
                            cause,
                            one.kind() == Evidence.Kind.FAILURES
                                            && !one.subject().containsKey("callee")
                                            && !one.subject().containsKey("name")
                                    ? fresh.orElse(one)
                                    : one,
                            worse,
                            part.applyAsDouble(one),
                            null)));
            cause.affected().stream()
                    .filter(one -> one.key().equals(service) && !evidence.isEmpty())
                    .forEach(affected -> addAffected(affected, evidence.get(0), first, worse, share));
            own.stream()
                    .filter(one -> one.symptom() && one.kind() == Evidence.Kind.EXCEPTIONS && causes.size() > first)
                    .forEach(one -> add(ofOwn(cause, one, worse, part.applyAsDouble(one), first)));
        }
    }

    private static boolean isSameCall(Evidence one, Evidence other) {
        return one.subject().containsKey("callName")
                && Stream.of("callType", "callName")
                        .allMatch(key -> Objects.equals(
                                one.subject().get(key), other.subject().get(key)));
    }

    private void add(Finding finding) {
        if (findings().stream()
                .noneMatch(
                        known -> known.subject().equals(finding.subject()) && known.measure() == finding.measure())) {
            (finding.explainedBy() == null ? causes : symptoms).add(finding);
        }
    }

    private void addAffected(Cause.Affected affected, Evidence evidence, int first, boolean worse, double share) {
        Measure measure = measureOf(evidence);
        String traceId = worse ? evidence.traceId() : null;
        if (causes.size() == first && affected.through() != null) {
            Map<String, String> callee = new LinkedHashMap<>(Map.of("kind", "service"));
            callee.put("callee", affected.through());
            causes.add(finding(
                    Finding.Kind.DOWNSTREAM,
                    measure,
                    worse,
                    callee,
                    worse ? evidence.summary() : null,
                    share,
                    traceId,
                    null,
                    null));
        }
        Map<String, String> request = new LinkedHashMap<>(Map.of("type", affected.type()));
        request.put("name", affected.name());
        if (worse && causes.size() > first && !causes.get(first).subject().equals(request)) {
            if (rowOf(after, Finding.Kind.NAME, request).level(measure)
                    > rowOf(before, Finding.Kind.NAME, request).level(measure)) {
                symptoms.add(finding(
                        Finding.Kind.NAME,
                        measure,
                        true,
                        request,
                        null,
                        share * affected.share(),
                        traceId,
                        first,
                        null));
            }
        }
    }

    private Finding ofOwn(Cause cause, Evidence own, boolean worse, double share, @Nullable Integer explainedBy) {
        Map<String, String> subject = new LinkedHashMap<>(own.subject());
        subject.keySet().retainAll(NAMING);
        Optional<AttributeContrast.Difference> host = cause.particulars().stream()
                .filter(one -> one.key().matches("host|k8s.pod.name|peerHost"))
                .findFirst();
        boolean atPeer = host.filter(one -> one.key().equals("peerHost")
                        || (!cause.key().equals(service) && own.kind() == Evidence.Kind.SLOWER_ON_THE_WAY))
                .isPresent();
        Finding.Kind kind = subject.containsKey("callee")
                ? Finding.Kind.DOWNSTREAM
                : subject.isEmpty() ? Finding.Kind.TYPE : Finding.Kind.NAME;
        Map<String, String> typeOfRequests = cause.affected().stream()
                .filter(one -> one.key().equals(service))
                .collect(Collectors.toMap(one -> "type", Cause.Affected::type));
        if (subject.isEmpty()) {
            subject.putAll(typeOfRequests);
        }
        if (own.kind() == Evidence.Kind.TRAFFIC_STOPPED) {
            kind = Finding.Kind.TRAFFIC;
            subject.clear();
        } else if (own.kind() == Evidence.Kind.EXCEPTIONS) {
            kind = Finding.Kind.ERROR;
        } else if (own.subject().containsKey("callName")) {
            kind = Finding.Kind.CALLS_PER_REQUEST;
            subject.put("type", own.subject().getOrDefault("callType", ""));
            subject.put("name", own.subject().getOrDefault("callName", ""));
        } else if (atPeer && kind == Finding.Kind.DOWNSTREAM) {
            kind = Finding.Kind.DOWNSTREAM_HOST;
            subject.put("calleeHost", host.orElseThrow().value());
        } else if (host.isPresent() && !atPeer) {
            kind = Finding.Kind.HOST;
            subject.clear();
            subject.putAll(typeOfRequests);
            subject.put("host", host.get().value());
        }
        String summary = own.kind() == Evidence.Kind.EXCEPTIONS
                ? own.summary()
                : own.equals(cause.evidence().get(0)) ? cause.summary() : own.summary();
        // Other kinds are of several names or of one host, and the reports have no self time of those.
        boolean quoted = worse
                && own.kind() == Evidence.Kind.SLOWER
                && kind == Finding.Kind.NAME
                && !own.subject().containsKey("percentile");
        return finding(
                kind,
                measureOf(own),
                worse,
                subject,
                worse ? summary : null,
                share,
                worse ? own.traceId() : null,
                explainedBy,
                quoted ? own : null);
    }

    private static Measure measureOf(Evidence evidence) {
        return evidence.kind().isAboutTime() ? Measure.LATENCY : Measure.FAILURES;
    }

    private Finding finding(
            Finding.Kind kind,
            Measure measure,
            boolean worse,
            Map<String, String> subject,
            @Nullable String summary,
            double share,
            @Nullable String traceId,
            @Nullable Integer explainedBy,
            @Nullable Evidence quoted) {
        RowSummary earlier = rowOf(before, kind, subject);
        RowSummary later = rowOf(after, kind, subject);
        boolean isError = kind == Finding.Kind.ERROR;
        ProblemHistory.FirstSeen firstSeen =
                isError && earlier.count == 0 ? history.firstSeen(subject, later.firstSeenMillis()) : null;
        return new Finding(
                kind,
                measure,
                worse,
                subject,
                summary != null
                        ? summary + (firstSeen != null && firstSeen.isNew() ? " It is new." : "")
                        : isError
                                ? subject.get("name") + " is logged less often."
                                : RowChange.describe(
                                        subject.containsKey("callee")
                                                ? "A call to the " + String.join(" ", subject.values())
                                                : String.join(" ", subject.values()),
                                        measure,
                                        earlier.level(measure),
                                        later.level(measure)),
                Math.rint(Math.min(1, share) * 1_000) / 1_000,
                traceId != null ? traceId : later.traceId("recentTraceId"),
                explainedBy,
                earlier.figures(Optional.ofNullable(quoted).map(Evidence::before)),
                later.figures(Optional.ofNullable(quoted).map(Evidence::after)),
                firstSeen);
    }

    private RowSummary rowOf(RangeReader range, Finding.Kind kind, Map<String, String> subject) {
        Map<String, String> filters = new HashMap<>(subject);
        return switch (kind) {
            case ERROR -> {
                filters.put("kind", "error");
                yield range.total("problem", filters);
            }
            case TRAFFIC -> range.total("top", Map.of());
            case DOWNSTREAM -> {
                filters.put("caller", service.toString());
                yield range.total("dependency", filters);
            }
            case DOWNSTREAM_HOST ->
                subject.getOrDefault("kind", "").matches("database|cache")
                        ? range.total(
                                "storage",
                                Map.of(
                                        "resource",
                                        subject.getOrDefault("callee", ""),
                                        "server",
                                        subject.getOrDefault("calleeHost", "")))
                        : range.total(
                                "cross",
                                Map.of(
                                        "caller",
                                        service.toString(),
                                        "calleeHost",
                                        subject.getOrDefault("calleeHost", "")));
            default -> range.total("transaction", filters);
        };
    }
}
