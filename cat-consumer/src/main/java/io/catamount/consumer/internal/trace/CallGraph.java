package io.catamount.consumer.internal.trace;

import static java.util.Objects.requireNonNull;

import io.catamount.common.message.SpanKind;
import io.catamount.consumer.trace.Trace;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The transactions of a whole trace, each under the one that it ran for. Spans are numbered through all of its trees;
 * those that take no time, and groups, are left unattached.
 *
 * <p>The parts of a CAT client's cut tree each repeat the root. Here the last part's root stands for them all.
 */
final class CallGraph {
    static final int NONE = -1;
    /** Far beyond any true duration, and small enough that sums cannot overflow. */
    private static final long MAX_MICROS = 1L << 50;

    final long[] startMillis;
    final long[] micros;
    final int[] parents;
    /** The transactions that head another process's share, or another thread's. */
    final BitSet called = new BitSet();

    final BitSet forked = new BitSet();
    /** Those whose start was read from another machine's clock than their parent's. */
    final BitSet otherClock = new BitSet();

    private final Map<TraceMember, Integer> firstNumbers = new HashMap<>();
    /** For each span, the transaction under which whatever hangs from it runs. */
    private final int[] holders;

    CallGraph(TreeHierarchy hierarchy, List<TraceMember> topDown) {
        int count = 0;
        for (TraceMember member : topDown) {
            firstNumbers.put(member, count);
            count += member.spans.length;
        }
        startMillis = new long[count];
        micros = new long[count];
        parents = new int[count];
        holders = new int[count];
        Arrays.fill(parents, NONE);
        Map<TraceMember, TraceMember> nextParts = new HashMap<>();
        for (TraceMember member : topDown) {
            TreeHierarchy.Anchor hook = hierarchy.anchorOf(member);
            ChildLink link = hook == null ? null : hook.link();
            if (hook != null && link != null && link.continues() && isTimed(member) && isTimed(hook.member())) {
                nextParts.putIfAbsent(hook.member(), member);
            }
        }
        for (TraceMember member : topDown) {
            add(member, hierarchy.anchorOf(member), nextParts);
        }
    }

    int numberOf(TraceMember member, int span) {
        return requireNonNull(firstNumbers.get(member)) + span;
    }

    private void add(TraceMember member, TreeHierarchy.@Nullable Anchor hook, Map<TraceMember, TraceMember> nextParts) {
        int first = numberOf(member, 0);
        int above = hook == null ? NONE : holders[numberOf(hook.member(), hook.span())];
        int[] open = new int[Arrays.stream(member.depths).max().orElseThrow() + 1];
        for (int span = 0; span < member.spans.length; span++) {
            int depth = member.depths[span];
            int holder = depth == 0 ? above : open[depth - 1];
            if (span == 0 && hook != null && nextParts.get(hook.member()) == member) {
                holder = holders[numberOf(hook.member(), 0)];
            } else if (member.spans[span].kind() == SpanKind.TRANSACTION) {
                TraceMember timed = span == 0 ? lastPartOf(member, nextParts) : member;
                int number = numberOf(timed, span);
                startMillis[number] = member.spans[span].startMillis();
                micros[number] = Math.min(MAX_MICROS, timed.durationMicros(span));
                parents[number] = holder;
                if (hook != null && holder == above) {
                    mark(number, member, hook);
                }
                holder = number;
            }
            open[depth] = holder;
            holders[first + span] = holder;
        }
    }

    private void mark(int number, TraceMember member, TreeHierarchy.Anchor hook) {
        Trace.Relation relation = TreeHierarchy.relation(member, hook);
        called.set(number, relation == Trace.Relation.CALL);
        forked.set(number, relation == Trace.Relation.FORK);
        otherClock.set(
                number,
                !member.tree.origin().host().equals(hook.member().tree.origin().host()));
    }

    private static TraceMember lastPartOf(TraceMember member, Map<TraceMember, TraceMember> nextParts) {
        TraceMember last = member;
        for (TraceMember next; (next = nextParts.get(last)) != null; ) {
            last = next;
        }
        return last;
    }

    private static boolean isTimed(TraceMember member) {
        return member.tree.root().kind() == SpanKind.TRANSACTION;
    }
}
