package io.catamount.server.dispatch;

import io.catamount.common.internal.input.Doc;
import java.util.List;
import java.util.Locale;

/**
 * What has become of one event at one sender.
 *
 * @param reason why it failed or was dropped; otherwise empty
 * @param attempts all of them, the oldest first
 */
public record Delivery(String sender, State state, String reason, List<Attempt> attempts) {
    /** Every event ends in one of the last three. */
    @Doc(name = "DeliveryState")
    public enum State {
        WAITING,
        DELIVERED,
        /** The receiver refused it for good, or the attempts ran out. */
        FAILED,
        /** It grew too old, or the backlog too long. */
        DROPPED;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** How an attempt went. */
    @Doc(name = "AttemptOutcome")
    public enum Outcome {
        DELIVERED,
        FAILED,
        /** It is under way, or was when the sender stopped. */
        UNKNOWN;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The answer is what the receiver said against the event, as one short line. */
    public record Attempt(long timeMillis, Outcome outcome, String answer) {}

    public Delivery {
        attempts = List.copyOf(attempts);
    }
}
