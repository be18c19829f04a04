package io.catamount.consumer.store;

import org.jspecify.annotations.Nullable;

/**
 * The right to commit under a name, such as an analyzer's, and where the last commit left off.
 *
 * @param fence higher than that of every earlier lease of this name
 * @param sequence the number of commits so far
 * @param state that of the last commit, or empty
 */
@SuppressWarnings("ArrayRecordComponent") // The bytes are opaque; nobody compares or changes them.
public record Lease(String name, long fence, long sequence, byte[] state) {
    /** The lease as one more commit will leave it. */
    public Lease next(byte[] newState) {
        return new Lease(name, fence, sequence + 1, newState);
    }

    /**
     * For a store that is asked to commit this lease: true if it is the next commit, and false if it has been made already.
     *
     * @throws FencedException if it can never be made
     */
    public boolean follows(@Nullable Lease stored) {
        if (stored != null && stored.fence > fence) {
            throw FencedException.takenOver(this);
        }
        if (stored == null || stored.fence < fence || stored.sequence < sequence - 1) {
            throw FencedException.wentBack(this);
        }
        return stored.sequence < sequence;
    }
}
