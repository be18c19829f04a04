package io.catamount.consumer.internal.table;

import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.store.Resolution;
import java.util.HashMap;
import java.util.Map;

/** One host's unsaved cells, by minute. For one thread. */
final class HostCells<C extends Cell<C>> {
    private static final long MINUTE_MILLIS = 60_000;

    final String domain;
    final String host;
    final Map<Long, CellMap<C>> byMinuteStart = new HashMap<>(4);
    private long latestStart = Long.MIN_VALUE;
    private CellMap<C> latest = new CellMap<>();

    HostCells(String domain, String host) {
        this.domain = domain;
        this.host = host;
    }

    CellMap<C> at(long millis) {
        if (millis < latestStart || millis >= latestStart + MINUTE_MILLIS) {
            latestStart = Resolution.MINUTE.floor(millis);
            latest = byMinuteStart.computeIfAbsent(latestStart, start -> new CellMap<>());
        }
        return latest;
    }

    void beginVisit() {
        latest.beginVisit();
    }
}
