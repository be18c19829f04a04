package io.catamount.catctl;

import io.catamount.server.internal.settings.QuantityParser;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options that give a command its range of time. */
final class TimeRangeOptions {
    private static final Duration LONGEST = Duration.ofDays(36_500);

    @Option(names = "--from", paramLabel = "TIME", description = "Epoch milliseconds, or as 2026-01-31T09:00Z.")
    @Nullable
    String from;

    @Option(names = "--to", paramLabel = "TIME", description = "The end, not included.")
    @Nullable
    String to;

    @Option(names = "--last", paramLabel = "LENGTH", description = "Up to now, such as 15m, 6h or 7d.")
    @Nullable
    String last;

    @Option(
            names = "--period",
            paramLabel = "PERIOD",
            converter = LowerCaseConverter.class,
            description = "This hour, day, week or month.")
    @Nullable
    String period;

    @Option(names = "--date", paramLabel = "DATE", description = "The period of another date, such as 2026-01-31.")
    @Nullable
    String date;

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description = "The calendar and clock, as Asia/Shanghai or +08:00. Default: UTC.")
    @Nullable
    String zone;

    /** The zone to show times in. It must have gone to the server, which refuses a wrong one. */
    ZoneId zone() {
        return zone == null || zone.isEmpty() ? ZoneOffset.UTC : ZoneId.of(zone.replace(' ', '+'));
    }

    /** Gives the API's parameters for a range, each of which may be null. */
    void addTo(BiConsumer<String, @Nullable String> parameters, CommandLine command) {
        parameters.accept("period", period);
        parameters.accept("date", date);
        parameters.accept("zone", zone);
        if (last == null) {
            parameters.accept("from", from);
            parameters.accept("to", to);
            return;
        }
        if (from != null || to != null || period != null) {
            throw new ParameterException(command, "give either --last, --period, or --from and --to");
        }
        // The server goes by whole minutes, and the one under way is the last of them.
        Instant end = Instant.now().truncatedTo(ChronoUnit.MINUTES).plus(Duration.ofMinutes(1));
        parameters.accept("from", end.minus(length(last, command)).toString());
        parameters.accept("to", end.toString());
    }

    private static Duration length(String text, CommandLine command) {
        String expected = "like 15m, 6h or 7d, in whole minutes up to 100 years";
        try {
            long millis = QuantityParser.millis(text);
            if (millis > 0 && millis <= LONGEST.toMillis() && millis % 60_000 == 0) {
                return Duration.ofMillis(millis);
            }
        } catch (IllegalArgumentException ambiguous) {
            expected = String.valueOf(ambiguous.getMessage());
        }
        throw new ParameterException(command, "--last must be " + expected + ", not \"" + text + "\"");
    }
}
