package io.catamount.common.internal.limits;

/** A rule of flow control is invalid. */
public final class BadLimitException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    public final String field;
    public final String complaint;

    /** The range that a number must be in. Both are 0 if the error is not about a range. */
    public final int least;

    public final int most;

    BadLimitException(String field, String complaint, int least, int most) {
        super(field + ": " + complaint);
        this.field = field;
        this.complaint = complaint;
        this.least = least;
        this.most = most;
    }
}
