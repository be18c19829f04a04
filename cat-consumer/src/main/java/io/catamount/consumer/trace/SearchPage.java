package io.catamount.consumer.trace;

import static java.util.Objects.requireNonNull;

import io.catamount.common.message.Origin;
import io.catamount.consumer.report.Caveat;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Some of a search's hits, newest first.
 *
 * @param next where to go on; null when there are no more
 * @param stoppedEarly whether it has done all the work that one page may, and so may be short or empty
 */
public record SearchPage(List<Hit> hits, @Nullable SearchPosition next, boolean stoppedEarly, List<Caveat> caveats) {
    /** One page from those of several logs. It ends where the first of them does, as what lies beyond is not known of all. */
    public static SearchPage merge(List<SearchPage> pages, int limit) {
        SearchPage shortest = pages.stream()
                .filter(page -> page.next != null)
                .min(Comparator.comparing(page -> requireNonNull(page.next), SearchPosition.NEWEST_FIRST))
                .orElse(new SearchPage(List.of(), null, false, List.of()));
        NavigableMap<SearchPosition, Hit> all = new TreeMap<>(SearchPosition.NEWEST_FIRST);
        pages.forEach(page -> page.hits.forEach(hit -> all.put(hit.position, hit)));
        List<Hit> known = List.copyOf((shortest.next == null ? all : all.headMap(shortest.next, true)).values());
        boolean tooMany = known.size() > limit;
        return new SearchPage(
                known.stream()
                        .limit(limit)
                        .sorted(Comparator.comparingLong((Hit hit) -> hit.root.startMillis)
                                .reversed())
                        .toList(),
                tooMany ? known.get(limit - 1).position : shortest.next,
                !tooMany && shortest.stoppedEarly,
                List.copyOf(pages.stream()
                        .flatMap(page -> page.caveats.stream())
                        .collect(Collectors.toMap(
                                Caveat::reason, caveat -> caveat, (first, other) -> first, LinkedHashMap::new))
                        .values()));
    }

    /**
     * A tree that matched.
     *
     * @param id its message id, or its W3C trace id if it has only that
     * @param failed whether any of its spans failed
     */
    public record Hit(SearchPosition position, String id, Origin origin, boolean failed, Glimpse root, Glimpse match) {}

    /** A span, with its number in its tree. Long texts are shortened. */
    public record Glimpse(
            int number,
            String type,
            String name,
            long startMillis,
            long durationMicros,
            String status,
            boolean failed) {}
}
