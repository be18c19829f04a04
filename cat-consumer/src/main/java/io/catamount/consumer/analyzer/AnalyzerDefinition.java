package io.catamount.consumer.analyzer;

import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.Join;
import java.util.EnumSet;
import java.util.Set;

/** A kind of report and the way to make it. A plug-in offers one through {@link java.util.ServiceLoader}. */
public interface AnalyzerDefinition<C extends Cell<C>> {
    /** Names the report in the API and the store: lower-case letters, digits and dashes. */
    String name();

    ReportShape<C> shape();

    /** How many tasks of a period may analyze at once. Each domain goes to one of them, unless it dominates. */
    default int tasks() {
        return 1;
    }

    /** The analyzer is shown only the trees that have a span of one of these kinds. */
    default Set<SpanKind> spanKinds() {
        return EnumSet.allOf(SpanKind.class);
    }

    /** The blocks of joins that the analyzer is shown too. It must then pass over the deferred spans that they repeat. */
    default Join join() {
        return Join.JOIN_NONE;
    }

    /** Whether, when it is new to a server, it first counts all that the log still holds. If not, it begins where the others are. */
    default boolean countsStoredTrees() {
        return true;
    }

    MessageAnalyzer newAnalyzer(ReportWriter<C> report);
}
