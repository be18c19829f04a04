package io.catamount.server.alert;

import io.catamount.common.internal.input.Doc;
import io.catamount.server.dispatch.RateLimit;
import io.catamount.server.dispatch.Sender;
import java.util.List;
import java.util.Map;

/**
 * A kind of receiver for notifications. A plug-in lists its own in {@code
 * META-INF/services/io.catamount.server.alert.SenderType}. The server supplies the backlog, the retries and the
 * time-out, and calls each sender from one thread.
 */
public interface SenderType {
    /** Up to 64 lower-case letters, digits and dashes. */
    String name();

    /** What an administrator fills in. */
    List<Setting> settings();

    /**
     * Must return at once and open nothing, as it also serves to check settings. Connect in {@link Sender#start}.
     *
     * @param settings every required one is there, and none is unknown or empty
     * @throws IllegalArgumentException with a sentence that says which setting is wrong
     */
    Sender<Notification> create(String name, Map<String, String> settings);

    /** What the receiver allows one sender. */
    default List<RateLimit> rateLimits() {
        return List.of();
    }

    /**
     * One field of a sender's form.
     *
     * @param secret whether it is kept out of the API and the logs
     * @param address whether it decides who is given the secrets, which must be entered again when it changes
     */
    @Doc(name = "SenderSetting")
    record Setting(
            String name,
            String hint,
            boolean required,
            boolean secret,

            @Doc("Whether secrets must be given again when it changes.")
            boolean address) {
        public static Setting required(String name, String hint) {
            return new Setting(name, hint, true, false, false);
        }

        public static Setting optional(String name, String hint) {
            return new Setting(name, hint, false, false, false);
        }

        public Setting asSecret() {
            return new Setting(name, hint, required, true, address);
        }

        public Setting asAddress() {
            return new Setting(name, hint, required, secret, true);
        }
    }
}
