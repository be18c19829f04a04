package io.catamount.server.internal.lifecycle;

/** The order of a shutdown. */
public final class ShutdownOrder {
    public static final int DRAIN = 0;
    public static final int ACKNOWLEDGE = 1;
    public static final int INTAKE = 2;
    public static final int PERIODIC_TASKS = 3;
    public static final int LOG = 4;
    public static final int CHECKPOINT = 5;
    public static final int THREADS = 6;
    public static final int STORE = 7;
    public static final int UNLOCK = 8;

    private ShutdownOrder() {}
}
