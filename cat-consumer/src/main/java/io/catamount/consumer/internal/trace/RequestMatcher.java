package io.catamount.consumer.internal.trace;

import static java.util.Objects.requireNonNull;

import io.catamount.common.block.Block;
import io.catamount.common.block.Spans;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.message.W3cIds;
import io.catamount.consumer.internal.log.BlockVisitor;
import io.catamount.consumer.internal.log.LogEntry;
import io.catamount.consumer.internal.log.RequestFragments;
import io.catamount.consumer.internal.log.StoredBlock;
import io.catamount.consumer.internal.log.TreeKeys;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.trace.SearchPage.Glimpse;
import io.catamount.consumer.trace.SearchPage.Hit;
import io.catamount.consumer.trace.SearchPosition;
import io.catamount.consumer.trace.TraceQuery;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Judges a page's OTLP hits by their whole requests. Any tree of a request may nominate it, on any page, so only one of them
 * is kept: the root if that is among them, and otherwise the earliest. For one use.
 */
final class RequestMatcher implements BlockVisitor {
    /** Past either of these, a trace's hits are judged by what has been read of it. */
    private static final int MAX_TREES = 100_000;

    private static final long MAX_READ_BYTES = 256 << 20;

    private final TraceQuery query;
    private final LongFunction<NameRules> rules;
    private final TreeKeys keys;
    private final Map<List<String>, List<Candidate>> byTrace = new HashMap<>();
    private int trees;
    private long readBytes;

    /** One tree, and which of the query's conditions it meets. The hit's position has no offset. */
    @SuppressWarnings("ArrayRecordComponent") // Candidates are told apart by identity.
    private record Candidate(
            Hit hit,
            long[] spanIds,
            long parentSpanId,
            boolean fragment,
            boolean nominates,
            boolean hasSought,
            boolean hasText) {}

    private RequestMatcher(TraceQuery query, LongFunction<NameRules> rules, Set<String> traceIds) {
        this.query = query;
        this.rules = rules;
        keys = TreeKeys.ofTraces(traceIds);
    }

    /** The hits that stand, each as its request. */
    static List<Hit> match(List<Hit> hits, TraceQuery query, TraceSource source, LongFunction<NameRules> rules)
            throws IOException {
        Set<String> traceIds = hits.stream()
                .map(Hit::id)
                .filter(id -> id.matches("[0-9a-f]{32}"))
                .collect(Collectors.toSet());
        if (traceIds.isEmpty()) {
            return hits;
        }
        RequestMatcher matcher = new RequestMatcher(query, rules, traceIds);
        source.locate(matcher.keys, matcher);
        Map<List<Object>, Optional<Hit>> verdicts = new HashMap<>();
        matcher.byTrace
                .values()
                .forEach(candidates -> requestsOf(candidates).forEach(request -> matcher.decide(request, verdicts)));
        return hits.stream()
                .flatMap(hit -> verdicts.getOrDefault(identityOf(hit), Optional.of(hit)).stream()
                        .map(whole -> new Hit(
                                hit.position(),
                                whole.id(),
                                whole.origin(),
                                whole.failed(),
                                whole.root(),
                                whole.match())))
                .toList();
    }

    private static List<Object> identityOf(Hit hit) {
        return List.of(hit.id(), hit.position().startMillis(), hit.position().tieBreak());
    }

    @Override
    public boolean visit(StoredBlock stored) {
        try {
            LogEntry entry = stored.read();
            Block block = entry.block();
            readBytes += block.bytes().length;
            TreeMatcher matcher = new TreeMatcher(query, rules.apply(entry.receivedMillis()), block);
            keys.select(block).stream()
                    .filter(tree -> matcher.isOfTheSource(tree) && RequestFragments.isOfOtlp(block.trees(), tree))
                    .forEach(tree -> add(block, tree, matcher));
        } catch (IOException | MalformedException e) {
            // The request is judged without that block. A search that meets it says so.
        }
        return trees < MAX_TREES && readBytes < MAX_READ_BYTES;
    }

