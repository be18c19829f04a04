package io.catamount.consumer.internal.trace;

import io.catamount.common.message.MessageId;
import io.catamount.common.message.MessageTree;
import io.catamount.consumer.internal.access.Visibility;
import io.catamount.consumer.internal.log.TreeKeys;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.trace.SearchPage;
import io.catamount.consumer.trace.Trace;
import io.catamount.consumer.trace.TraceQuery;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongFunction;

/** Finds, stitches and searches the traces in a log. Safe for any thread. */
public final class TraceReader {
    /** A page that has had so many rounds of nominations ends early. */
    private static final int MAX_ROUNDS = 10;

    private final TraceSource source;
    private final LongFunction<NameRules> rules;
    /** The largest trace takes tens of megabytes, so large ones take turns. */
    private final Semaphore largeLookups = new Semaphore(1, true);

    /** The rules are those for trees received at a given time. */
    public TraceReader(TraceSource source, LongFunction<NameRules> rules) {
        this.source = source;
        this.rules = rules;
    }

    /**
     * Stitches the trace that has a tree with this message id, or else this W3C trace id, and returns what the reader
     * makes of it. Other large traces wait until the reader returns, so it should not keep the trace.
     *
     * @return empty if no such tree is stored
     * @throws IOException if it may be stored, and cannot be read
     */
    public <T> Optional<T> read(String id, Function<Trace, T> reader) throws IOException {
        return readWithProfiles(id, (trace, profiles) -> reader.apply(trace));
    }

    /** The reader also gets the trees of the trace's stack samples. */
    public <T> Optional<T> readWithProfiles(String id, BiFunction<Trace, List<MessageTree>, T> reader)
            throws IOException {
        try (TraceCollector collector = new TraceCollector(source, largeLookups)) {
            List<TraceMember> members = collector.gather(id);
            if (members.isEmpty()) {
                return Optional.empty();
            }
            long expiredBefore = source.expiredBeforeMillis().orElse(Long.MIN_VALUE);
            Visibility visibility = Visibility.current();
            return HiddenTree.hideIn(new TraceStitcher(id, members).stitch(expiredBefore, collector.cut()), visibility)
                    .map(trace -> reader.apply(
                            trace,
                            collector.profiles.stream()
                                    .filter(profile ->
                                            visibility.allows(profile.origin().domain()))
                                    .toList()));
        }
    }

    /** If a tree with this id may have expired, the time from which traces are kept in full. */
    public OptionalLong expiredBeforeMillis(String id) {
        OptionalLong expiredBefore = source.expiredBeforeMillis();
        long minted = MessageId.parse(id).hourMillis().orElse(Long.MAX_VALUE);
        return minted < expiredBefore.orElse(Long.MIN_VALUE) ? expiredBefore : OptionalLong.empty();
    }

    public SearchPage search(TraceQuery query) throws IOException {
        List<SearchPage.Hit> hits = new ArrayList<>();
        Set<Caveat> caveats = new LinkedHashSet<>();
        TraceQuery asked = query;
        for (int round = 1; ; round++) {
            SearchPage nominated = source.search(asked);
            hits.addAll(RequestMatcher.match(
                    nominated.hits().stream()
                            .filter(hit ->
                                    Visibility.current().allows(hit.origin().domain()))
                            .toList(),
                    query,
                    source,
                    rules));
            caveats.addAll(nominated.caveats());
            boolean isShort = hits.size() < query.limit() && nominated.next() != null;
            // A source may also end a page for the size of its hits.
            if (!isShort
                    || nominated.stoppedEarly()
                    || nominated.hits().size() < asked.limit()
                    || round == MAX_ROUNDS) {
                boolean stoppedEarly = nominated.stoppedEarly() || (isShort && round == MAX_ROUNDS);
                return SearchOrder.merge(
                        List.of(new SearchPage(hits, nominated.next(), stoppedEarly, List.copyOf(caveats))),
                        query.limit());
            }
            asked = query.page(Math.min(TraceQuery.MAX_LIMIT, query.limit() << (round - 1)), nominated.next());
        }
    }

    /** One page from several searches with the same limit and position. */
    public SearchPage searchAll(List<TraceQuery> queries) throws IOException {
        List<SearchPage> pages = new ArrayList<>();
        for (TraceQuery query : queries) {
            pages.add(search(query));
        }
        return SearchOrder.merge(pages, queries.get(0).limit());
    }

    /** The spans of other traces that link to spans of these. */
    public List<IncomingLinks.Link> linksTo(Set<String> w3cTraceIds) throws IOException {
        IncomingLinks links = new IncomingLinks(TreeKeys.linkingTo(w3cTraceIds));
        if (!links.keys.linkedTraceIds().isEmpty()) {
            source.locate(links.keys, links);
        }
        return links.found.stream()
                .filter(link -> Visibility.current().allows(link.domain()))
                .toList();
    }
}
