package io.catamount.common.internal.limits;

/** A rule of flow control makes no sense. */
public final class BadLimitException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    public final String field;
    public final String complaint;

    BadLimitException(String field, String complaint) {
        super(field + ": " + complaint);
        this.field = field;
        this.complaint = complaint;
    }
}
