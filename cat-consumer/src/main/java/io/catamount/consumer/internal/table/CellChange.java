package io.catamount.consumer.internal.table;

import java.util.List;

/**
 * What was counted for one key in one minute since the last checkpoint.
 *
 * @param domain the one to file it under
 * @param folded whether the subject's overflow values stand for keys that there was no room to tell apart
 * @param own whether the tree came from that domain
 * @param replayed whether the cell was made for its reader, who may keep it. Any other is good only under its task's lock
 */
public record CellChange<C>(
        String domain,
        String host,
        List<String> subject,
        long minuteMillis,
        C cell,
        boolean folded,
        boolean own,
        boolean replayed) {
    /** The key's value in the dimension at this place of the report's shape. */
    String value(int dimension) {
        return dimension < subject.size() ? subject.get(dimension) : host;
    }

    public CellChange<C> under(String otherDomain, String otherHost) {
        return new CellChange<>(otherDomain, otherHost, subject, minuteMillis, cell, folded, false, replayed);
    }

    CellChange<C> with(C otherCell) {
        return new CellChange<>(domain, host, subject, minuteMillis, otherCell, folded, own, true);
    }
}
