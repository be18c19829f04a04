package io.catamount.analyzers.internal.live;

import io.catamount.common.internal.KeyLength;
import io.catamount.consumer.report.ReportLimits;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The domains that have sent something in the last minute, and how they share the heap. One thread at a time. */
final class LiveDomains {
    static final int MAX_DOMAINS = 1_000;
    private static final int MIN_DOMAIN_BYTES = 64_000;
    private static final long SWEEP_MILLIS = 10_000;

    /** A domain must be denied room this often before another is reset for it. A junk domain with few calls never is. */
    private static final int STARVED_REFUSALS = 100;

    final LabelTable labels;

    private final Map<String, LiveDomain> domains = new HashMap<>();
    private final NodeBudget budget;
    private final CounterRegistry registry;
    private final long maxDomains;
    private long foldedMillis;
    private long sweptMillis;
    private long sharedMillis;

    LiveDomains(long maxBytes, CounterRegistry registry) {
        this.registry = registry;
        budget = new NodeBudget(maxBytes);
        labels = new LabelTable(maxBytes / 8);
        maxDomains = Math.min(MAX_DOMAINS, maxBytes / MIN_DOMAIN_BYTES);
    }

    @Nullable
    LiveDomain find(String name) {
        return domains.get(name);
    }

    /** The domain under which to count what was sent under this name. */
    LiveDomain admit(String sent, long nowMillis) {
        String name = sent.isEmpty() ? ReportLimits.UNKNOWN_DOMAIN : KeyLength.shorten(sent);
        LiveDomain domain = domains.get(name);
        if (domain == null) {
            if (domains.size() >= maxDomains && !name.equals(ReportLimits.OVERFLOW)) {
                foldedMillis = nowMillis;
                return admit(ReportLimits.OVERFLOW, nowMillis);
            }
            domain = open(name, foldedMillis);
        }
        domain.usedMillis = nowMillis;
        return domain;
    }

    /** When trees last went to the overflow domain, or 0. */
    long foldedMillis() {
        return foldedMillis;
    }

    void countQueued() {
        domains.values().forEach(LiveDomain::countQueued);
    }

    void maintain(long nowMillis) {
        if (nowMillis - sweptMillis >= SWEEP_MILLIS) {
            sweptMillis = nowMillis;
            countQueued();
            domains.values().stream()
                    .filter(domain -> domain.isIdle(nowMillis))
                    .toList()
                    .forEach(this::close);
            domains.values().forEach(domain -> domain.evictIdle(nowMillis));
            registry.makeRoom(nowMillis);
        }
        if (nowMillis - sharedMillis >= 1_000) {
            sharedMillis = nowMillis;
            rebalance(nowMillis);
        }
    }

    /** The largest domain starts afresh if it has far more than its share while a small one finds no room. */
    private void rebalance(long nowMillis) {
        LiveDomain largest = domains.values().stream()
                .max(Comparator.comparingLong(LiveDomain::bytes))
                .orElse(null);
        if (largest == null || largest.bytes() <= budget.share()) {
            return;
        }
        if (domains.values().stream()
                .anyMatch(domain -> domain.refusals() >= STARVED_REFUSALS
                        && domain.bytes() < Math.min(budget.share(), largest.bytes() / 2) * 3 / 4)) {
            close(largest);
            open(largest.name, nowMillis).usedMillis = nowMillis;
            domains.values().forEach(LiveDomain::forgetRefusals);
        }
    }

    private LiveDomain open(String name, long sinceMillis) {
        LiveDomain domain = new LiveDomain(name, sinceMillis, budget, registry, labels);
        domains.put(name, domain);
        budget.divideAmong(domains.size());
        return domain;
    }

    private void close(LiveDomain domain) {
        domain.discard();
        domains.remove(domain.name);
        budget.divideAmong(domains.size());
    }
}
