package io.catamount.consumer.store;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Keeps reports, analyzers' positions and small documents. Safe for any thread; failures are {@link StoreException}s.
 *
 * <p>A store never looks inside what it keeps. It needs only atomic writes of several keys and reads of a range, so a
 * key-value server can be one as well as a database.
 */
public interface Store extends AutoCloseable {
    /** Takes over a name, such as an analyzer's, and fences off its previous owner. */
    Lease claim(String name);

    /** The leases whose names begin so, as they stood at one moment. */
    List<Lease> leases(String prefix);

    /**
     * Durably adds the parts and moves each lease on, all or nothing. It does nothing if that has been done, so a commit
     * whose outcome is unknown can safely be repeated.
     *
     * @param next at least one, each from {@link Lease#next}
     * @param domains those whose trees were counted, each with the start of its newest hour
     * @throws FencedException if a lease is no longer the newest, or the store lacks its last commit
     */
    void commit(List<Lease> next, List<ReportPart> parts, Map<String, Long> domains);

    /**
     * Visits the parts of the slices from {@code first} up to {@code toMillis}, which is left out, in order of time. No
     * slice is seen halfway through a commit or a replacement.
     */
    void read(SliceKey first, long toMillis, Consumer<ReportPart> visitor);

    /** The same as {@link #read}, but it gives only each part's start and id, and is cheap. */
    void index(SliceKey first, long toMillis, BiConsumer<Long, Long> visitor);

    /**
     * The slices that have committed parts which {@link #replace} has not yet merged, and how many each has. A store may count a minute's
     * first few parts as merged: most minutes get no more, and rewriting those would gain nothing.
     */
    Map<SliceKey, Integer> unmerged(String analyzer);

    /** Swaps parts of one slice, or none, for another, all or nothing. False, with nothing changed, if any is gone. */
    boolean replace(List<Long> partIds, ReportPart merged);

    /** The same as {@link #replace} for each. A store may make them durable together, which costs far less. */
    default void replaceAll(List<Replacement> replacements) {
        replacements.forEach(one -> replace(one.partIds(), one.merged()));
    }

    /**
     * Durably removes parts of any slices and moves the lease on, all or nothing. False, with nothing changed, if any part is
     * gone. Only the undoing of an import needs it.
     *
     * @param domains each is forgotten, if its newest hour is still this one
     * @throws FencedException as {@link #commit} does
     */
    default boolean remove(Lease next, List<Long> partIds, Map<String, Long> domains) {
        throw new UnsupportedOperationException(getClass().getName() + " cannot remove parts");
    }

    /** Removes the slices that start before this time, and the domains that are left with no hour. */
    void expire(Resolution resolution, long beforeMillis);

    /** When the oldest slice starts. */
    OptionalLong oldest(Resolution resolution);

    /** Every domain that a commit has named, with the start of its newest hour. */
    Map<String, Long> domains();

    void put(String collection, String key, String value);

    void delete(String collection, String key);

    /** Writes or deletes one document, if the same one or another is still as expected. */
    boolean writeIf(Document expected, Document next);

    Map<String, String> list(String collection);

    /** What the store takes of this machine's disk. */
    long diskBytes();

    @Override
    void close();
}
