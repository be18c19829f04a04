package io.catamount.server.dispatch;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * The limits of a {@link DurableSender}.
 *
 * @param timeout for one whole attempt
 * @param firstPause after an event's first failed attempt; it doubles after each further one
 * @param maxAttempts the exact number after which an event has failed
 * @param maxAge how long an event may wait, since it was taken or the sender was opened, before it is dropped
 * @param maxWaiting beyond it, the oldest event is dropped
 * @param maxRecords how many ended deliveries are remembered, and so recognised when offered again
 */
public record DeliveryPolicy(
        Duration timeout,
        Duration firstPause,
        Duration longestPause,
        int maxAttempts,
        Duration maxAge,
        int maxWaiting,
        int maxRecords,
        List<RateLimit> rateLimits) {

    public DeliveryPolicy {
        if (maxAttempts < 1 || maxWaiting < 1 || maxRecords < 1) {
            throw new IllegalArgumentException("maxAttempts, maxWaiting and maxRecords must be at least 1");
        }
        if (Stream.of(timeout, firstPause, longestPause, maxAge).anyMatch(span -> span.toMillis() < 1)) {
            throw new IllegalArgumentException("the time-out, the pauses and the age must be at least a millisecond");
        }
        rateLimits = List.copyOf(rateLimits);
    }

    /** Keeps trying for a day, with pauses from a second to five minutes. */
    public static DeliveryPolicy standard(Duration timeout, List<RateLimit> rateLimits) {
        return new DeliveryPolicy(
                timeout,
                Duration.ofSeconds(1),
                Duration.ofMinutes(5),
                300,
                Duration.ofDays(1),
                1_000,
                1_000,
                rateLimits);
    }

    Duration pauseAfter(int failedAttempts) {
        Duration doubled = firstPause.multipliedBy(1L << Math.min(failedAttempts - 1, 30));
        return doubled.compareTo(longestPause) < 0 ? doubled : longestPause;
    }
}
