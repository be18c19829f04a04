package io.catamount.catctl;

import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that choose among services of one name. */
final class LabelOptions {
    @Option(names = "--environment", paramLabel = "NAME", description = "Such as staging, or (none).")
    @Nullable
    String environment;

    @Option(names = "--namespace", paramLabel = "NAME", description = "The namespace, or (none).")
    @Nullable
    String namespace;

    StringJoiner addTo(StringJoiner query) {
        DomainCommand.add(query, "environment", environment);
        DomainCommand.add(query, "namespace", namespace);
        return query;
    }
}
