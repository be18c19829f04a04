package io.catamount.catctl;

import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that give a command an earlier range. */
final class ComparisonOptions {
    @Option(
            names = "--compare",
            paramLabel = "WITH",
            converter = LowerCaseConverter.class,
            description = "previous, or the same range a day, week or month earlier.")
    @Nullable
    String compare;

    @Option(names = "--compare-from", paramLabel = "TIME", description = "The start of any earlier range.")
    @Nullable
    String compareFrom;

    @Option(names = "--compare-to", paramLabel = "TIME", description = "Its end.")
    @Nullable
    String compareTo;

    void addTo(StringJoiner query) {
        DomainCommand.add(query, "compare", compare);
        DomainCommand.add(query, "compareFrom", compareFrom);
        DomainCommand.add(query, "compareTo", compareTo);
    }
}
