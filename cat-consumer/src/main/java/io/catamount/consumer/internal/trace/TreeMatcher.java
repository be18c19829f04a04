package io.catamount.consumer.internal.trace;

import io.catamount.common.block.Block;
import io.catamount.common.block.Calls;
import io.catamount.common.block.Label;
import io.catamount.common.block.Spans;
import io.catamount.common.block.Trees;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.message.MessageId;
import io.catamount.common.message.Origin;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.catamount.consumer.internal.log.RequestFragments;
import io.catamount.consumer.internal.log.TreeKeys;
import io.catamount.consumer.internal.scan.FilterMatcher;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.trace.SearchPage;
import io.catamount.consumer.trace.SearchPosition;
import io.catamount.consumer.trace.TraceQuery;
import java.util.Locale;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Holds the trees of one block against a query. For one thread. */
final class TreeMatcher {
    static final int NO_MATCH = -1;

    private static final long MIX = 0x9E3779B97F4A7C15L;
    private static final byte UNJUDGED = 0;
    private static final byte YES = 1;
    private static final byte NO = 2;

    private final TraceQuery query;
    private final String lowerCaseText;
    private final NameRules rules;
    private final Block block;
    private final IntPredicate attributeHoldsText;
    private final Trees trees;
    private final Spans spans;
    private final Calls calls;
    private final FilterMatcher filters;
    private final boolean asksForAbsence;
    private final ServiceKey service;
    private final byte[] originVerdicts;
    private final byte[] labelVerdicts;

    TreeMatcher(TraceQuery query, NameRules rules, Block block) {
        this.query = query;
        this.rules = rules;
        lowerCaseText = Objects.requireNonNullElse(query.text(), "").toLowerCase(Locale.ROOT);
        trees = block.trees();
        spans = block.spans();
        calls = new Calls(block);
        this.block = block;
        filters = new FilterMatcher(query.filters(), block, rules.labelsOf(block));
        asksForAbsence = query.filters().stream()
                .anyMatch(filter -> filter.negated() != filter.value().isEmpty());
        service = ServiceKey.parse(query.domain());
        attributeHoldsText =
                query.text() == null ? span -> false : spans.anyAttribute((key, value) -> holdsText(key + "=" + value));
        originVerdicts = new byte[trees.originCount()];
        labelVerdicts = new byte[spans.labelCount()];
    }

    /** Whether the query has conditions that different trees of one request may meet. */
    static boolean spansTrees(TraceQuery query) {
        return query.text() != null
                || (!isAboutOneSpan(query) && Boolean.TRUE.equals(query.failed()) && query.minMicros() > 0);
    }

    static boolean isAboutOneSpan(TraceQuery query) {
        return query.type() != null || query.name() != null || !query.filters().isEmpty();
    }

    /** Whether the tree is a hit by itself, or is a fragment that may make its request one. {@link RequestMatcher} decides that. */
    boolean nominates(int tree) {
        long start = trees.startMillis(tree);
        if (start < query.fromMillis() || start >= query.toMillis() || !isOfTheSource(tree) || isNoTrace(tree)) {
            return false;
        }
        return match(tree) != NO_MATCH
                || (spansTrees(query)
                        && RequestFragments.isFragment(block, tree)
                        && (holderOfText(tree) != NO_MATCH || soughtSpan(tree) != NO_MATCH));
    }

    /** A group with no id is a client's totals or its last word, and cannot be opened. Nor can a profile. */
    private boolean isNoTrace(int tree) {
        return spans.isProfile(tree)
                || (spans.is(spans.root(tree), SpanKind.GROUP)
                        && trees.w3cIds(tree) == null
                        && trees.id(tree).toString().isEmpty());
    }

    boolean isOfTheSource(int tree) {
        return originMatches(trees.originNumber(tree));
    }

    /** The span that makes the tree a hit by itself, or {@link #NO_MATCH}. */
    int match(int tree) {
        calls.moveTo(tree);
        int match = isAboutOneSpan(query) ? soughtSpan(tree) : matchWhole(tree);
        if (match == NO_MATCH || query.text() == null) {
            return match;
        }
        int holder = holderOfText(tree);
        return holder != NO_MATCH && isAboutOneSpan(query) ? match : holder;
    }

    /** The first span with the type and name, or with neither the first that failed, if a failure is sought. */
    int soughtSpan(int tree) {
        calls.moveTo(tree);
        return isAboutOneSpan(query)
                ? first(tree, span -> spanMatches(span) && isFilteredBy(tree, span) && filters.matches(tree, span))
                : Boolean.TRUE.equals(query.failed()) ? first(tree, spans::failed) : NO_MATCH;
    }

