package io.catamount.analyzers.internal.profile;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.analyzers.internal.caveats.AnswerCaveats;
import io.catamount.analyzers.internal.caveats.CoveredRange;
import io.catamount.analyzers.internal.services.ServiceDirectory;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.internal.scan.LogScanner;
import io.catamount.consumer.internal.scan.ScanBudget;
import io.catamount.consumer.internal.scan.ScanResult;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Answers where a service's time goes, and which of its requests hang. Safe for any thread. */
public final class Profiler {
    /** A method is named only on the evidence of so many samples. */
    private static final int LEAST_SAMPLES = 3;

    /** And only if it has this much of the time, or of its growth. */
    private static final double LEAST_SHARE = 0.25;

    private static final Duration BLAME_TIME = Duration.ofMillis(500);

    private final LogScanner scanner;
    private final ServiceReports reports;

    /** A profile, and what it covers. */
    @Doc(name = "MergedProfile")
    public record Merged(
            @JsonUnwrapped CoveredRange range,

            @Doc(
                    "The mean duration of these calls in the transaction report. A share of it is a method's time in each call.")
            @Nullable
            Double meanMs,

            @JsonUnwrapped Profile profile) {}

    public Profiler(LogScanner scanner, ServiceReports reports) {
        this.scanner = scanner;
        this.reports = reports;
        scanner.offer(StackMerger.JOB);
        scanner.offer(HangingFinder.JOB);
    }

    public Merged merge(ProfileQuery query, Duration budget) {
        ScanResult<StackMerger.Part> scanned = scanner.run(StackMerger.JOB, query, ScanBudget.of(budget));
        StackTable table = tableOf(scanned);
        Map<String, String> filters = new HashMap<>();
        Optional.ofNullable(query.name()).ifPresent(name -> filters.put("name", name));
        Optional.ofNullable(query.version()).ifPresent(version -> filters.put("version", version));
        Set<String> types =
                scanned.parts().stream().flatMap(part -> part.types().stream()).collect(Collectors.toSet());
        ReportResult counted = reports.query(
                "transaction",
                new ReportQuery(query.domain(), query.fromMillis(), query.toMillis(), filters)
                        .where("type", new ServiceReports.AnyOf(types))
                        .withRowsFor(List.of("type")));
        List<Caveat> capped = table.isCapped()
                ? List.of(new Caveat(
                        Caveat.Reason.CAPPED,
                        "There are too many distinct stacks, so the lightest are cut down to their method."))
                : List.of();
        boolean isWhole = query.host() == null && query.state() == null && query.slow() == null;
        return new Merged(
                new CoveredRange(
                        query.fromMillis(),
                        query.toMillis(),
                        AnswerCaveats.ofScan(counted.caveats(), scanned, query.fromMillis(), capped)),
                isWhole && counted.total().get("meanMs") instanceof Number mean ? mean.doubleValue() : null,
                Profile.of(table));
    }

    private static StackTable tableOf(ScanResult<StackMerger.Part> scanned) {
        StackTable table = new StackTable();
        scanned.parts().forEach(part -> table.merge(part.table()));
        return table;
    }

    private List<Profile.Method> methodsOf(ProfileQuery query) {
        return Profile.of(tableOf(scanner.run(StackMerger.JOB, query, ScanBudget.of(BLAME_TIME))))
                .methods();
    }

    /** The method that takes most of the time, if one stands out. */
    public Optional<Profile.Method> costliest(ProfileQuery query) {
        return methodsOf(query).stream()
                .limit(1)
                .filter(method -> method.samples() >= LEAST_SAMPLES && method.share() >= LEAST_SHARE)
                .findFirst();
    }

    /** The method that took most of the added time, where a call of the earlier query took this part of one of the later. */
    public Optional<Profile.Method> grownMost(ProfileQuery later, ProfileQuery earlier, double earlierPart) {
        List<Profile.Method> methods = methodsOf(later);
        Map<String, Double> before = methods.isEmpty()
                ? Map.of()
                : methodsOf(earlier).stream().collect(Collectors.toMap(Profile.Method::name, Profile.Method::share));
        ToDoubleFunction<Profile.Method> growth =
                method -> method.share() - earlierPart * before.getOrDefault(method.name(), 0.0);
        // With no earlier samples, only a method that takes longer than a whole call used to is known to have grown.
        return methods.stream()
                .max(Comparator.comparingDouble(growth))
                .filter(method -> method.samples() >= LEAST_SAMPLES
                        && growth.applyAsDouble(method) >= LEAST_SHARE * (1 - earlierPart)
                        && (!before.isEmpty() || method.share() > earlierPart));
    }

    /** Of a service, or of all of an environment. The oldest come first. */
    public List<HangingRequest> hanging(ServiceKey service, long nowMillis, Duration budget) {
        ServiceDirectory services = reports.services();
        return HangingFinder.merge(scanner.run(
                                HangingFinder.JOB,
                                new HangingFinder.Question(service.toString(), nowMillis),
                                ScanBudget.of(budget))
                        .parts())
                .hanging()
                .values()
                .stream()
                .sorted(Comparator.comparingDouble(request -> -request.ageMs()))
                .map(one -> new HangingRequest(
                        services.nameIn(service.environment(), ServiceKey.parse(one.service())),
                        one.host(),
                        one.type(),
                        one.name(),
                        one.traceId(),
                        one.ageMs(),
                        one.state(),
                        one.lock(),
                        one.owner(),
                        one.frame(),
                        one.stack()))
                .toList();
    }
}
