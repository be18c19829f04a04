package io.catamount.alerting.internal.incident;

import io.catamount.common.internal.input.Doc;
import io.catamount.server.alert.Alert;
import io.catamount.server.alert.Alert.Severity;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An alert from its firing on, with its history. Immutable, and stored.
 *
 * @param key the values of its rule's {@code per} dimensions
 * @param doubt why its latest minute could not be evaluated, or null
 * @param told by sender, the last notification about it
 * @param firedAs its rule's name when it fired, if the rule has been renamed since
 * @param cause null unless the diagnosis has named one
 */
public record Incident(
        Alert alert,
        List<String> key,
        @Nullable String doubt,
        @Nullable String acknowledgedBy,
        Map<String, LastNotified> told,
        List<Event> events,
        @Nullable String firedAs,
        @Nullable CauseLink cause) {
    private static final int MAX_EVENTS = 100;

    /** When a sender was last notified, and in which group. The alert's end is sent in that group too. */
    public record LastNotified(Severity severity, long millis, String group) {}

    /**
     * What the diagnosis blames.
     *
     * @param heldUntil by sender, how long the alert needs no notification, because that sender has heard of the cause
     */
    public record CauseLink(String id, Map<String, Long> heldUntil) {}

    /** One line of the history. For the kind {@code sent}, the text is the sender's name. */
    @Doc(name = "AlertEvent")
    public record Event(
            @Doc(Doc.TIME) long time,

            @Doc(
                    schema =
                            "enum: [fired, escalated, resolved, lapsed, acknowledged, silenced, sent, noReceiver, explained, joined]")
            String kind,

            String text,

            @Doc("Those that were evaluated, the oldest first.")
            List<@Nullable Double> values,

            @Doc("An id for /api/v1/deliveries.") @Nullable String notification) {
        public static Event of(long time, String kind, String text) {
            return new Event(time, kind, text, List.of(), null);
        }
    }

    public Incident with(Alert changed, @Nullable String why) {
        return new Incident(changed, key, why, acknowledgedBy, told, events, firedAs, cause);
    }

    public Incident withCause(@Nullable CauseLink link) {
        return new Incident(alert, key, doubt, acknowledgedBy, told, events, firedAs, link);
    }

    Incident renamed(String rule) {
        return new Incident(
                alertOf(rule),
                key,
                doubt,
                acknowledgedBy,
                told,
                events,
                firedAs != null ? firedAs : alert.rule(),
                cause);
    }

    /** The alert under the name that it fired with, since a receiver such as Alertmanager would take a new name for a new alert. */
    public Alert alertAsSent() {
        return firedAs == null ? alert : alertOf(firedAs);
    }

    private Alert alertOf(String rule) {
        return AlertBuilder.from(alert).rule(rule).build();
    }

    public Incident acknowledged(@Nullable String by) {
        return new Incident(alert, key, doubt, by, told, events, firedAs, cause);
    }

    public Incident notified(String sender, LastNotified what) {
        Map<String, LastNotified> all = new TreeMap<>(told);
        all.put(sender, what);
        return new Incident(alert, key, doubt, acknowledgedBy, all, events, firedAs, cause);
    }

    /** For a clock that has gone back, which would otherwise delay the repeats. */
    public Incident notifiedNoLaterThan(long millis) {
        Map<String, LastNotified> all = new TreeMap<>(told);
        all.replaceAll(
                (sender, what) -> new LastNotified(what.severity(), Math.min(what.millis(), millis), what.group()));
        return new Incident(alert, key, doubt, acknowledgedBy, all, events, firedAs, cause);
    }

    /** Beyond the limit, the oldest event after the firing is dropped. */
    public Incident withEvent(Event event) {
        List<Event> all = new ArrayList<>(events);
        all.add(event);
        if (all.size() > MAX_EVENTS) {
            all.remove(1);
        }
        return new Incident(alert, key, doubt, acknowledgedBy, told, all, firedAs, cause);
    }

    /** For an event that would otherwise be added every minute. */
    public Incident withEventOnce(Event event) {
        return !events.isEmpty() && events.get(events.size() - 1).kind().equals(event.kind()) ? this : withEvent(event);
    }

    Incident ended(Alert.Status status, Event event) {
        Alert ended = AlertBuilder.from(alert)
                .status(status, event.time())
                .summary(event.text())
                .build();
        return with(ended, null).withEvent(event);
    }
}
