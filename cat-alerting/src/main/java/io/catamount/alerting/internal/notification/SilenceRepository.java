package io.catamount.alerting.internal.notification;

import io.catamount.alerting.internal.rule.AlertDefinitions;
import io.catamount.common.internal.input.BadFieldException;
import io.catamount.common.internal.input.FieldChecks;
import io.catamount.common.time.Clock;
import io.catamount.consumer.store.Store;
import io.catamount.server.alert.Alert;
import io.catamount.store.internal.document.DocumentCollection;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The silences that have not ended. Safe for any thread. */
public final class SilenceRepository {
    private static final int MAX_SILENCES = 1_000;
    private static final int MAX_LABELS = 10;
    private static final Duration LONGEST = Duration.ofDays(366);

    private final DocumentCollection<Silence> stored;
    private final Clock clock;
    private final Map<String, Silence> byId = new LinkedHashMap<>();

    public SilenceRepository(Store store, Clock clock) {
        this.stored = new DocumentCollection<>(store, "alert-silences", Silence.class);
        this.clock = clock;
        stored.all().forEach(silence -> byId.put(silence.id(), silence));
    }

    /** Those that end soonest come first. */
    public synchronized List<Silence> all() {
        return byId.values().stream()
                .filter(silence -> silence.to() > clock.millis())
                .sorted(Comparator.comparingLong(Silence::to))
                .toList();
    }

    public boolean isSilenced(Alert alert) {
        return all().stream().anyMatch(silence -> silence.matches(alert, clock.millis()));
    }

    /** Returns the silence, or an existing one that it repeats. Throws a {@link BadFieldException} if it is invalid. */
    public synchronized Silence add(Silence silence) {
        if (silence.to() <= Math.max(silence.from(), clock.millis())
                || silence.to() - clock.millis() > LONGEST.toMillis()) {
            throw new BadFieldException("to", "a silence ends after it starts, in the future, and within a year.");
        }
        if (silence.labels().size() > MAX_LABELS) {
            throw new BadFieldException("labels", "at most " + MAX_LABELS + " labels.").maxItems(MAX_LABELS);
        }
        FieldChecks.requiredText("rule", silence.rule());
        FieldChecks.notTooLong("domain", silence.domain());
        FieldChecks.notTooLong("comment", silence.comment());
        silence.labels().forEach((name, pattern) -> {
            FieldChecks.notTooLong("labels", name);
            FieldChecks.notTooLong("labels." + name, pattern);
        });
        for (Silence known : byId.values()) {
            if (known.repeats(silence, clock.millis())) {
                return known;
            }
        }
        // Ended silences are deleted only to make room, since a clock that is ahead makes every silence look ended.
        if (byId.size() >= MAX_SILENCES) {
            byId.values().stream()
                    .min(Comparator.comparingLong(Silence::to))
                    .filter(old -> old.to() <= clock.millis())
                    .ifPresent(old -> remove(old.id()));
        }
        if (byId.size() >= MAX_SILENCES) {
            throw new BadFieldException("silence", "there are " + MAX_SILENCES + " already.");
        }
        stored.put(silence.id(), silence);
        byId.put(silence.id(), silence);
        return silence;
    }

    /** Keeps renamed rules silenced. The map is from old names to new ones. */
    public synchronized void applyRenames(AlertDefinitions definitions, Map<String, String> renamed) {
        for (Silence old : List.copyOf(byId.values())) {
            Silence silence = old.withRenames(definitions.renamesFor(old.domain(), old.rule(), renamed));
            if (!silence.equals(old)) {
                stored.put(silence.id(), silence);
                byId.put(silence.id(), silence);
            }
        }
    }

    public synchronized Optional<Silence> remove(String id) {
        stored.delete(id);
        return Optional.ofNullable(byId.remove(id));
    }
}
