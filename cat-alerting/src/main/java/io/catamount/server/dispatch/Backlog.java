package io.catamount.server.dispatch;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.catamount.common.time.Clock;
import io.catamount.consumer.store.Store;
import io.catamount.server.dispatch.Delivery.Attempt;
import io.catamount.server.dispatch.Delivery.State;
import io.catamount.store.internal.document.VersionedJson;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One sender's waiting events and ended deliveries, in memory and in the store. Its owner locks around it.
 *
 * <p>Only taking an event needs the store to work. Later changes are written by {@link #save}, in the events' order, so
 * a crash can repeat the latest deliveries but never an earlier one alone.
 *
 * <p>Ages go by the monotonic clock, so a wrong time of day drops nothing. What an earlier run left ages from this start.
 */
final class Backlog {
    private static final int FORMAT = 1;
    private static final long MAX_WAITING_CHARACTERS = 4_000_000;
    private static final String SUMMARY = "summary";

    /**
     * Stored as JSON.
     *
     * @param event empty once its delivery has ended
     * @param reason while it waits, why it is bound to fail for some recipient; otherwise as in {@link Delivery}
     * @param owed the recipients that still lack it, once it has been split among them; until then empty
     */
    record Entry(
            int format,
            long sequence,
            String id,
            long takenMillis,
            String event,
            State state,
            String reason,
            List<Attempt> attempts,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
            Set<String> owed) {
        Entry withAttempts(List<Attempt> made) {
            return new Entry(FORMAT, sequence, id, takenMillis, event, state, reason, made, owed);
        }

        Entry owing(Set<String> recipients, String why) {
            return new Entry(FORMAT, sequence, id, takenMillis, event, state, why, attempts, recipients);
        }

        Entry ended(State outcome, String why) {
            return new Entry(FORMAT, sequence, id, takenMillis, "", outcome, why, attempts, Set.of());
        }
    }

    /** Stored as JSON. The counts are of the entries that are no longer kept. */
    record Summary(
            int format,
            long forgottenThrough,
            long delivered,
            long failed,
            long dropped,
            @Nullable String problem) {
        Summary forgetting(Entry entry) {
            return new Summary(
                    FORMAT,
                    entry.sequence(),
                    delivered + (entry.state() == State.DELIVERED ? 1 : 0),
                    failed + (entry.state() == State.FAILED ? 1 : 0),
                    dropped + (entry.state() == State.DROPPED ? 1 : 0),
                    problem);
        }
    }

    private final Store store;
    private final String collection;
    private final DeliveryPolicy policy;
    private final Clock clock;
    private final NavigableMap<Long, Entry> waiting = new TreeMap<>();
    private final NavigableMap<Long, Entry> ended = new TreeMap<>();
    private final Map<String, Long> sequenceOfId = new HashMap<>();
    private final NavigableSet<Long> unsaved = new TreeSet<>();
    private final Map<Long, Long> takenNanosBySequence = new HashMap<>();
    private Summary summary = new Summary(FORMAT, 0, 0, 0, 0, null);
    private Summary savedSummary;
    private long lastSequence;

    Backlog(Store store, String sender, DeliveryPolicy policy, Clock clock) throws IOException {
        this.store = store;
        this.collection = collectionOf(sender);
        this.policy = policy;
        this.clock = clock;
        Map<String, String> documents = new HashMap<>(store.list(collection));
        String stored = documents.remove(SUMMARY);
        if (stored != null) {
            summary = parse(stored, Summary.class);
        }
        savedSummary = summary;
        lastSequence = summary.forgottenThrough();
        for (String document : documents.values()) {
            Entry entry = parse(document, Entry.class);
            if (entry.sequence() > summary.forgottenThrough()) {
                keep(entry);
            } else {
                unsaved.add(entry.sequence());
            }
        }
    }

    private <T> T parse(String document, Class<T> type) throws IOException {
        return VersionedJson.read(document, type, FORMAT, "the store's " + collection);
    }

    private static String collectionOf(String sender) {
        return "backlog-" + sender;
    }

    static void erase(Store store, String sender) {
        store.list(collectionOf(sender)).keySet().forEach(key -> store.delete(collectionOf(sender), key));
    }

    /** Does nothing for an id that it knows. If the store throws, the event is not taken. */
    void add(String id, String event) {
        if (sequenceOfId.containsKey(id)) {
            return;
        }
        Entry entry =
                new Entry(FORMAT, lastSequence + 1, id, clock.millis(), event, State.WAITING, "", List.of(), Set.of());
        put(Long.toString(entry.sequence()), entry);
        keep(entry);
        // The newest event tells the present state, so the oldest is dropped.
        while (waiting.size() > policy.maxWaiting()
                || (waiting.size() > 1 && waitingCharacters() > MAX_WAITING_CHARACTERS)) {
            end(waiting.firstKey(), State.DROPPED, "The backlog was full.");
        }
    }

    private long waitingCharacters() {
        return waiting.values().stream()
                .mapToLong(entry -> entry.event().length())
                .sum();
    }

    void dropExpired() {
        while (!waiting.isEmpty()
                && clock.nanos() - requireNonNull(takenNanosBySequence.get(waiting.firstKey()))
                        >= policy.maxAge().toNanos()) {
            end(waiting.firstKey(), State.DROPPED, "It grew too old.");
        }
    }

    /** The events that are still to be delivered, the oldest first. */
    Collection<Entry> waiting() {
        return waiting.values();
    }

    boolean holdsUpOthers(long sequence) {
        return waiting.higherKey(sequence) != null;
    }

    long lastSequence() {
        return lastSequence;
    }

    boolean isWaiting(long sequence) {
        return waiting.containsKey(sequence);
    }

    /** Puts the attempt at this place in the entry's list, in place of any that is there. */
    void note(long sequence, int place, Attempt attempt) {
        Entry old = entry(sequence);
        if (old != null) {
            List<Attempt> attempts = Stream.concat(old.attempts().stream().limit(place), Stream.of(attempt))
                    .toList();
            keep(old.withAttempts(attempts));
            unsaved.add(sequence);
        }
    }

    void owe(long sequence, Set<String> recipients, String reason) {
        Entry old = waiting.get(sequence);
        if (old != null) {
            keep(old.owing(recipients, reason));
            unsaved.add(sequence);
        }
    }

    void end(long sequence, State state, String reason) {
        Entry old = entry(sequence);
        if (old != null) {
            waiting.remove(sequence);
            takenNanosBySequence.remove(sequence);
            keep(old.ended(state, reason));
            unsaved.add(sequence);
        }
    }

    @Nullable
    String problem() {
        return summary.problem();
    }

    void problem(@Nullable String problem) {
        summary = new Summary(
                FORMAT, summary.forgottenThrough(), summary.delivered(), summary.failed(), summary.dropped(), problem);
    }

    /** Forgets old records, and writes what has changed. If the store throws, the next call carries on. */
    void save() {
        while (ended.size() > policy.maxRecords()) {
            Entry oldest = ended.firstEntry().getValue();
            summary = summary.forgetting(oldest);
            ended.remove(oldest.sequence());
            sequenceOfId.remove(oldest.id());
            unsaved.add(oldest.sequence());
        }
        if (!summary.equals(savedSummary)) {
            put(SUMMARY, summary);
            savedSummary = summary;
        }
        while (!unsaved.isEmpty()) {
            Entry entry = entry(unsaved.first());
            if (entry == null) {
                store.delete(collection, unsaved.first().toString());
            } else {
                put(unsaved.first().toString(), entry);
            }
            unsaved.pollFirst();
        }
    }

    Optional<Entry> find(String id) {
        return Optional.ofNullable(sequenceOfId.get(id)).map(this::entry);
    }

    List<Long> attemptTimes() {
        return Stream.concat(ended.values().stream(), waiting.values().stream())
                .flatMap(entry -> entry.attempts().stream())
                .map(Attempt::timeMillis)
                .toList();
    }

    BacklogState state() {
        Summary all = summary;
        for (Entry entry : ended.values()) {
            all = all.forgetting(entry);
        }
        return new BacklogState(waiting.size(), all.delivered(), all.failed(), all.dropped(), all.problem());
    }

    private @Nullable Entry entry(long sequence) {
        return (isWaiting(sequence) ? waiting : ended).get(sequence);
    }

    private void keep(Entry entry) {
        (entry.state() == State.WAITING ? waiting : ended).put(entry.sequence(), entry);
        if (entry.state() == State.WAITING) {
            takenNanosBySequence.putIfAbsent(entry.sequence(), clock.nanos());
        }
        sequenceOfId.put(entry.id(), entry.sequence());
        lastSequence = Math.max(lastSequence, entry.sequence());
    }

    private void put(String key, Record document) {
        store.put(collection, key, VersionedJson.write(document));
    }
}
