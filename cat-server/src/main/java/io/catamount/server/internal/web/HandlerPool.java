package io.catamount.server.internal.web;

/** The threads that a route's handler runs on. Each pool is a {@link Bulkhead}. */
public enum HandlerPool {
    /** No pool: for a handler that never blocks. It answers even while every worker is busy. */
    EVENT_LOOP("", 0, 0),
    /** The default for GET. Large answers are compressed. */
    QUERIES("queries", 3, 256),
    /** For a question that reads the traces of a whole range, and may take minutes. */
    SCANS("scans", 3, 64),
    /** Apart from the scans, so that none keeps the overview waiting. Diagnoses take turns anyway. */
    DIAGNOSES("diagnoses", 1, 32),
    /** For a handler that makes {@link InnerCalls inner calls}, and so only waits for the other pools. */
    TOOL_CALLS("tool-calls", 8, 64),
    /** For Prometheus's remote reads, of which one dashboard sends dozens at once, and each may hold much heap. */
    REMOTE_READS("remote-reads", 2, 256),
    /** For the server's state, which must answer while every query thread is busy. */
    STATES("states", 2, 256),
    /** The default for changes. With one thread, each sees all of the one before, and password hashes take one core. */
    CHANGES("changes", 1, 32),
    /** The default for changes that are open to anyone, whose flood must not keep an administrator from acting. */
    SIGN_INS("sign-ins", 1, 64),
    /** For sign-ins that wait for an OpenID provider, which must not hold up those of local users. */
    PROVIDERS("providers", 4, 64),
    /** For a handler that waits for another server. */
    OUTWARD("outward-calls", 4, 8),
    /** For a long answer, which the handler writes itself. */
    DOWNLOADS("downloads", 1, 2);

    final String label;
    final int threads;
    final int capacity;

    HandlerPool(String label, int threads, int capacity) {
        this.label = label;
        this.threads = threads;
        this.capacity = capacity;
    }
}
