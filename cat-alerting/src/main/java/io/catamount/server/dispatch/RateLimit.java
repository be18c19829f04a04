package io.catamount.server.dispatch;

import java.time.Duration;

/** At most so many attempts in any span of this length. */
public record RateLimit(int attempts, Duration per) {
    public RateLimit {
        if (attempts < 1 || per.toMillis() < 1) {
            throw new IllegalArgumentException("a rate limit must be positive, not " + attempts + " per " + per);
        }
    }
}
