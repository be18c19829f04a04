package io.catamount.server.internal.outages;

import io.catamount.common.time.Clock;

/** Records an outage while a running server cannot write its log, or rejects connections. */
public final class IntakeOutageDetector {
    /** CAT's clients and our own ride out a shorter stop or stall in their own queues. */
    public static final long GRACE_MILLIS = 30_000;

    private final OutageHistory outages;
    private final OutageHistory.Kind notWriting;
    private final Clock clock;
    private long lastWritingMillis;
    private long lastTurnedAway;

    public IntakeOutageDetector(OutageHistory outages, OutageHistory.Kind notWriting, Clock clock) {
        this.outages = outages;
        this.notWriting = notWriting;
        this.clock = clock;
        lastWritingMillis = clock.millis();
    }

    /** Call every few seconds, with whether the log can write and how many connections have been turned away so far. */
    public synchronized void observe(boolean writing, long turnedAway) {
        long now = clock.millis();
        if (turnedAway > lastTurnedAway) {
            lastTurnedAway = turnedAway;
            outages.add(OutageHistory.Kind.CONNECTION_LIMIT, now, now);
        }
        if (writing) {
            lastWritingMillis = now;
        } else if (now - lastWritingMillis > GRACE_MILLIS) {
            outages.add(notWriting, lastWritingMillis, now);
        }
        outages.save();
    }
}
