package io.catamount.alerting.internal.notification;

import io.catamount.alerting.internal.AlertIds;
import io.catamount.alerting.internal.incident.AlertBuilder;
import io.catamount.alerting.internal.rule.AlertRule;
import io.catamount.alerting.internal.rule.RuleRepository;
import io.catamount.alerting.internal.rule.RuleSource;
import io.catamount.alerting.internal.sender.SenderRegistry;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.access.Teams;
import io.catamount.server.alert.Alert;
import io.catamount.server.alert.Notification;
import io.catamount.server.dispatch.Delivery;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells people that the store is down. Rules and the senders' backlogs both need the store, so this alert lives in memory and
 * goes straight to the receivers, under the name of the rule that watches the server. For one thread.
 */
public final class StoreOutageAlert {
    /** The store must be down this long before it fires, and up this long before it recovers. Failed sends wait as long. */
    private static final Duration STEADY = Duration.ofMinutes(1);

    private static final String DEFAULT_RULE = "Catamount is in trouble";
    private static final int RECOVERY_ATTEMPTS = 60;

    private final Supplier<@Nullable String> storeProblem;
    private final RuleRepository rules;
    private final SilenceRepository silences;
    private final SenderRegistry senders;
    private final String consoleUrl;
    private final Clock clock;
    private final Set<String> told = new HashSet<>();
    private final Deque<Recovery> recoveries = new ArrayDeque<>();
    private @Nullable Alert firing;
    private boolean down;
    private long changedNanos;
    private long nextRoundNanos;

    private record Recovery(String sender, Notification notification, int attemptsLeft) {}

    public StoreOutageAlert(
            Supplier<@Nullable String> storeProblem,
            RuleRepository rules,
            SilenceRepository silences,
            SenderRegistry senders,
            String consoleUrl,
            Clock clock) {
        this.storeProblem = storeProblem;
        this.rules = rules;
        this.silences = silences;
        this.senders = senders;
        this.consoleUrl = consoleUrl;
        this.clock = clock;
        changedNanos = clock.nanos();
        nextRoundNanos = changedNanos;
    }

    /** Call it every second or so. */
    public void tick() {
        long now = clock.nanos();
        String problem = storeProblem.get();
        if (down != (problem != null)) {
            down = !down;
            changedNanos = now;
        }
        if (now - changedNanos >= STEADY.toNanos() && down == (firing == null)) {
            if (problem != null) {
                fire(problem);
            } else if (firing != null) {
                resolve(firing);
            }
            nextRoundNanos = now;
        }
        if (now - nextRoundNanos >= 0) {
            nextRoundNanos = now + STEADY.toNanos();
            sendRecoveries();
            if (firing != null) {
                announce(firing);
            }
        }
    }

    /** Without the default rule it borrows the name of another rule about the server. With no such rule nothing fires. */
    private void fire(String problem) {
        Optional<String> rule = rules.current().enabledRules().stream()
                .filter(one -> one.source() == RuleSource.SERVER)
                .map(AlertRule::name)
                .min(Comparator.comparing(name -> !name.equals(DEFAULT_RULE)));
        firing = rule.map(name -> new AlertBuilder(
                                AlertIds.newStoreOutage(), "", Map.of("name", "storeDown"), clock.millis())
                        .rule(name)
                        .severity(Alert.Severity.CRITICAL)
                        .summary("The store is down, so counting and all other alerts wait: " + problem)
                        .links(consoleUrl + "#/server", null)
                        .build())
                .orElse(null);
    }

    private void announce(Alert alert) {
        Notification notification =
                new Notification(alert.id(), alert.firedMillis(), "Critical: " + alert.rule(), List.of(alert));
        told.forEach(sender -> senders.stillFiring(sender, List.of(alert)));
        if (!silences.isSilenced(alert)) {
            for (String sender :
                    new Routing(rules.current().routes(), senders.configs(), Teams.NONE).sendersOf(alert)) {
                if (!told.contains(sender) && send(sender, notification)) {
                    told.add(sender);
                }
            }
        }
    }

    private void resolve(Alert ended) {
        Alert alert = AlertBuilder.from(ended)
                .status(Alert.Status.RESOLVED, clock.millis())
                .summary("The store takes writes again, and the missed minutes are evaluated.")
                .build();
        Notification notification =
                new Notification(alert.id() + "-end", clock.millis(), "Recovered: " + alert.rule(), List.of(alert));
        told.forEach(sender -> recoveries.add(new Recovery(sender, notification, RECOVERY_ATTEMPTS)));
        told.clear();
        firing = null;
    }

    private void sendRecoveries() {
        for (int left = recoveries.size(); left > 0; left--) {
            Recovery next = recoveries.remove();
            if (!send(next.sender, next.notification) && next.attemptsLeft > 1) {
                recoveries.add(new Recovery(next.sender, next.notification, next.attemptsLeft - 1));
            }
        }
    }

    private boolean send(String sender, Notification notification) {
        try {
            return senders.sendAtOnce(sender, notification)
                    .filter(attempt -> attempt.outcome() == Delivery.Outcome.DELIVERED)
                    .isPresent();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
