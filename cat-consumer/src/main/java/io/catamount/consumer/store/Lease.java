package io.catamount.consumer.store;

/**
 * The right to commit for an analyzer, and where its last commit left off.
 *
 * @param fence higher than that of every earlier lease on this analyzer
 * @param sequence that of the last commit, or 0
 * @param state that of the last commit, or empty
 */
@SuppressWarnings("ArrayRecordComponent") // The bytes are opaque; nobody compares or changes them.
public record Lease(String analyzer, long fence, long sequence, byte[] state) {}
