package io.catamount.consumer.analyzer;

/** A kind of report and the way to make it. Implementations are found through {@link ServiceLoader}. */
public interface AnalyzerDefinition<C extends Cell<C>> {
    /** Names the report in the API and the store: lower-case letters, digits and dashes. */
    String name();

    ReportShape<C> shape();

    /** How many tasks of a period may analyze at once. Each domain goes to one of them, unless it dominates. */
    default int tasks() {
        return 1;
    }

    MessageAnalyzer newAnalyzer(ReportWriter<C> report);
}
