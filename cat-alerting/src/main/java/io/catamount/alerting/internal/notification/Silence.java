package io.catamount.alerting.internal.notification;

import io.catamount.alerting.internal.rule.AlertServices;
import io.catamount.alerting.internal.rule.ServicePattern;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.internal.input.PastedText;
import io.catamount.consumer.internal.access.Glob;
import io.catamount.consumer.internal.access.GlobList;
import io.catamount.server.alert.Alert;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Keeps the alerts that match all its patterns from being sent for a while. They are still evaluated and listed. */
public record Silence(
        String id,
        String rule,
        String domain,
        Map<String, String> labels,
        @Doc(Doc.TIME) long from,
        @Doc(Doc.TIME) long to,
        String comment,
        String createdBy) {
    public Silence {
        rule = GlobList.normalize(rule);
        domain = GlobList.normalize(domain);
        labels = new LinkedHashMap<>(labels);
        labels.replaceAll((name, pattern) -> PastedText.strip(pattern));
    }

    Silence withRenames(Map<String, String> renamed) {
        return new Silence(id, GlobList.withRenames(rule, renamed), domain, labels, from, to, comment, createdBy);
    }

    /** Whether the other asks for the same from now on, as a form that is submitted twice does. */
    boolean repeats(Silence other, long nowMillis) {
        return Math.max(from, nowMillis) == Math.max(other.from, nowMillis)
                && equals(new Silence(
                        id, other.rule, other.domain, other.labels, from, other.to, other.comment, other.createdBy));
    }

    boolean matches(Alert alert, long nowMillis) {
        return from <= nowMillis
                && nowMillis < to
                && new GlobList(rule).matches(alert.rule())
                && new ServicePattern(domain, Optional.empty(), Optional.empty()).matches(AlertServices.of(alert))
                && labels.entrySet().stream()
                        .allMatch(label -> alert.labels().containsKey(label.getKey())
                                && new Glob(label.getValue())
                                        .matches(PastedText.strip(alert.labels().getOrDefault(label.getKey(), ""))));
    }
}
