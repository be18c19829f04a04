package io.catamount.alerting.internal.notification;

import io.catamount.alerting.internal.incident.Incident;
import io.catamount.alerting.internal.rule.RuleRepository;
import io.catamount.alerting.internal.sender.SenderRegistry;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.access.Teams;
import io.catamount.consumer.store.StoreException;
import io.catamount.server.alert.Alert;
import io.catamount.server.dispatch.DispatcherException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Turns incidents into notifications, and hands those to the senders. It keeps no state, and is safe for any thread. */
public final class AlertNotifier {
    private final RuleRepository rules;
    private final SilenceRepository silences;
    private final SenderRegistry senders;
    private final Supplier<Teams> teams;
    private final Clock clock;

    public AlertNotifier(
            RuleRepository rules,
            SilenceRepository silences,
            SenderRegistry senders,
            Supplier<Teams> teams,
            Clock clock) {
        this.teams = teams;
        this.rules = rules;
        this.silences = silences;
        this.senders = senders;
        this.clock = clock;
    }

    /**
     * The notifications that are due. What is decided is noted in the incidents.
     *
     * @param eventMillis goes into the ids, and so must be the same in a replay. Silences go by the clock instead
     */
    public List<OutgoingNotification> plan(Map<String, Incident> incidentsById, long eventMillis) {
        return new NotificationPlanner(routing(), silences.all(), clock.millis(), eventMillis).plan(incidentsById);
    }

    /** Returns once the sender's backlog has it. Offering it again changes nothing. */
    public void offer(OutgoingNotification outgoing) {
        try {
            senders.offer(outgoing.notification(), Set.of(outgoing.sender()));
        } catch (DispatcherException e) {
            // A sender that has just been removed needs nothing. Any other is offered it again.
            if (senders.names().contains(outgoing.sender())) {
                throw new StoreException("cannot add to the backlog of " + outgoing.sender(), e);
            }
        }
    }

    /** For receivers that forget an alert unless they keep hearing of it. */
    public void remind(Collection<Incident> firing) {
        for (String sender : senders.names()) {
            senders.stillFiring(
                    sender,
                    firing.stream()
                            .filter(incident -> incident.told().containsKey(sender))
                            .map(Incident::alertAsSent)
                            .toList());
        }
    }

    /** Whether nobody has heard of the incident because no route matches it, or there is no sender. */
    public boolean isUnrouted(Incident incident) {
        if (incident.alert().status() != Alert.Status.FIRING) {
            return incident.told().isEmpty()
                    && incident.events().stream().anyMatch(event -> event.kind().equals("noReceiver"));
        }
        List<String> names = senders.names();
        return Collections.disjoint(incident.told().keySet(), names)
                && routing().sendersOf(incident.alert()).isEmpty();
    }

    private Routing routing() {
        return new Routing(rules.current().routes(), senders.configs(), teams.get());
    }
}