    private void add(Block block, int tree, TreeMatcher matcher) {
        Spans spans = block.spans();
        W3cIds ids = requireNonNull(block.trees().w3cIds(tree));
        int root = spans.root(tree);
        Hit hit =
                matcher.describe(tree, new SearchPosition(0, block.trees().startMillis(tree), matcher.tieBreak(tree)));
        long[] spanIds = IntStream.range(root, spans.endOfTree(tree))
                .mapToLong(span -> span == root ? ids.spanId() : spans.w3cId(span))
                .filter(id -> id != 0)
                .toArray();
        // A request is of one service, though a search may be of many.
        byTrace.computeIfAbsent(List.of(hit.id(), hit.origin().domain()), id -> new ArrayList<>())
                .add(new Candidate(
                        hit,
                        spanIds,
                        ids.parentSpanId(),
                        RequestFragments.isFragment(block, tree),
                        matcher.nominates(tree),
                        matcher.soughtSpan(tree) != TreeMatcher.NO_MATCH,
                        matcher.holderOfText(tree) != TreeMatcher.NO_MATCH));
        trees++;
    }

    /** A fragment goes with the tree that has its parent. Those of one absent parent go together. */
    private static Collection<List<Candidate>> requestsOf(List<Candidate> candidates) {
        int[] group = IntStream.range(0, candidates.size()).toArray();
        Map<Long, Integer> holders = new HashMap<>();
        for (int candidate = 0; candidate < group.length; candidate++) {
            for (long id : candidates.get(candidate).spanIds) {
                holders.put(id, candidate);
            }
        }
        for (int candidate = 0; candidate < group.length; candidate++) {
            Integer holder = candidates.get(candidate).fragment
                    ? holders.putIfAbsent(candidates.get(candidate).parentSpanId, candidate)
                    : null;
            if (holder != null) {
                int top = topOf(group, holder);
                group[topOf(group, candidate)] = top;
            }
        }
        return IntStream.range(0, group.length)
                .boxed()
                .collect(Collectors.groupingBy(
                        candidate -> topOf(group, candidate), Collectors.mapping(candidates::get, Collectors.toList())))
                .values();
    }

    private static int topOf(int[] group, int candidate) {
        int top = candidate;
        while (group[top] != top) {
            group[top] = group[group[top]];
            top = group[top];
        }
        return top;
    }

    private void decide(List<Candidate> request, Map<List<Object>, Optional<Hit>> verdicts) {
        List<Candidate> inOrder = request.stream()
                .sorted(Comparator.comparing(Candidate::fragment)
                        .thenComparing(candidate -> candidate.hit.position(), SearchOrder.NEWEST_FIRST.reversed()))
                .toList();
        inOrder.forEach(candidate -> verdicts.put(identityOf(candidate.hit), Optional.empty()));
        Hit root = inOrder.get(0).hit;
        boolean failed = request.stream().anyMatch(candidate -> candidate.hit.failed());
        boolean meetsTheRest = TreeMatcher.isAboutOneSpan(query)
                ? request.stream().anyMatch(Candidate::hasSought)
                : root.root().durationMicros() >= query.minMicros()
                        && (query.failed() == null || query.failed() == failed);
        if (meetsTheRest && (query.text() == null || request.stream().anyMatch(Candidate::hasText))) {
            inOrder.stream()
                    .filter(Candidate::nominates)
                    .findFirst()
                    .ifPresent(first -> verdicts.put(
                            identityOf(first.hit),
                            Optional.of(new Hit(
                                    root.position(),
                                    root.id(),
                                    root.origin(),
                                    failed,
                                    root.root(),
                                    first.equals(inOrder.get(0)) ? root.match() : atTheRoot(first.hit.match())))));
        }
    }

    /** A span's number means nothing outside its own tree. */
    private static Glimpse atTheRoot(Glimpse span) {
        return new Glimpse(
                0, span.type(), span.name(), span.startMillis(), span.durationMicros(), span.status(), span.failed());
    }
}
