package io.catamount.alerting.internal.sender;

import io.catamount.server.alert.Alert;
import io.catamount.server.alert.Notification;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The message of "send a test". */
final class SampleNotification {
    private static final String ID_PREFIX = "sender-test-";

    private SampleNotification() {}

    static Notification at(long nowMillis, String sender, String consoleUrl) {
        String id = ID_PREFIX + UUID.randomUUID();
        Alert alert = new Alert(
                id,
                "catamount-test",
                "",
                Map.of(),
                Alert.Severity.WARNING,
                Alert.Status.FIRING,
                nowMillis,
                null,
                "This is a test of the sender " + sender + ". Nothing is wrong."
                        + (consoleUrl.isEmpty() ? "" : " Alerts link to " + consoleUrl),
                null,
                null,
                List.of(),
                "",
                null);
        return new Notification(id, nowMillis, "A test from Catamount", List.of(alert));
    }

    static boolean is(Alert alert) {
        return alert.id().startsWith(ID_PREFIX);
    }
}
