package io.catamount.alerting.internal.incident;

import io.catamount.server.alert.Alert;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes an {@link Alert}, or a changed copy of one. For one thread. */
public final class AlertBuilder {
    private final String id;
    private final String domain;
    private final Map<String, String> labels;
    private final long firedMillis;
    private String rule = "";
    private Alert.Severity severity = Alert.Severity.WARNING;
    private Alert.Status status = Alert.Status.FIRING;
    private @Nullable Long endedMillis;
    private String summary = "";
    private @Nullable Double value;
    private @Nullable Double threshold;
    private List<String> findings = List.of();
    private String chartUrl = "";
    private @Nullable String traceUrl;
    private @Nullable String owner;
    private @Nullable String runbookUrl;

    /** Takes what never changes in an alert's life. It begins as a firing warning. */
    public AlertBuilder(String id, String domain, Map<String, String> labels, long firedMillis) {
        this.id = id;
        this.domain = domain;
        this.labels = labels;
        this.firedMillis = firedMillis;
    }

    public static AlertBuilder from(Alert alert) {
        return new AlertBuilder(alert.id(), alert.domain(), alert.labels(), alert.firedMillis())
                .rule(alert.rule())
                .severity(alert.severity())
                .status(alert.status(), alert.endedMillis())
                .summary(alert.summary())
                .measured(alert.value(), alert.threshold())
                .findings(alert.findings())
                .links(alert.chartUrl(), alert.traceUrl())
                .owner(alert.owner(), alert.runbookUrl());
    }

    public AlertBuilder rule(String rule) {
        this.rule = rule;
        return this;
    }

    public AlertBuilder severity(Alert.Severity severity) {
        this.severity = severity;
        return this;
    }

    public AlertBuilder status(Alert.Status status, @Nullable Long endedMillis) {
        this.status = status;
        this.endedMillis = endedMillis;
        return this;
    }

    public AlertBuilder summary(String summary) {
        this.summary = summary;
        return this;
    }

    AlertBuilder measured(@Nullable Double value, @Nullable Double threshold) {
        this.value = value;
        this.threshold = threshold;
        return this;
    }

    AlertBuilder findings(List<String> findings) {
        this.findings = findings;
        return this;
    }

    public AlertBuilder links(String chartUrl, @Nullable String traceUrl) {
        this.chartUrl = chartUrl;
        this.traceUrl = traceUrl;
        return this;
    }

    AlertBuilder owner(@Nullable String team, @Nullable String runbook) {
        owner = team;
        runbookUrl = runbook;
        return this;
    }

    public Alert build() {
        return new Alert(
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
                owner,
                runbookUrl);
    }
}
