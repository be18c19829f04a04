package io.catamount.server;

/** The order of a shutdown. */
final class Stop {
    static final int DRAIN = 0;
    static final int ACKNOWLEDGE = 1;
    static final int INTAKE = 2;
    static final int CHORES = 3;
    static final int LOG = 4;
    static final int CHECKPOINT = 5;
    static final int THREADS = 6;
    static final int STORE = 7;
    static final int UNLOCK = 8;

    private Stop() {}
}
