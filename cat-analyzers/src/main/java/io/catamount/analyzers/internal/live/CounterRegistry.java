package io.catamount.analyzers.internal.live;

import io.catamount.analyzers.node.Resource;
import io.catamount.consumer.report.ReportLimits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decides which resources get {@link CallCounters} of their own. Past a cap the name is folded, then the type, and then
 * the domain, each within a further allowance. One thread at a time.
 */
final class CounterRegistry {
    private static final int MAX_PER_DOMAIN = 500;
    private static final int TYPES_PER_DOMAIN = 50;
    private static final long IDLE_MILLIS = TimeUnit.HOURS.toMillis(1);

    /** Labels are repeated on every line of a scrape, so a resource weighs one more against the caps for each so many characters. */
    private static final int CHARS_PER_WEIGHT = 100;

    private static final class Domain {
        final Map<Resource, CallCounters> counters = new HashMap<>();
        int weight;
    }

    private final Map<String, Domain> domains = new HashMap<>();
    private final int maxWeight;
    private int weight;

    CounterRegistry(int maxWeight) {
        this.maxWeight = maxWeight;
    }

    CallCounters of(String domain, Resource resource, long nowMillis) {
        CallCounters found = find(domain, resource, MAX_PER_DOMAIN, maxWeight);
        if (found == null) {
            Resource type = new Resource(resource.type(), ReportLimits.OVERFLOW);
            found = find(domain, type, MAX_PER_DOMAIN + TYPES_PER_DOMAIN, maxWeight + maxWeight / 10);
        }
        if (found == null) {
            found = find(domain, LiveDomain.OVERFLOW, Integer.MAX_VALUE, maxWeight + maxWeight / 5);
        }
        if (found == null) {
            Domain rest = domains.get(ReportLimits.OVERFLOW);
            found = rest == null ? null : rest.counters.get(LiveDomain.OVERFLOW);
        }
        if (found == null) {
            found = add(ReportLimits.OVERFLOW, LiveDomain.OVERFLOW);
        }
        found.usedMillis = nowMillis;
        return found;
    }

    private @Nullable CallCounters find(String name, Resource resource, int domainCap, int cap) {
        Domain domain = domains.get(name);
        CallCounters known = domain == null ? null : domain.counters.get(resource);
        int needed = weightOf(name, resource);
        if (known != null || weight + needed > cap || (domain != null && domain.weight + needed > domainCap)) {
            return known;
        }
        return add(name, resource);
    }

    private CallCounters add(String name, Resource resource) {
        Domain domain = domains.computeIfAbsent(name, absent -> new Domain());
        CallCounters counters = new CallCounters();
        domain.counters.put(resource, counters);
        addWeight(domain, weightOf(name, resource));
        return counters;
    }

    /** Near a cap, drops long-idle counters, so that a past flood of names does not keep new resources out. */
    void makeRoom(long nowMillis) {
        boolean crowded = weight > maxWeight / 10 * 9;
        domains.forEach((name, domain) -> {
            if (crowded || domain.weight > MAX_PER_DOMAIN / 10 * 9) {
                domain.counters.entrySet().removeIf(entry -> {
                    boolean idle = nowMillis - entry.getValue().usedMillis > IDLE_MILLIS;
                    addWeight(domain, idle ? -weightOf(name, entry.getKey()) : 0);
                    return idle;
                });
            }
        });
        domains.values().removeIf(domain -> domain.counters.isEmpty());
    }

    List<CallTotals> totals(@Nullable String onlyDomain) {
        List<CallTotals> totals = new ArrayList<>();
        domains.forEach((name, domain) -> {
            if (onlyDomain == null || onlyDomain.equals(name)) {
                domain.counters.forEach((resource, counters) -> totals.add(counters.totals(name, resource)));
            }
        });
        return totals;
    }

    private void addWeight(Domain domain, int count) {
        domain.weight += count;
        weight += count;
    }

    private static int weightOf(String domain, Resource resource) {
        return 1 + (domain.length() + resource.type().length() + resource.name().length()) / CHARS_PER_WEIGHT;
    }
}
