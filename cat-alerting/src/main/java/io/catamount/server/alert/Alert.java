package io.catamount.server.alert;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.alerting.internal.AlertIds;
import java.net.URLEncoder;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An alert, as a {@link Notification} tells of it.
 *
 * @param id the same from its firing to its end, though its severity may rise
 * @param domain empty for the server's own trouble
 * @param labels what tells it from the rule's other alerts in that domain, such as a host or an environment
 * @param endedMillis null while it fires
 * @param summary a sentence with the value and the threshold
 * @param findings the likeliest causes, as sentences. They may come some minutes after it fired
 * @param owner the team that had the service when it fired
 */
public record Alert(
        String id,
        String rule,
        String domain,
        Map<String, String> labels,
        Severity severity,
        Status status,
        long firedMillis,
        @Nullable Long endedMillis,
        String summary,
        @Nullable Double value,
        @Nullable Double threshold,
        List<String> findings,
        String chartUrl,
        @Nullable String traceUrl,
        @Nullable String owner,
        @Nullable String runbookUrl) {

    /** One that no team owns. */
    public Alert(
            String id,
            String rule,
            String domain,
            Map<String, String> labels,
            Severity severity,
            Status status,
            long firedMillis,
            @Nullable Long endedMillis,
            String summary,
            @Nullable Double value,
            @Nullable Double threshold,
            List<String> findings,
            String chartUrl,
            @Nullable String traceUrl) {
        this(
                id,
                rule,
                domain,
                labels,
                severity,
                status,
                firedMillis,
                endedMillis,
                summary,
                value,
                threshold,
                findings,
                chartUrl,
                traceUrl,
                null,
                null);
    }

    /** The lesser first. */
    public enum Severity {
        WARNING,
        CRITICAL;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Whether the alert fires, or how it ended. */
    public enum Status {
        FIRING,
        /** Healthy data was seen. */
        RESOLVED,
        /** It ended without a recovery: its rule was removed, or its data never came back. */
        LAPSED;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public Alert {
        labels = Map.copyOf(labels);
        findings = List.copyOf(findings);
    }

    /**
     * The alert's page in the console, where it can be acknowledged. Empty for the alerts that are not stored: a test
     * message, and the alert that the store is down.
     */
    public String alertUrl() {
        int page = chartUrl.indexOf("#/");
        return page < 0 || AlertIds.isStoreOutage(id)
                ? ""
                : chartUrl.substring(0, page) + "#/alert?id=" + URLEncoder.encode(id, UTF_8);
    }
}
