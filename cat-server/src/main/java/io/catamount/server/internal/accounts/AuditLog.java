package io.catamount.server.internal.accounts;

import static java.util.Objects.requireNonNull;

import io.catamount.common.id.IdGenerator;
import io.catamount.common.time.Clock;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import io.catamount.store.internal.document.DocumentCollection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The record of sign-ins and changes. Safe for any thread, and every method waits for the store. */
final class AuditLog {
    private static final Logger LOG = LoggerFactory.getLogger(AuditLog.class);
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}]");
    private static final Pattern SPACES = Pattern.compile("(?U)\\s+");
    private static final int MAX_CHARACTERS = 500;

    /** Each trail has a capacity of its own, so that a flood of failed sign-ins cannot evict an administrator's changes. */
    enum Trail {
        CHANGES("audit-changes", 10_000),
        OWN_ACCOUNT("audit-own-account", 5_000),
        FAILURES("audit-failures", 1_000);

        private final String collection;
        final int capacity;

        Trail(String collection, int capacity) {
            this.collection = collection;
            this.capacity = capacity;
        }
    }

    /** The numbers rise across all trails, whatever the clock does. */
    record Entry(
            long number, long timeMillis, String actor, String address, String action, String target, String detail) {
        private String searchedText() {
            return String.join(" ", actor, address, action, target + ":", detail)
                    .toLowerCase(Locale.ROOT);
        }
    }

    /** The entries stay in the store, and only their numbers are in memory. */
    private record StoredTrail(DocumentCollection<Entry> documents, NavigableSet<Long> numbers) {}

    private final Map<Trail, StoredTrail> trails = new EnumMap<>(Trail.class);
    private final Clock clock;
    private final Optional<Integer> node;
    private long lastNumber;

    AuditLog(Store store, Optional<Integer> node, Clock clock) {
        this.node = node;
        this.clock = clock;
        for (Trail trail : Trail.values()) {
            StoredTrail stored =
                    new StoredTrail(new DocumentCollection<>(store, trail.collection, Entry.class), new TreeSet<>());
            for (String key : store.list(trail.collection).keySet()) {
                stored.numbers().add(Long.valueOf(key));
                lastNumber = Math.max(lastNumber, Long.parseLong(key));
            }
            trails.put(trail, stored);
        }
    }

    /** The action has already happened, so an entry that the store refuses goes to the server's log instead. */
    synchronized void record(Trail trail, String actor, String address, String action, String target, String detail) {
        lastNumber = node.map(this::nextNumberOf).orElse(lastNumber + 1);
        Entry entry = new Entry(
                lastNumber, clock.millis(), oneLine(actor), address, action, oneLine(target), oneLine(detail));
        StoredTrail stored = requireNonNull(trails.get(trail));
        try {
            stored.documents().put(Long.toString(entry.number()), entry);
            stored.numbers().add(entry.number());
            while (stored.numbers().size() > trail.capacity) {
                stored.documents().delete(stored.numbers().first().toString());
                stored.numbers().pollFirst();
            }
        } catch (StoreException e) {
            LOG.error("The audit log may lack {}: {}", entry, e.getMessage());
        }
    }

    /** The servers of a cluster number by their clocks, each in a series of its own. */
    private long nextNumberOf(int server) {
        int series = IdGenerator.MAX_NODE + 1;
        return Math.max(lastNumber / series + 1, clock.millis()) * series + server;
    }

    private static String oneLine(String text) {
        String cut = text.codePointCount(0, text.length()) <= MAX_CHARACTERS
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_CHARACTERS - 1)) + "…";
        return UNPRINTABLE.matcher(cut).replaceAll(" ");
    }

    /** The newest entries whose number is lower, and that have every word of the filter, in any case. */
    List<Entry> before(long number, String filter, int limit) {
        List<String> words =
                SPACES.splitAsStream(filter.toLowerCase(Locale.ROOT)).toList();
        return trails.values().stream()
                .flatMap(stored -> stored.documents().all().stream())
                .filter(entry -> entry.number() < number && words.stream().allMatch(entry.searchedText()::contains))
                .sorted(Comparator.comparingLong(Entry::number).reversed())
                .limit(limit)
                .toList();
    }
}
