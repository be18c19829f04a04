package io.catamount.consumer.log;

import io.catamount.common.block.Block;
import io.catamount.common.message.MessageTree;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** The durable record of all that was received: both the write-ahead log and the trace store. Safe for any thread. */
public interface MessageLog extends AutoCloseable {
    /**
     * Takes a block without blocking. The result completes once the block would survive a power cut. A block whose
     * producer has already sent that sequence, or a later one, is only counted as a duplicate.
     */
    CompletableFuture<Void> append(Block block);

    /** Whether one of the latest blocks of sequence zero had this producer, so that another such would be a duplicate. */
    boolean hasRequest(long fingerprint);

    /** False while too much is waiting to be written. Callers must then stop appending soon. */
    boolean hasRoom();

    /** The totals of all that was appended, whether or not it is durable yet. */
    Ledger ledger();

    /** The position after the last durable entry. */
    LogPosition end();

    /** The log keeps all from this position on until the cursor releases it. */
    LogCursor openCursor(LogPosition from);

    /** The stored trees with this id, newest first. There can be several, as CAT's clients may repeat an id.
     * It stops short of the limit once it has found a few megabytes.
     */
    List<MessageTree> find(String id, int limit) throws IOException;

    /** Shows the visitor every block that holds a tree with one of the keys, and perhaps a few others. */
    void locate(TreeKeys keys, BlockVisitor visitor) throws IOException;

    /** Shows the visitor every block up to this offset that may hold a match. */
    void search(BlockQuery query, long lastOffset, BlockVisitor visitor) throws IOException;

    /** Some trees received before this time are no longer stored. Empty while none has been removed. */
    OptionalLong expiredBeforeMillis();

    /** Why the log cannot write at the moment, if it cannot. */
    Optional<String> problem();

    /** Writes what is waiting and takes no more. Cursors can still read to the end. */
    @Override
    void close() throws IOException;
}
