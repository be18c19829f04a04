package io.catamount.consumer.internal.trace;

import static java.util.Objects.requireNonNull;

import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.trace.SearchPage;
import io.catamount.consumer.trace.SearchPage.Hit;
import io.catamount.consumer.trace.SearchPosition;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The order of a search's hits, which holds across pages and across logs. */
public final class SearchOrder {
    static final Comparator<SearchPosition> NEWEST_FIRST = Comparator.comparingLong(SearchPosition::offset)
            .thenComparingLong(SearchPosition::startMillis)
            .thenComparingLong(SearchPosition::tieBreak)
            .reversed();

    private SearchOrder() {}

    /** Just before all that is older than this offset. */
    static SearchPosition past(long offset) {
        return new SearchPosition(offset - 1, Long.MAX_VALUE, Long.MAX_VALUE);
    }

    /** One page from those of several logs. It ends where the first of them does, as what lies beyond is not known of all. */
    public static SearchPage merge(List<SearchPage> pages, int limit) {
        SearchPage shortest = pages.stream()
                .filter(page -> page.next() != null)
                .min(Comparator.comparing(page -> requireNonNull(page.next()), NEWEST_FIRST))
                .orElse(new SearchPage(List.of(), null, false, List.of()));
        NavigableMap<SearchPosition, Hit> all = new TreeMap<>(NEWEST_FIRST);
        pages.forEach(page -> page.hits().forEach(hit -> all.put(hit.position(), hit)));
        SearchPosition end = shortest.next();
        List<Hit> known = List.copyOf((end == null ? all : all.headMap(end, true)).values());
        boolean tooMany = known.size() > limit;
        return new SearchPage(
                known.stream()
                        .limit(limit)
                        .sorted(Comparator.comparingLong((Hit hit) -> hit.root().startMillis())
                                .reversed())
                        .toList(),
                tooMany ? known.get(limit - 1).position() : end,
                !tooMany && shortest.stoppedEarly(),
                List.copyOf(pages.stream()
                        .flatMap(page -> page.caveats().stream())
                        .collect(Collectors.toMap(
                                Caveat::reason, caveat -> caveat, (first, other) -> first, LinkedHashMap::new))
                        .values()));
    }
}
