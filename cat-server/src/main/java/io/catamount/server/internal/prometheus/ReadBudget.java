package io.catamount.server.internal.prometheus;

import io.catamount.common.time.Clock;
import io.catamount.server.internal.web.ProblemException;
import java.time.Duration;
import java.util.Map;

/** The series, samples and time that one request may take. Past any of them it fails whole, as a part would be a wrong number. */
final class ReadBudget {
    static final int MAX_SERIES = 200_000;

    /** Half of the minute that Prometheus waits by default, so that it still gets the reason. */
    static final Duration MAX_TIME = Duration.ofSeconds(30);

    private static final long MAX_SAMPLES = 20_000_000;

    /** As a double while its service is read, and compressed in the copies that are made to send it. */
    private static final int BYTES_PER_SAMPLE = 32;

    private static final int LABEL_CHARS_PER_SAMPLE = 16;

    private final long maxSamples;
    private final Clock clock;
    private final long startNanos;
    private int series;
    private long samples;

    ReadBudget(long maxBytes, Clock clock) {
        this.maxSamples = Math.min(MAX_SAMPLES, maxBytes / BYTES_PER_SAMPLE);
        this.clock = clock;
        this.startNanos = clock.nanos();
    }

    void addSeries(Map<String, String> labels) {
        if (++series > MAX_SERIES) {
            throw exceeded("has over " + MAX_SERIES + " series");
        }
        addSamples(labels.entrySet().stream()
                        .mapToLong(label -> label.getKey().length()
                                + (long) label.getValue().length())
                        .sum()
                / LABEL_CHARS_PER_SAMPLE);
    }

    void addSamples(long count) {
        samples += count;
        if (samples > maxSamples) {
            throw exceeded("has over " + maxSamples + " samples");
        }
    }

    void checkTime() {
        if (clock.nanos() - startNanos > MAX_TIME.toNanos()) {
            throw exceeded("takes over " + MAX_TIME.toSeconds() + " s to read");
        }
    }

    static ProblemException exceeded(String what) {
        return new ProblemException(
                422, "tooLarge", "The answer " + what + ". Select fewer services or names, or shorten the range.");
    }
}
