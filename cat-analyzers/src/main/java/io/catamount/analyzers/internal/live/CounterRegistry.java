package io.catamount.analyzers.internal.live;

import static java.util.Objects.requireNonNull;

import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.analyzers.internal.live.CallCounters.State;
import io.catamount.analyzers.node.Resource;
import io.catamount.consumer.report.ReportLimits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decides which resources get {@link CallCounters} of their own. One thread at a time.
 *
 * <p>At the cap, a domain takes room from the largest until the two are even, and a route takes it from its own domain's other
 * names. With no room the name is folded, then the type, and then the domain, each within a further allowance.
 *
 * <p>Counters that lose their room must neither hide calls from a scraper nor show it any twice. If no scrape has seen them, they
 * are added to the folded ones. Otherwise they are retired: they stand still, and are shown until every scraper has their last value.
 * They are then hidden for as long again, so that no scraper takes a new count from zero for more of the old one.
 */
final class CounterRegistry {
    private static final int MAX_PER_DOMAIN = 2_000;
    private static final int TYPES_PER_DOMAIN = 50;
    private static final long IDLE_MILLIS = TimeUnit.HOURS.toMillis(1);
    private static final long RETIRED_MILLIS = TimeUnit.MINUTES.toMillis(5);

    /** A resource weighs one more against the caps for each so many characters, which take as much heap as its counters. */
    private static final int CHARS_PER_WEIGHT = 250;

    private static final class Domain {
        final String name;
        final Map<Resource, CallCounters> counters = new HashMap<>();

        // The named resources, the newest last. Those go first, as a busy name is among the first to be seen.
        final Deque<Resource> routes = new ArrayDeque<>(1);
        final Deque<Resource> others = new ArrayDeque<>(1);

        int namedWeight;
        int foldedWeight;

        Domain(String name) {
            this.name = name;
        }

        Deque<Resource> nextToGo() {
            return others.isEmpty() ? routes : others;
        }
    }

    private final Map<String, Domain> domains = new HashMap<>();

    /** Those that have named resources. */
    private final NavigableSet<Domain> byWeight = new TreeSet<>(
            Comparator.<Domain>comparingInt(domain -> domain.namedWeight).thenComparing(domain -> domain.name));

    private final int maxWeight;
    private int namedWeight;
    private int foldedWeight;
    private int retiredWeight;

    CounterRegistry(int maxWeight) {
        this.maxWeight = maxWeight;
    }

    /** The caller may keep them until they are {@link State#RETIRED}, and should ask again now and then for folded ones. */
    CallCounters of(String name, Resource resource, long nowMillis) {
        Domain domain = domains.computeIfAbsent(name, Domain::new);
        CallCounters found = domain.counters.get(resource);
        if (found == null || found.state == State.RETIRED) {
            boolean mayBeNamed = found == null ? !resource.name().equals(ReportLimits.OVERFLOW) : !found.hidden;
            found = mayBeNamed && findRoom(domain, resource, nowMillis)
                    ? addNamed(domain, resource)
                    : folded(domain, resource.type());
        }
        found.usedMillis = nowMillis;
        return found;
    }

    private boolean findRoom(Domain domain, Resource resource, long nowMillis) {
        while (namedWeight >= maxWeight || domain.namedWeight >= MAX_PER_DOMAIN) {
            Domain giver = giverFor(domain, resource);
            if (giver == null || !takeBack(giver, nowMillis)) {
                return false;
            }
        }
        return true;
    }

    private @Nullable Domain giverFor(Domain domain, Resource resource) {
        if (domain.namedWeight < MAX_PER_DOMAIN && !byWeight.isEmpty()) {
            Domain largest = byWeight.last();
            int left =
                    largest.namedWeight - weightOf(largest, largest.nextToGo().getLast());
            // The second bound keeps a flood of domains from taking everything.
            if (left >= domain.namedWeight + weightOf(domain, resource)
                    && left >= maxWeight / LiveDomains.MAX_DOMAINS) {
                return largest;
            }
        }
        return !domain.others.isEmpty() && isRoute(resource) ? domain : null;
    }

    /** False while too many are retired already. */
    private boolean takeBack(Domain domain, long nowMillis) {
        Resource resource = domain.nextToGo().getLast();
        CallCounters counters = requireNonNull(domain.counters.get(resource));
        if (counters.scraped && retiredWeight > maxWeight / 5) {
            return false;
        }
        domain.nextToGo().removeLast();
        addNamedWeight(domain, -weightOf(domain, resource));
        counters.state = State.RETIRED;
        counters.usedMillis = nowMillis;
        if (counters.scraped) {
            retiredWeight += weightOf(domain, resource);
        } else {
            domain.counters.remove(resource);
            CallCounters folded = folded(domain, resource.type());
            folded.add(counters);
            folded.usedMillis = nowMillis;
        }
        return true;
    }

