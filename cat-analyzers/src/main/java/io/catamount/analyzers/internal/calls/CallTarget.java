package io.catamount.analyzers.internal.calls;

/**
 * A span's {@link SpanRole} and what it calls, packed in a long so that a block's targets fit in one array. Each field is the
 * index of a text in the {@link CallMap}, or zero if it is not known.
 */
@SuppressWarnings("EnumOrdinal") // A target lives only as long as its block, and is never stored.
public final class CallTarget {
    private static final int FIELD_BITS = 19;
    private static final long FIELD_MASK = (1L << FIELD_BITS) - 1;
    private static final SpanRole[] ROLES = SpanRole.values();

    static final int MAX_TEXTS = (int) FIELD_MASK;
    static final long ROLE = 0xF;
    static final long REQUEST = 1 << 4;

    /** Set in every target, so that zero can mean "not yet worked out". */
    static final long KNOWN = 1 << 5;

    static final long DEFERRED = 1L << 63;

    /** The fields of a target. */
    public enum Field {
        /** The service, database, cache or queue at the other end. */
        PEER,
        /** That end's host. */
        ADDRESS,
        /** The remote method, or what is asked of a database or cache. */
        OPERATION;

        private int shift() {
            return 6 + FIELD_BITS * ordinal();
        }

        long mask() {
            return FIELD_MASK << shift();
        }

        long holding(int text) {
            return (long) text << shift();
        }

        int in(long target) {
            return (int) ((target >>> shift()) & FIELD_MASK);
        }
    }

    private CallTarget() {}

    static long of(SpanRole role) {
        return KNOWN | role.ordinal();
    }

    public static SpanRole role(long target) {
        return ROLES[(int) (target & ROLE)];
    }

    /** Whether the span is the outermost transaction of a request, or stands for many such. */
    public static boolean isRequest(long target) {
        return (target & REQUEST) != 0;
    }

    /** Whether it is a remote call that a block of joins will repeat, with the name of its other end. */
    public static boolean isDeferred(long target) {
        return (target & DEFERRED) != 0;
    }

    public static boolean has(long target, Field field) {
        return field.in(target) != 0;
    }

    /** Clears the field, so that targets that differ only in it share a row. */
    public static long without(long target, Field field) {
        return target & ~field.mask();
    }

    /** Overwrites the fields of the target with those that are set in the hint. */
    static long withHint(long target, long hint) {
        return take(take(take(target, hint, Field.PEER), hint, Field.ADDRESS), hint, Field.OPERATION);
    }

    private static long take(long target, long hint, Field field) {
        return has(hint, field) ? without(target, field) | (hint & field.mask()) : target;
    }
}
