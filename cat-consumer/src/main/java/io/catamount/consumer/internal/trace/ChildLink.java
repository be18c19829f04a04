package io.catamount.consumer.internal.trace;

import io.catamount.common.internal.KeyLength;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.consumer.trace.Trace;
import org.jspecify.annotations.Nullable;

/**
 * A span that names the tree below it.
 *
 * @param continues whether that tree repeats this one's root, as the next part of a CAT client's cut tree does
 */
record ChildLink(int span, String childId, Trace.Relation relation, boolean continues) {
    static @Nullable ChildLink of(Span span, int number) {
        String data = span.data();
        if (span.kind() == SpanKind.TRANSACTION && span.type().equals("Detached") && data.startsWith("#=")) {
            return to(before('&', data.substring(2)), number, Trace.Relation.FORK);
        }
        // With an at sign, it is a sampling client's count of such events.
        if (span.kind() != SpanKind.EVENT || !span.type().equals("RemoteCall") || data.startsWith("@")) {
            return null;
        }
        return switch (span.name()) {
            case "RunAway", "Tagged" -> to(before('=', data), number, Trace.Relation.FORK);
            case "Next" -> to(data, number, Trace.Relation.PART);
            default -> to(data, number, Trace.Relation.CALL);
        };
    }

    private static @Nullable ChildLink to(String id, int span, Trace.Relation relation) {
        return id.isEmpty() || id.equals("null") || id.length() > KeyLength.MAX_CHARS
                ? null
                : new ChildLink(span, id, relation, relation == Trace.Relation.PART);
    }

    private static String before(char separator, String text) {
        int at = text.indexOf(separator);
        return at < 0 ? text : text.substring(0, at);
    }
}