    /** Retired counters go on from where they stood. */
    private CallCounters addNamed(Domain domain, Resource resource) {
        CallCounters counters = domain.counters.get(resource);
        if (counters == null) {
            counters = add(domain, resource);
        } else {
            retiredWeight -= weightOf(domain, resource);
        }
        counters.state = State.NAMED;
        (isRoute(resource) ? domain.routes : domain.others).add(resource);
        addNamedWeight(domain, weightOf(domain, resource));
        return counters;
    }

    private CallCounters folded(Domain domain, String type) {
        Resource ofType = new Resource(type, ReportLimits.OVERFLOW);
        CallCounters known = domain.counters.get(ofType);
        if (known != null) {
            return known;
        }
        if (domain.foldedWeight < TYPES_PER_DOMAIN && foldedWeight < maxWeight / 10) {
            return addFolded(domain, ofType);
        }
        Domain owner = domain.counters.containsKey(LiveDomain.OVERFLOW) || foldedWeight < maxWeight / 5
                ? domain
                : domains.computeIfAbsent(ReportLimits.OVERFLOW, Domain::new);
        known = owner.counters.get(LiveDomain.OVERFLOW);
        return known != null ? known : addFolded(owner, LiveDomain.OVERFLOW);
    }

    private CallCounters addFolded(Domain domain, Resource resource) {
        addFoldedWeight(domain, weightOf(domain, resource));
        CallCounters counters = add(domain, resource);
        counters.state = State.FOLDED;
        return counters;
    }

    private CallCounters add(Domain domain, Resource resource) {
        CallCounters counters = new CallCounters();
        domain.counters.put(resource, counters);
        return counters;
    }

    /** Drops the counters whose retirement is over. Near a cap it drops long-idle ones too, which a past flood of names may have left. */
    void makeRoom(long nowMillis) {
        boolean crowded = namedWeight > maxWeight / 10 * 9 || foldedWeight >= maxWeight / 10;
        for (Domain domain : domains.values()) {
            boolean full = crowded || domain.namedWeight > MAX_PER_DOMAIN / 10 * 9;
            if ((full || retiredWeight > 0)
                    && domain.counters
                            .entrySet()
                            .removeIf(entry -> release(domain, entry.getKey(), entry.getValue(), full, nowMillis))) {
                domain.routes.removeIf(resource -> !domain.counters.containsKey(resource));
                domain.others.removeIf(resource -> !domain.counters.containsKey(resource));
            }
        }
        domains.values().removeIf(domain -> domain.counters.isEmpty());
    }

    /** Gives up the counters' weight if it is time for them to go. */
    private boolean release(Domain domain, Resource resource, CallCounters counters, boolean full, long nowMillis) {
        long idleMillis = nowMillis - counters.usedMillis;
        counters.hidden = counters.state == State.RETIRED && idleMillis > RETIRED_MILLIS;
        if (counters.state == State.RETIRED ? idleMillis <= 2 * RETIRED_MILLIS : !full || idleMillis <= IDLE_MILLIS) {
            return false;
        }
        int weight = weightOf(domain, resource);
        switch (counters.state) {
            case NAMED -> addNamedWeight(domain, -weight);
            case FOLDED -> addFoldedWeight(domain, -weight);
            case RETIRED -> retiredWeight -= weight;
        }
        counters.state = State.RETIRED;
        return true;
    }

    List<CallTotals> totals(@Nullable String onlyDomain) {
        List<CallTotals> totals = new ArrayList<>();
        domains.forEach((name, domain) -> {
            if (onlyDomain == null || onlyDomain.equals(name)) {
                domain.counters.forEach((resource, counters) -> {
                    if (!counters.hidden) {
                        counters.scraped = true;
                        totals.add(counters.totals(name, resource));
                    }
                });
            }
        });
        return totals;
    }

    private void addNamedWeight(Domain domain, int weight) {
        byWeight.remove(domain);
        domain.namedWeight += weight;
        namedWeight += weight;
        if (domain.namedWeight > 0) {
            byWeight.add(domain);
        }
    }

    private void addFoldedWeight(Domain domain, int weight) {
        domain.foldedWeight += weight;
        foldedWeight += weight;
    }

    private static boolean isRoute(Resource resource) {
        SpanRole role = SpanRole.ofTransaction(resource.type());
        return role == SpanRole.URL
                || role == SpanRole.SERVICE
                || role == SpanRole.RECEIVE
                || resource.type().equals("MQ");
    }

    private static int weightOf(Domain domain, Resource resource) {
        return 1
                + (domain.name.length()
                                + resource.type().length()
                                + resource.name().length())
                        / CHARS_PER_WEIGHT;
    }
}
