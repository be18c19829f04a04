package io.catamount.alerting.internal.evaluation;

import io.catamount.server.alert.Alert.Severity;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The state of one key of a rule that is pending or firing. It is all that evaluation carries from minute to minute, and
 * is stored.
 *
 * @param firedMinute the minute whose end made it fire. Null while it is pending
 * @param severity the highest that it has reached
 * @param healthyMinutes consecutive, not counting minutes without data
 * @param seenMinute the last in which the key had calls
 * @param heldTo the thresholds at which it fired, by the index of their tests in the rule
 * @param edited true from an edit of its rule's conditions until it breaches them, and otherwise null
 * @param doubt why the last minute could not be evaluated, or null
 */
public record AlertState(
        String domain,
        List<String> key,
        long sinceMinute,
        @Nullable Long firedMinute,
        Severity severity,
        int healthyMinutes,
        long seenMinute,
        Map<Integer, Double> heldTo,
        @Nullable String doubt,
        @Nullable Boolean edited) {

    public boolean fires() {
        return firedMinute != null;
    }

    AlertState seenNoLaterThan(long minute) {
        long seen = Math.min(seenMinute, minute);
        return new AlertState(
                domain, key, sinceMinute, firedMinute, severity, healthyMinutes, seen, heldTo, doubt, edited);
    }

    /** For a state that fires. */
    AlertState afterAnEdit() {
        return new AlertState(
                domain, key, sinceMinute, firedMinute, severity, healthyMinutes, seenMinute, heldTo, doubt, true);
    }
}
