package io.catamount.analyzers.internal.sample;

import io.catamount.consumer.store.Resolution;
import java.util.ArrayList;
import java.util.List;

/** Asks for the traces of an environment that began in some windows of time. */
public record SampleQuery(String environment, List<Window> windows, long maxBytes) {
    /** Reading so many requests takes about half a second of one core. */
    private static final double MAX_REQUESTS_READ = 200_000;

    /** One in each minute of the usual range, so that a short outage is not missed. */
    private static final int MAX_WINDOWS = 15;

    private static final long MINUTE = 60_000;

    /** How long after a request began its later trees may begin. */
    private static final long MARGIN_MILLIS = 5_000;

    private static final long SHORTEST_WINDOW_MILLIS = 500;

    /** The trees of the last seconds may still be in their exporters. */
    private static final long ARRIVAL_MILLIS = 10_000;

    /**
     * Half-open.
     *
     * @param marginMillis how long after its end trees are read that belong to its requests
     * @param brief whether it is less than a minute, which is all that the log's index can tell apart
     */
    public record Window(long fromMillis, long toMillis, long marginMillis, boolean brief) {}

    /** All of a quiet range. Of a busy one, windows that are spread evenly over it, the last at its end. */
    public static SampleQuery of(
            String environment, long fromMillis, long toMillis, long requests, long nowMillis, long maxBytes) {
        if (requests <= MAX_REQUESTS_READ) {
            return new SampleQuery(
                    environment, List.of(new Window(fromMillis, toMillis, MARGIN_MILLIS, false)), maxBytes);
        }
        long end = Math.max(fromMillis + SHORTEST_WINDOW_MILLIS, Math.min(toMillis, nowMillis - ARRIVAL_MILLIS));
        long count = Math.max(1, Math.min(MAX_WINDOWS, (Resolution.MINUTE.ceil(end) - fromMillis) / MINUTE));
        long length = Math.max(
                SHORTEST_WINDOW_MILLIS,
                (long) ((double) (end - fromMillis) * MAX_REQUESTS_READ / (double) requests) / count);
        long margin = Math.min(MARGIN_MILLIS, length / 4);
        List<Window> windows = new ArrayList<>();
        for (long back = 0; back < count; back++) {
            // The log is read from the end of a minute backwards, so a window is cheapest there.
            long to = back == 0
                    ? end
                    : Resolution.MINUTE.floor(
                            Resolution.MINUTE.ceil(end) - (Resolution.MINUTE.ceil(end) - fromMillis) * back / count);
            to = back == 0 ? to : Math.min(to, windows.get(windows.size() - 1).fromMillis);
            if (to - margin > fromMillis) {
                windows.add(new Window(Math.max(fromMillis, to - length), to - margin, margin, true));
            }
        }
        return new SampleQuery(environment, windows, maxBytes);
    }

    public boolean skipsTime() {
        return windows.stream().anyMatch(Window::brief);
    }

    public long coveredMillis() {
        return windows.stream()
                .mapToLong(window -> window.toMillis - window.fromMillis)
                .sum();
    }
}
