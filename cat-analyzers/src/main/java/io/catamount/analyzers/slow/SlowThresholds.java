package io.catamount.analyzers.slow;

import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * From what duration on a call is a problem. Immutable.
 *
 * @param everywhere for all domains; a kind that is left out has its {@link Kind#standard} threshold
 * @param byDomain exceptions to those
 */
public record SlowThresholds(Map<Kind, Duration> everywhere, Map<String, Map<Kind, Duration>> byDomain) {
    public static final SlowThresholds DEFAULT = new SlowThresholds(Map.of(), Map.of());

    /** The calls that can be slow. */
    public enum Kind {
        URL(1_000),
        SQL(100),
        CALL(100),
        SERVICE(50),
        CACHE(10);

        private final long standardMillis;

        Kind(long standardMillis) {
            this.standardMillis = standardMillis;
        }

        /** The same as in CAT. */
        public Duration standard() {
            return Duration.ofMillis(standardMillis);
        }

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public SlowThresholds {
        everywhere = Map.copyOf(everywhere);
        byDomain = byDomain.entrySet().stream()
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, entry -> Map.copyOf(entry.getValue())));
    }

    public Duration of(String domain, Kind kind) {
        return byDomain.getOrDefault(domain, Map.of())
                .getOrDefault(kind, everywhere.getOrDefault(kind, kind.standard()));
    }
}
