package io.catamount.consumer.internal.log;

import io.catamount.common.block.Block;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The end of a log at which blocks go in. Safe for any thread. */
public interface LogIntake {
    /**
     * Takes a block without blocking. The result completes once the block would survive a power cut. A block whose
     * producer has already sent that sequence, or a later one, is only counted as a duplicate.
     */
    CompletableFuture<Void> append(Block block);

    /** Whether one of the latest blocks of sequence zero had this producer, so that another such would be a duplicate. */
    boolean hasRequest(long fingerprint);

    /** False while too much is waiting to be written. Callers must then stop appending soon. */
    boolean hasRoom();

    /** Why the log cannot write at the moment, if it cannot. */
    Optional<String> problem();
}
