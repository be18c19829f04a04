package io.catamount.alerting.internal.engine;

import io.catamount.server.alert.Alert;
import java.util.Map;

/** An alert that breaches, but has not done so for long enough. */
public record PendingAlert(
        String rule, String domain, Map<String, String> labels, Alert.Severity severity, long sinceMillis) {}
