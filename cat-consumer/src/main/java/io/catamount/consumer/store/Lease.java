package io.catamount.consumer.store;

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
}
