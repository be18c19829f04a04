package io.catamount.alerting.internal.incident;

import io.catamount.server.alert.Alert;
import io.catamount.server.alert.Alert.Severity;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An alert from its firing on, with all that became of it. Immutable.
 *
 * @param key as its rule has it
 * @param doubt why its latest minute could not be judged, if it could not
 * @param told what each sender last heard of it
 * @param firedAs its rule's name when it fired, if that has been renamed since
 */
public record Incident(
        Alert alert,
        List<String> key,
        @Nullable String doubt,
        @Nullable String acknowledgedBy,
        Map<String, Told> told,
        List<Event> events,
        @Nullable String firedAs) {
    private static final int MAX_EVENTS = 100;

    /** The group is the one that it was sent in, and that its end is sent in too. */
    public record Told(Severity severity, long millis, String group) {}

    /**
     * One line of its history.
     *
     * @param values those that were judged, the oldest first
     * @param notification for the kind {@code sent}, whose text is the sender's name
     */
    public record Event(
            long time,
            String kind,
            String text,
            List<@Nullable Double> values,
            @Nullable String notification) {
        public static Event of(long time, String kind, String text) {
            return new Event(time, kind, text, List.of(), null);
        }
    }

    public Incident with(Alert changed, @Nullable String why) {
        return new Incident(changed, key, why, acknowledgedBy, told, events, firedAs);
    }

    Incident renamed(String rule) {
        return new Incident(
                alertOf(rule), key, doubt, acknowledgedBy, told, events, firedAs != null ? firedAs : alert.rule());
    }

    /** Under its first name, since a receiver such as Alertmanager would take another for a second alert. */
    public Alert alertAsSent() {
        return firedAs == null ? alert : alertOf(firedAs);
    }

    private Alert alertOf(String rule) {
        return new Alert(
                alert.id(),
                rule,
                alert.domain(),
                alert.labels(),
                alert.severity(),
                alert.status(),
                alert.firedMillis(),
                alert.endedMillis(),
                alert.summary(),
                alert.value(),
                alert.threshold(),
                alert.findings(),
                alert.chartUrl(),
                alert.traceUrl());
    }

    public Incident acknowledged(@Nullable String by) {
        return new Incident(alert, key, doubt, by, told, events, firedAs);
    }

    public Incident toldTo(String sender, Told what) {
        Map<String, Told> all = new TreeMap<>(told);
        all.put(sender, what);
        return new Incident(alert, key, doubt, acknowledgedBy, all, events, firedAs);
    }

    /** For a clock that has gone back, which would put off its repeats. */
    public Incident toldNoLaterThan(long millis) {
        Map<String, Told> all = new TreeMap<>(told);
        all.replaceAll((sender, what) -> new Told(what.severity(), Math.min(what.millis(), millis), what.group()));
        return new Incident(alert, key, doubt, acknowledgedBy, all, events, firedAs);
    }

    /** Past the limit, the earliest but the firing makes way. */
    public Incident noting(Event event) {
        List<Event> all = new ArrayList<>(events);
        all.add(event);
        if (all.size() > MAX_EVENTS) {
            all.remove(1);
        }
        return new Incident(alert, key, doubt, acknowledgedBy, told, all, firedAs);
    }

    /** For what would otherwise be noted every minute. */
    public Incident notingOnce(Event event) {
        return !events.isEmpty() && events.get(events.size() - 1).kind().equals(event.kind()) ? this : noting(event);
    }

    Incident ended(Alert.Status status, Event event) {
        return with(
                        new Alert(
                                alert.id(),
                                alert.rule(),
                                alert.domain(),
                                alert.labels(),
                                alert.severity(),
                                status,
                                alert.firedMillis(),
                                event.time(),
                                event.text(),
                                alert.value(),
                                alert.threshold(),
                                alert.findings(),
                                alert.chartUrl(),
                                alert.traceUrl()),
                        null)
                .noting(event);
    }
}
