package io.catamount.server.internal.judging;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** The minutes that one rule needs of one domain, kept from round to round. For one thread. */
final class History {
    /** Trees may still arrive for the latest minutes, so these are read again in every round. */
    static final int UNSETTLED_MINUTES = 5;

    private static final int READ_AHEAD_MINUTES = 60;

    final String domain;
    final Selection selection;
    private final NavigableMap<Long, Feed.Minute> minutes = new TreeMap<>();

    History(String domain, Selection selection) {
        this.domain = domain;
        this.selection = selection;
    }

    /** The range is half-open. A back-test reads ahead, up to its horizon; a live round has its own end for one. */
    List<Feed.Minute> get(Feed feed, long fromMinute, long toMinute, long horizonMinute) {
        for (long minute = fromMinute; minute < toMinute; minute++) {
            if (!minutes.containsKey(minute)) {
                long wanted = horizonMinute > toMinute + UNSETTLED_MINUTES
                        ? Math.max(toMinute, minute + READ_AHEAD_MINUTES)
                        : toMinute;
                long next = Objects.requireNonNullElse(minutes.ceilingKey(minute), Long.MAX_VALUE);
                long at = minute;
                for (Feed.Minute read :
                        feed.read(selection, domain, minute, Math.min(next, Math.min(wanted, horizonMinute)))) {
                    minutes.put(at++, read);
                }
            }
        }
        return new ArrayList<>(minutes.subMap(fromMinute, toMinute).values());
    }

    void forget(long fromMinute, long toMinute) {
        minutes.subMap(fromMinute, toMinute).clear();
    }
}
