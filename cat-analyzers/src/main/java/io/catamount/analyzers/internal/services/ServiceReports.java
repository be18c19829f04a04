package io.catamount.analyzers.internal.services;

import io.catamount.analyzers.internal.caveats.AnswerCaveats;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.access.Teams;
import io.catamount.consumer.internal.access.Visibility;
import io.catamount.consumer.internal.retention.RetentionPolicy;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.store.Resolution;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Reports as people read them. A query's domain is a {@link ServiceKey}. Its answer has the service's past under its earlier keys,
 * and its rows call other services as {@link ServiceDirectory#nameIn} does. Safe for any thread.
 */
public final class ServiceReports implements Reports {
    /** A key that still reports this long after another began has not become that one. */
    private static final long ROLLOUT_MILLIS = Duration.ofMinutes(30).toMillis();

    private static final List<String> DOMAIN_DIMENSIONS = List.of("domain", "caller", "callee");

    private final Reports reports;
    private final Reports engine;
    private final String defaultEnvironment;
    private final Supplier<Teams> teams;
    private final Clock clock;

    /** Only of keys that have a predecessor, and only once they are known. */
    private final Map<ServiceKey, Beginning> beginnings = new ConcurrentHashMap<>();

    private volatile Listing listing;

    /** When a key was first heard from, and when its first call began, which may be well before. */
    private record Beginning(long heardMillis, long callMillis) {}

    private record Listing(List<String> domains, ServiceDirectory directory) {}

    /** A filter on a dimension of domains. */
    public record AnyOf(Set<String> domains) implements Predicate<String> {
        @Override
        public boolean test(String domain) {
            return domains.contains(domain);
        }
    }

    /** The default environment may be empty, for the usual ones. */
    public ServiceReports(AnswerCaveats caveats, String defaultEnvironment, Supplier<Teams> teams, Clock clock) {
        this.teams = teams;
        this.reports = caveats.reports();
        this.engine = caveats.engineReports();
        this.defaultEnvironment = defaultEnvironment;
        this.clock = clock;
        listing = new Listing(List.of(), new ServiceDirectory(List.of(), defaultEnvironment, this::firstMillis, teams));
    }

    /** Asks the store which services there are. Queries go by the latest answer, so call it once before a batch of them. */
    public ServiceDirectory services() {
        return refresh().directory;
    }

    private Listing refresh() {
        List<String> domains = reports.domains();
        Listing known = listing;
        if (!known.domains.equals(domains)) {
            known = new Listing(domains, new ServiceDirectory(domains, defaultEnvironment, this::firstMillis, teams));
            listing = known;
            beginnings.keySet().retainAll(new HashSet<>(known.directory.all()));
        }
        return known;
    }

    public ServiceScope scopeOf(ServiceSelector wanted) {
        ServiceDirectory services = services();
        return ServiceScope.of(services, wanted.name(), services.choose(wanted));
    }

    /** The services, without those that have a successor and have sent nothing for an hour. */
    public List<ServiceKey> current(ServiceDirectory services) {
        long now = clock.millis();
        return services.all().stream()
                .filter(key ->
                        services.successorOf(key).isEmpty() || hasTrees(key, now - Resolution.HOUR.millis(), now + 1))
                .toList();
    }

    /** Whether any tree was received under this very key. */
    private boolean hasTrees(ServiceKey key, long fromMillis, long toMillis) {
        return fromMillis < toMillis
                && !engine.query(
                                "state",
                                new ReportQuery(key.toString(), fromMillis, toMillis, Map.of())
                                        .withRowsFor(List.of("domain")))
                        .rows()
                        .isEmpty();
    }

    /**
     * Whether, in the minute that ends at this time, a service's calls are moving to or from another of its keys. A fall in its calls then means nothing.
     */
    public boolean isMoving(ServiceDirectory services, ServiceKey key, long endMillis) {
        for (ServiceKey next : services.refinementsOf(key)) {
            long first = beginningOf(next).callMillis;
            if (first < endMillis
                    && (services.successorOf(key).equals(Optional.of(next))
                            || !hasTrees(key, first + ROLLOUT_MILLIS, endMillis))) {
                return true;
            }
        }
        return services.predecessorsOf(key).stream()
                .anyMatch(earlier -> endMillis - beginningOf(key).callMillis < Resolution.DAY.millis()
                        && hasTrees(earlier, endMillis - 2 * Resolution.MINUTE.millis(), endMillis));
    }

    /** When this very key was first heard from, or now if it has not been. What its earlier keys have until then is its past. */
    public long firstMillis(ServiceKey key) {
        return beginningOf(key).heardMillis;
    }

    private Beginning beginningOf(ServiceKey key) {
        Beginning known = beginnings.get(key);
        if (known != null) {
            return known;
        }
        long now = clock.millis();
        long from = Math.max(0, now - RetentionPolicy.LONGEST_MILLIS);
        long minute = FirstRecord.of(engine, "state", "trees", key.toString(), from, now + 1);
        if (minute > now) {
            return new Beginning(now, now);
        }
        Object seen = engine.names().contains("instance")
                ? engine.query("instance", new ReportQuery(key.toString(), minute, minute + 1, Map.of()))
                        .total()
                        .get("firstSeen")
                : null;
        Beginning found = new Beginning(
                seen instanceof Long millis ? millis : minute,
                Math.min(minute, FirstRecord.of(engine, "top", "count", key.toString(), from, now + 1)));
        beginnings.put(key, found);
        return found;
    }

    @Override
    public ReportResult query(String analyzer, ReportQuery query) {
        ServiceDirectory services = listing.directory;
        ServiceKey key = ServiceKey.parse(query.domain());
        ReportQuery whole =
                query.withDomainNames(domain -> services.nameIn(key.environment(), ServiceKey.parse(domain)));
        for (String dimension : DOMAIN_DIMENSIONS) {
            String shown = query.filters().get(dimension);
            Set<String> domains = shown == null ? Set.of() : services.domainsShownAs(key.environment(), shown);
            if (shown != null && !domains.isEmpty() && !domains.equals(Set.of(shown))) {
                whole = whole.where(dimension, new AnyOf(domains));
            }
        }
        List<String> earlier = services.predecessorsOf(key).stream()
                .filter(Visibility.current()::allows)
                .map(ServiceKey::toString)
                .toList();
        return reports.query(analyzer, earlier.isEmpty() ? whole : whole.withPast(earlier, firstMillis(key)));
    }

    @Override
    public List<String> domains() {
        return refresh().domains.stream().filter(Visibility.current()::allows).toList();
    }

    @Override
    public List<String> names() {
        return reports.names();
    }

    @Override
    public boolean isAcrossDomains(String analyzer) {
        return reports.isAcrossDomains(analyzer);
    }

    @Override
    public List<String> dimensions(String analyzer) {
        return reports.dimensions(analyzer);
    }

    /** Without the past, the names and the caveats that this class adds. */
    public Reports engine() {
        return engine;
    }
}
