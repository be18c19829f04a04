package io.catamount.server.internal.cluster;

import java.time.Duration;

/**
 * One thing that servers ask each other. Questions and answers travel as CBOR, and unknown fields are passed over, so that
 * releases can run side by side.
 *
 * @param slow whether it may itself wait for other servers or for Kafka, and so must not hold up the quick ones
 */
public record PeerCall<Q, A>(String name, Class<Q> question, Class<A> answer, Duration patience, boolean slow) {
    public static <Q, A> PeerCall<Q, A> quick(String name, Class<Q> question, Class<A> answer) {
        return new PeerCall<>(name, question, answer, Duration.ofSeconds(5), false);
    }

    public static <Q, A> PeerCall<Q, A> slow(String name, Class<Q> question, Class<A> answer) {
        return new PeerCall<>(name, question, answer, Duration.ofSeconds(30), true);
    }
}
