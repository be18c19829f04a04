package io.catamount.consumer.internal.trace;

import io.catamount.common.message.MessageId;
import io.catamount.common.message.Span;
import io.catamount.common.message.W3cIds;
import io.catamount.consumer.trace.Trace;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Lists the trees that a trace names and lacks, each once. */
final class MissingTrees {
    private static final long HOUR_MILLIS = TimeUnit.HOURS.toMillis(1);

    private final TreeHierarchy hierarchy;
    private final long expiredBeforeMillis;
    private final boolean cut;
    private final Map<String, Trace.Missing> byId = new LinkedHashMap<>();

    MissingTrees(TreeHierarchy hierarchy, long expiredBeforeMillis, boolean cut) {
        this.hierarchy = hierarchy;
        this.expiredBeforeMillis = expiredBeforeMillis;
        this.cut = cut;
    }

    List<Trace.Missing> among(List<TraceMember> members) {
        // A callee that speaks only W3C hangs from its link without taking the id that the link gives it.
        Set<TreeHierarchy.Anchor> used = new HashSet<>();
        for (TraceMember member : members) {
            TreeHierarchy.Anchor hook = hierarchy.anchorOf(member);
            if (hook != null) {
                used.add(new TreeHierarchy.Anchor(hook.member(), hook.span(), null));
            }
        }
        for (int tree = 0; tree < members.size(); tree++) {
            TraceMember member = members.get(tree);
            for (ChildLink link : member.links) {
                if (!used.contains(new TreeHierarchy.Anchor(member, link.span(), null))) {
                    need(link.childId(), Trace.Role.CHILD, member, tree, link.span());
                }
            }
        }
        for (int tree = 0; tree < members.size(); tree++) {
            needParent(members.get(tree), tree);
        }
        for (int tree = 0; tree < members.size(); tree++) {
            need(members.get(tree).tree.rootId(), Trace.Role.ROOT, members.get(tree), tree, 0);
        }
        return List.copyOf(byId.values());
    }

    private void needParent(TraceMember member, int tree) {
        String parentId = member.tree.parentId();
        TreeHierarchy.Anchor hook = hierarchy.anchorOf(member);
        W3cIds ids = member.tree.w3cIds();
        need(parentId, Trace.Role.PARENT, member, tree, 0);
        boolean parentLacking = !parentId.isEmpty() && !hierarchy.has(parentId);
        if (member.isPiece()
                && !parentLacking
                && (hook == null || TreeHierarchy.relation(member, hook) != Trace.Relation.PART)) {
            // Its root, which will have the same id, is still open or was lost.
            note(member.tree.id(), Trace.Role.PARENT, member, tree, 0);
        }
        if (hook == null
                && parentId.isEmpty()
                && ids != null
                && ids.parentSpanId() != 0
                && !hierarchy.hasW3cSpan(member.w3cTraceId, ids.parentSpanId())) {
            note(HexFormat.of().toHexDigits(ids.parentSpanId()), Trace.Role.PARENT, member, tree, 0);
        }
    }

    private void need(String id, Trace.Role role, TraceMember by, int tree, int span) {
        if (!id.isEmpty() && !hierarchy.has(id)) {
            note(id, role, by, tree, span);
        }
    }

    private void note(String id, Trace.Role role, TraceMember by, int tree, int span) {
        byId.computeIfAbsent(id, absent -> new Trace.Missing(id, role, absence(id, by.spans[span]), tree, span));
    }

    private Trace.Absence absence(String id, Span namedBy) {
        if (cut) {
            return Trace.Absence.UNREAD;
        }
        OptionalLong minted = MessageId.parse(id).hourMillis();
        boolean old = namedBy.startMillis() < expiredBeforeMillis
                || (minted.isPresent() && minted.getAsLong() + HOUR_MILLIS <= expiredBeforeMillis);
        return old ? Trace.Absence.EXPIRED : Trace.Absence.UNKNOWN;
    }
}