    /** Nearly every tree has some span without a given value. So with no type or name, that is asked of the request itself. */
    private boolean isFilteredBy(int tree, int span) {
        if (query.type() != null || query.name() != null) {
            return true;
        }
        return asksForAbsence
                ? span == spans.root(tree) && !RequestFragments.isFragment(block, tree)
                : spans.is(span, SpanKind.TRANSACTION);
    }

    int holderOfText(int tree) {
        return query.text() == null ? NO_MATCH : first(tree, this::spanHoldsText);
    }

    private boolean spanHoldsText(int span) {
        // A text with an ampersand may reach over several attributes.
        return holdsText(spans.label(span).name())
                || holdsText(spans.status(span))
                || (lowerCaseText.contains("&")
                        ? holdsText(spans.data(span))
                        : holdsText(spans.text(span)) || attributeHoldsText.test(span));
    }

    private boolean holdsText(String value) {
        return value.toLowerCase(Locale.ROOT).contains(lowerCaseText);
    }

    private int matchWhole(int tree) {
        int root = spans.root(tree);
        Boolean wantFailure = query.failed();
        if (calls.durationMicros(root) < query.minMicros()) {
            return NO_MATCH;
        }
        if (wantFailure == null) {
            return root;
        }
        int failure = first(tree, spans::failed);
        return wantFailure ? failure : failure == NO_MATCH ? root : NO_MATCH;
    }

    /** A batch of calls that a client counted itself is the trace of none of them. */
    private boolean spanMatches(int span) {
        Boolean wantFailure = query.failed();
        return calls.durationMicros(span) >= query.minMicros()
                && (wantFailure == null || wantFailure == spans.failed(span))
                && labelMatches(span)
                && calls.aggregate(span) == null;
    }

    private int first(int tree, IntPredicate condition) {
        for (int span = spans.root(tree); span < spans.endOfTree(tree) && !spans.isProfile(tree); span++) {
            if (condition.test(span)) {
                return span;
            }
        }
        return NO_MATCH;
    }

    private boolean originMatches(int number) {
        if (originVerdicts[number] == UNJUDGED) {
            Origin origin = trees.originByNumber(number);
            boolean isWanted = service.isAll()
                    ? ServiceKey.parse(origin.domain()).environment().equals(service.environment())
                    : is(query.domain(), origin.domain());
            originVerdicts[number] = isWanted && is(query.host(), origin.host()) ? YES : NO;
        }
        return originVerdicts[number] == YES;
    }

    private boolean labelMatches(int span) {
        int number = spans.labelNumber(span);
        if (labelVerdicts[number] == UNJUDGED) {
            Label label = spans.label(span);
            boolean matches = is(query.type(), label.type())
                    && (is(query.name(), label.name()) || is(query.name(), rules.fold(label.type(), label.name())));
            labelVerdicts[number] = matches ? YES : NO;
        }
        return labelVerdicts[number] == YES;
    }

    private static boolean is(@Nullable String wanted, String value) {
        return wanted == null || wanted.equals(value) || wanted.equals(KeyLength.shorten(value));
    }

    private String idOf(int tree) {
        String id = trees.id(tree).toString();
        return id.isEmpty() ? TreeKeys.traceId(trees.w3cIds(tree)) : id;
    }

    /** Orders the trees of a block that began in the same millisecond: a client's by their numbers. */
    long tieBreak(int tree) {
        W3cIds ids = trees.w3cIds(tree);
        long hash = trees.originByNumber(trees.originNumber(tree)).host().hashCode();
        hash = hash * MIX + trees.idPrefixByNumber(trees.idPrefixNumber(tree)).hashCode();
        if (ids != null && trees.idNumber(tree) == MessageId.NO_NUMBER) {
            hash = (hash * MIX + ids.traceIdLow()) * MIX + ids.spanId();
            // A log line has no id of its own.
            hash += ids.spanId() == 0 ? spans.text(spans.root(tree)).hashCode() : 0;
        }
        // Never the highest value, which marks the place before a block.
        return ((hash * MIX) >> 2) + trees.idNumber(tree);
    }

    SearchPage.Hit describe(int tree, SearchPosition position) {
        int match = IntStream.of(match(tree), soughtSpan(tree), holderOfText(tree), spans.root(tree))
                .filter(span -> span != NO_MATCH)
                .findFirst()
                .orElseThrow();
        return new SearchPage.Hit(
                position,
                idOf(tree),
                trees.originByNumber(trees.originNumber(tree)),
                first(tree, spans::failed) != NO_MATCH,
                glimpse(tree, spans.root(tree)),
                glimpse(tree, match));
    }

    private SearchPage.Glimpse glimpse(int tree, int span) {
        Label label = spans.label(span);
        return new SearchPage.Glimpse(
                span - spans.root(tree),
                KeyLength.shorten(label.type()),
                KeyLength.shorten(label.name()),
                spans.startMillis(span),
                calls.durationMicros(span),
                KeyLength.shorten(spans.status(span)),
                spans.failed(span));
    }
}
