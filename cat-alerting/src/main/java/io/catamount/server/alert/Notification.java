package io.catamount.server.alert;

import java.util.List;

/**
 * One message about a group of alerts. Any text in it may come from a monitored application, and must stay text.
 *
 * @param id the same on every attempt and after a restart, so that a receiver can spot a repeat
 * @param title one line
 * @param alerts never empty, and the gravest first
 */
public record Notification(String id, long createdMillis, String title, List<Alert> alerts) {
    public Notification {
        alerts = List.copyOf(alerts);
    }
}
