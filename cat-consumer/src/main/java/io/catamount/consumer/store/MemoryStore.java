package io.catamount.consumer.store;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * A store on the heap, for tests and short runs. It grows with the reports and is lost with the JVM, after which an engine
 * counts again whatever its log still holds.
 */
public final class MemoryStore implements Store {
    private final Map<String, Lease> leases = new HashMap<>();
    private final Map<Long, ReportPart> parts = new HashMap<>();
    private final Set<Long> unmergedIds = new HashSet<>();
    private final NavigableMap<SliceKey, Set<Long>> slices =
            new TreeMap<>(Comparator.comparing(SliceKey::series).thenComparingLong(SliceKey::startMillis));
    private final Map<String, Long> domains = new HashMap<>();
    private final Map<String, Map<String, String>> collections = new HashMap<>();

    @Override
    public synchronized Lease claim(String name) {
        Lease last = leases.getOrDefault(name, new Lease(name, 0, 0, new byte[0]));
        Lease next = new Lease(name, last.fence() + 1, last.sequence(), last.state());
        leases.put(name, next);
        return next;
    }

    @Override
    public synchronized List<Lease> leases(String prefix) {
        return leases.values().stream()
                .filter(lease -> lease.name().startsWith(prefix))
                .toList();
    }

    @Override
    public synchronized void commit(List<Lease> next, List<ReportPart> added, Map<String, Long> newestHours) {
        if (!next.stream().allMatch(lease -> lease.follows(leases.get(lease.name())))) {
            return;
        }
        Set<Long> ids = new HashSet<>();
        for (ReportPart part : added) {
            if (parts.containsKey(part.id()) || !ids.add(part.id())) {
                throw new StoreException("there is a part " + part.id() + " already", null);
            }
        }
        added.forEach(this::add);
        unmergedIds.addAll(ids);
        next.forEach(lease -> leases.put(lease.name(), lease));
        newestHours.forEach((domain, hour) -> domains.merge(domain, hour, Math::max));
    }

    @Override
    public void read(SliceKey first, long toMillis, Consumer<ReportPart> visitor) {
        partsOf(first, toMillis).forEach(visitor);
    }

    @Override
    public void index(SliceKey first, long toMillis, BiConsumer<Long, Long> visitor) {
        read(first, toMillis, part -> visitor.accept(part.key().startMillis(), part.id()));
    }

    private synchronized List<ReportPart> partsOf(SliceKey first, long toMillis) {
        return slices.subMap(first, first.at(Math.max(first.startMillis(), toMillis))).values().stream()
                .flatMap(Set::stream)
                .map(parts::get)
                .toList();
    }

    @Override
    public synchronized Map<SliceKey, Integer> unmerged(String analyzer) {
        return unmergedIds.stream()
                .map(id -> requireNonNull(parts.get(id)).key())
                .filter(key -> key.analyzer().equals(analyzer))
                .collect(Collectors.toMap(key -> key, key -> 1, Integer::sum));
    }

    @Override
    public synchronized boolean replace(List<Long> partIds, ReportPart merged) {
        if (!parts.keySet().containsAll(partIds)) {
            return false;
        }
        partIds.forEach(this::remove);
        add(merged);
        return true;
    }

    @Override
    public synchronized boolean remove(Lease next, List<Long> partIds, Map<String, Long> newestHours) {
        if (!next.follows(leases.get(next.name())) || !parts.keySet().containsAll(partIds)) {
            return false;
        }
        partIds.forEach(this::remove);
        leases.put(next.name(), next);
        newestHours.forEach(domains::remove);
        return true;
    }

    @Override
    public synchronized void expire(Resolution resolution, long beforeMillis) {
        parts.values().stream()
                .filter(part ->
                        part.key().resolution() == resolution && part.key().startMillis() < beforeMillis)
                .toList()
                .forEach(part -> remove(part.id()));
        if (resolution == Resolution.HOUR) {
            domains.values().removeIf(hour -> hour < beforeMillis);
        }
    }

    private void add(ReportPart part) {
        parts.put(part.id(), part);
        slices.computeIfAbsent(part.key(), key -> new HashSet<>()).add(part.id());
    }

    private void remove(long id) {
        unmergedIds.remove(id);
        slices.computeIfPresent(
                requireNonNull(parts.remove(id)).key(), (key, ids) -> ids.remove(id) && ids.isEmpty() ? null : ids);
    }

    @Override
    public synchronized OptionalLong oldest(Resolution resolution) {
        return slices.keySet().stream()
                .filter(key -> key.resolution() == resolution)
                .mapToLong(SliceKey::startMillis)
                .min();
    }

    @Override
    public synchronized Map<String, Long> domains() {
        return Map.copyOf(domains);
    }

    @Override
    public synchronized void put(String collection, String key, String value) {
        documents(collection).put(key, value);
    }

    @Override
    public synchronized void delete(String collection, String key) {
        documents(collection).remove(key);
    }

    @Override
    public synchronized boolean writeIf(Document expected, Document next) {
        if (!Objects.equals(documents(expected.collection()).get(expected.key()), expected.value())) {
            return false;
        }
        documents(next.collection()).compute(next.key(), (key, old) -> next.value());
        return true;
    }

    @Override
    public synchronized Map<String, String> list(String collection) {
        return Map.copyOf(documents(collection));
    }

    private Map<String, String> documents(String collection) {
        return collections.computeIfAbsent(collection, name -> new HashMap<>());
    }

    @Override
    public long diskBytes() {
        return 0;
    }

    /** It keeps what it has, so another engine can go on with it. */
    @Override
    public void close() {}
}
