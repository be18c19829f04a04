package io.catamount.consumer.trace;

import io.catamount.common.internal.input.Doc;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that is stored of one request. A tree is referred to by its place in {@code trees}, and a span by its place in
 * the order of {@link MessageTree#walk}.
 *
 * @param trees those that were asked for, and then the others, each before those that hang from it
 * @param criticalPath the spans whose own time the request waited for, in the order in which it reached them
 * @param cut why the trace may have more trees than these, or null
 */
public record Trace(
        List<Tree> trees,
        List<Missing> missing,
        List<Step> criticalPath,
        @Nullable String cut) {
    /** How a tree comes from the one above it. */
    @Doc(name = "TreeRelation")
    public enum Relation {
        CALL,
        /** Another thread's work, which the parent need not wait for. */
        FORK,
        /** More of the same work, sent separately because it was large or long. */
        PART
    }

    /** Why a tree is not there. */
    @Doc(name = "TreeAbsence")
    public enum Absence {
        UNKNOWN,
        EXPIRED,
        /** The trace was cut, so it may be stored. */
        UNREAD
    }

    /** What a missing tree is to the one that names it. */
    @Doc(name = "MissingTreeRole")
    public enum Role {
        CHILD,
        PARENT,
        ROOT
    }

    /** Where a tree hangs. */
    @Doc(name = "TreeParent")
    public record Parent(int tree, int span, Relation relation) {}

    /**
     * A tree that a span names and that is not there.
     *
     * @param id a message id, or a W3C span id
     */
    @Doc(name = "MissingTree")
    public record Missing(String id, Role role, Absence reason, int tree, int span) {}

    /** One span's own share of the critical path. */
    public record Step(int tree, int span, long micros) {}

    /** One tree in its place, with its spans by number. */
    public interface Tree {
        MessageTree message();

        /** Null at the top, and where the parent is missing. */
        @Nullable
        Parent parent();

        int spanCount();

        Span span(int span);

        int depth(int span);

        /** As reports count it, which for the root of a cut tree's last part is the whole duration. */
        long durationMicros(int span);

        /** The time in which none of its children ran, in this tree or another. */
        long selfMicros(int span);
    }
}
