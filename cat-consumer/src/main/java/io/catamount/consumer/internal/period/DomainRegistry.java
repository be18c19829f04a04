package io.catamount.consumer.internal.period;

import io.catamount.common.internal.KeyLength;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.report.ReportLimits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Decides which domains get reports of their own. Safe for any thread.
 *
 * <p>Up to the cap, all do. Past it a newcomer is counted under the overflow domain until it has shown itself busy, so
 * that a flood of junk names cannot lock a real application out. A domain that falls silent gives up its place.
 */
public final class DomainRegistry {
    private static final int BUSY_TREES = 300;
    private static final long SILENT_MILLIS = TimeUnit.DAYS.toMillis(2);

    private final int cap;
    private final Map<String, Member> members = new HashMap<>();
    private final Map<String, Integer> candidates = new HashMap<>();

    /** The members that have an environment or a namespace, by name. */
    private final Map<String, List<ServiceKey>> labelled = new HashMap<>();

    private boolean everFolded;

    private static final class Member {
        /** False if some of its trees may have gone to the overflow domain before it got in. */
        final boolean neverFolded;

        long lastSeenMillis;

        Member(boolean neverFolded, long lastSeenMillis) {
            this.neverFolded = neverFolded;
            this.lastSeenMillis = lastSeenMillis;
        }
    }

    /** Takes the stored domains with the time that each was last seen. */
    public DomainRegistry(int cap, Map<String, Long> stored, long nowMillis) {
        this.cap = cap;
        // Which domains an earlier run folded is not known, and its cap may have been lower, so any may have been.
        everFolded = stored.containsKey(ReportLimits.OVERFLOW);
        stored.forEach((domain, lastSeen) -> members.put(domain, new Member(!everFolded, lastSeen)));
        members.remove(ReportLimits.OVERFLOW);
        members.keySet().forEach(domain -> index(ServiceKey.parse(domain)));
        forgetSilent(nowMillis);
    }

    /** The domain under which to report so many trees that were sent under this name. */
    public synchronized String admit(String sent, int trees, long receivedMillis) {
        ServiceKey key = ServiceKey.parse(sent);
        String domain = key.isAll() ? ReportLimits.UNKNOWN_DOMAIN : KeyLength.shorten(key.toString());
        Member member = members.get(domain);
        if (member != null) {
            member.lastSeenMillis = Math.max(member.lastSeenMillis, receivedMillis);

        } else if (members.size() < cap || (members.size() < 2 * cap && isBusy(domain, trees))) {
            members.put(domain, new Member(!everFolded, receivedMillis));
            index(key);
        } else {
            everFolded = true;
            return ReportLimits.OVERFLOW;
        }
        return domain;
    }

    /** For a frame that could not be read, whose domain may be noise: only one that is already known is believed. */
    synchronized String knownOrUnknown(String sent) {
        return members.containsKey(sent) ? sent : ReportLimits.UNKNOWN_DOMAIN;
    }

    public synchronized boolean knows(String domain) {
        return members.containsKey(domain);
    }

    public synchronized boolean mayHaveBeenFolded(String domain) {
        Member member = members.get(domain);
        return member == null || !member.neverFolded;
    }

    public synchronized Set<String> domains() {
        Set<String> domains = new HashSet<>(members.keySet());
        if (!candidates.isEmpty()) {
            domains.add(ReportLimits.OVERFLOW);
        }
        return domains;
    }

    public synchronized void forgetSilent(long nowMillis) {
        members.values().removeIf(member -> nowMillis - member.lastSeenMillis > SILENT_MILLIS);
        labelled.values()
                .removeIf(keys -> keys.removeIf(key -> !members.containsKey(key.toString())) && keys.isEmpty());
    }

    private void index(ServiceKey key) {
        if (!key.isPlain()) {
            labelled.computeIfAbsent(key.name(), name -> new ArrayList<>(2)).add(key);
        }
    }

    /**
     * The domain that a caller means by a name. It is in the caller's environment: in its namespace, or else in the only other
     * one that has the name. Failing those, it is the service that has no labels at all.
     */
    synchronized String peerOf(String callerDomain, String name) {
        if (ServiceKey.isExact(name)) {
            return ServiceKey.parse(name).toString();
        }
        if (labelled.isEmpty()) {
            return name;
        }
        ServiceKey caller = ServiceKey.parse(callerDomain);
        String neighbour = caller.withName(name).toString();
        if (!caller.namespace().isEmpty() && members.containsKey(neighbour)) {
            return neighbour;
        }
        List<ServiceKey> namespaced = labelled.getOrDefault(name, List.of()).stream()
                .filter(key -> key.environment().equals(caller.environment())
                        && !key.namespace().isEmpty())
                .limit(2)
                .toList();
        if (namespaced.size() == 1) {
            return namespaced.get(0).toString();
        }
        String inEnvironment = new ServiceKey(name, caller.environment(), "").toString();
        return namespaced.isEmpty() && !members.containsKey(inEnvironment) && members.containsKey(name)
                ? name
                : inEnvironment;
    }

    private boolean isBusy(String domain, int trees) {
        if (candidates.size() >= 2 * cap + BUSY_TREES) {
            // Halving lets the one-off names go and keeps the persistent ones.
            candidates.replaceAll((name, count) -> count / 2);
            candidates.values().removeIf(count -> count == 0);
        }
        return candidates.merge(domain, trees, Integer::sum) >= BUSY_TREES;
    }
}
