package io.catamount.analyzers.internal;

/** Tells a reader of reports, who has no tree at hand, what a type of transaction is. */
public final class TypeRoles {
    private TypeRoles() {}

    public static SpanRole of(String type) {
        return SpanRole.ofTransaction(type);
    }
}
