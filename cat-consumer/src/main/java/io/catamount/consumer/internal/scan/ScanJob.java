package io.catamount.consumer.internal.scan;

import java.util.function.BiFunction;

/**
 * A kind of question that is answered from the blocks. Each server answers it for its own, and the caller merges the answers.
 * Between servers both travel as CBOR.
 */
public record ScanJob<Q, A>(String name, Class<Q> question, Class<A> answer, BiFunction<Q, BlockScan, A> task) {}
