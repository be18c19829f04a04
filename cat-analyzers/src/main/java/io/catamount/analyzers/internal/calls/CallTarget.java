package io.catamount.analyzers.internal.calls;

/**
 * A span's {@link SpanRole} and where it leads, packed in a long so that a whole block's fit in one array. Each field is the
 * number of a text in the {@link CallMap}, or zero if it is not known.
 */
@SuppressWarnings("EnumOrdinal") // A route lives only as long as its block, and is never stored.
public final class CallTarget {
    private static final int FIELD_BITS = 19;
    private static final long FIELD_MASK = (1L << FIELD_BITS) - 1;
    private static final SpanRole[] ROLES = SpanRole.values();

    static final int MAX_TEXTS = (int) FIELD_MASK;
    static final long ROLE = 0xF;
    static final long REQUEST = 1 << 4;

    /** Makes any route differ from one not yet worked out. */
    static final long KNOWN = 1 << 5;

    static final long DEFERRED = 1L << 63;

    /** What a route can say. */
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

        int in(long route) {
            return (int) ((route >>> shift()) & FIELD_MASK);
        }
    }

    private CallTarget() {}

    static long of(SpanRole role) {
        return KNOWN | role.ordinal();
    }

    public static SpanRole role(long route) {
        return ROLES[(int) (route & ROLE)];
    }

    /** Whether the span is the outermost transaction of a request, or stands for many such. */
    public static boolean isRequest(long route) {
        return (route & REQUEST) != 0;
    }

    /** Whether it is a remote call that will come again, with the name of its other end. */
    public static boolean isDeferred(long route) {
        return (route & DEFERRED) != 0;
    }

    public static boolean has(long route, Field field) {
        return field.in(route) != 0;
    }

    /** For a reader to whom the field makes no difference. */
    public static long without(long route, Field field) {
        return route & ~field.mask();
    }

    /** The route with those of its fields replaced that the hint has. */
    static long withHint(long route, long hint) {
        return take(take(take(route, hint, Field.PEER), hint, Field.ADDRESS), hint, Field.OPERATION);
    }

    private static long take(long route, long hint, Field field) {
        return has(hint, field) ? without(route, field) | (hint & field.mask()) : route;
    }
}
