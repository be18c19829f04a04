package io.catamount.consumer.internal.records;

import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.TreeView;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps one task's calls as flat records, by domain and instance. For one thread at a time. */
public interface Recorder {
    /** In a subject, stands for a value that there was no room to tell from others. */
    String FOLDED = "\0folded";

    /** If it throws, nothing of the tree is kept. */
    void record(TreeView tree);

    /** Forgets what it knew of the block's dictionaries. */
    void endBlock();

    /** Its own heap, and that of the parts which a checkpoint will make of it. */
    long heapBytes();

    Set<String> domains();

    /**
     * The domain's records so far, or at least those within the range.
     *
     * @param peer unless null, only the instances that may have named this domain as the other end of a call
     */
    List<Run> runsOf(String domain, @Nullable String peer, long fromMillis, long toMillis);

    /** The records of some of a domain's instances, as they were at one moment. Recording may go on while any thread reads it. */
    interface Run {
        /** The cells of an instance are finished when the action runs. */
        void replay(List<? extends Target<?>> targets, Runnable afterInstance);
    }

    /** Makes one report's cells for one run. */
    interface Target<C extends Cell<C>> {
        RecordedDefinition<C> definition();

        /**
         * A new cell, or null if it is not wanted. It is asked once for each instance, minute and subject. The subject may have {@link
         * ReportWriter}'s placeholders.
         */
        @Nullable
        C newCell(String host, long minuteMillis, List<String> subject);
    }
}
