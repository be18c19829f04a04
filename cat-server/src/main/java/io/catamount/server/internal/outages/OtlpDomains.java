package io.catamount.server.internal.outages;

import static java.util.Objects.requireNonNull;

import io.catamount.consumer.store.Store;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** From when to when each domain has sent OTLP, so that an outage of OTLP marks no other domain. Safe for any thread. */
final class OtlpDomains {
    static final String COLLECTION = "otlp-domains";

    /** Stands for every domain past the limit. */
    private static final String ANY = "*";

    private static final int MAX_DOMAINS = 2_000;
    private static final long SAVE_MILLIS = Duration.ofHours(1).toMillis();

    /** A domain may have begun to send during an outage, before the server first saw it. */
    private static final long LEAD_MILLIS = Duration.ofMinutes(10).toMillis();

    /** A job that runs once a day is still a sender. */
    private static final long TRAIL_MILLIS = Duration.ofDays(1).toMillis() + SAVE_MILLIS;

    private record Seen(long firstMillis, long lastMillis) {
        Seen plus(Seen other) {
            return new Seen(Math.min(firstMillis, other.firstMillis), Math.max(lastMillis, other.lastMillis));
        }

        boolean isAround(OutageHistory.Outage outage) {
            return firstMillis - LEAD_MILLIS <= outage.toMillis() && outage.fromMillis() <= lastMillis + TRAIL_MILLIS;
        }
    }

    private final Store store;
    private final Map<String, Seen> domains = new ConcurrentHashMap<>();
    private final Set<String> unsaved = ConcurrentHashMap.newKeySet();

    OtlpDomains(Store store) {
        this.store = store;
    }

    void reload(long oldestMillis) {
        store.list(COLLECTION).forEach((domain, times) -> {
            String[] both = times.split(" ", 2);
            Seen seen = new Seen(Long.parseLong(both[0]), Long.parseLong(both[1]));
            if (seen.lastMillis < oldestMillis) {
                store.delete(COLLECTION, domain);
            } else {
                domains.merge(domain, seen, Seen::plus);
            }
        });
    }

    void add(String domain, long nowMillis) {
        String key = domains.size() < MAX_DOMAINS || domains.containsKey(domain) ? domain : ANY;
        Seen known = domains.get(key);
        if (known == null || nowMillis < known.firstMillis || nowMillis - known.lastMillis >= SAVE_MILLIS) {
            domains.merge(key, new Seen(nowMillis, nowMillis), Seen::plus);
            unsaved.add(key);
        }
    }

    void save() {
        for (String domain : List.copyOf(unsaved)) {
            Seen seen = requireNonNull(domains.get(domain));
            store.put(COLLECTION, domain, seen.firstMillis + " " + seen.lastMillis);
            unsaved.remove(domain);
        }
    }

    boolean sentAround(OutageHistory.Outage outage, String domain) {
        Seen seen = domains.getOrDefault(domain, domains.get(ANY));
        return seen != null && seen.isAround(outage);
    }

    boolean anySentAround(OutageHistory.Outage outage) {
        return domains.values().stream().anyMatch(seen -> seen.isAround(outage));
    }
}
