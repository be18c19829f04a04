package io.catamount.analyzers.internal;

/** Tells a reader of reports, who has no tree at hand, what a type of transaction is. */
public final class Roles {
    private Roles() {}

    public static Role of(String type) {
        return Role.ofTransaction(type);
    }
}
