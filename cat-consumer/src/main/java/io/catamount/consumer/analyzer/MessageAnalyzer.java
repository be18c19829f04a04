package io.catamount.consumer.analyzer;

import io.catamount.common.block.Refusal;
import io.catamount.common.schema.ClientDrop;

/**
 * Counts trees into a report. An instance serves one task of one period, and is called by one thread at a time. It must
 * keep all that matters in the report's cells, as it is replaced at every checkpoint.
 *
 * <p>If it throws, that tree is set aside and the report says so.
 */
@FunctionalInterface
public interface MessageAnalyzer {
    void analyze(TreeView tree);

    /** Hears of trees that the server did not accept, under the domain to report them in. */
    default void refused(Refusal refusal, String domain, long receivedMillis) {}

    /** Hears of calls that a client had to give up. */
    default void dropped(ClientDrop drop, String domain, long receivedMillis) {}
}
