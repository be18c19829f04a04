package io.catamount.alerting.internal.rule;

import io.catamount.common.message.ServiceKey;
import io.catamount.server.alert.Alert;
import java.util.Map;
import java.util.TreeMap;

/** An alert has its service's plain name as its domain, and the environment and the namespace among its labels. */
public final class AlertServices {
    private AlertServices() {}

    public static ServiceKey of(Alert alert) {
        return ServiceKey.of(alert.domain(), alert.labels());
    }

    public static String nameOf(String domain) {
        return ServiceKey.parse(domain).name();
    }

    /** The values of a rule's dimensions, and the domain's labels. */
    public static Map<String, String> labelsOf(String domain, Map<String, String> values) {
        Map<String, String> labels = new TreeMap<>(values);
        labels.putAll(ServiceKey.parse(domain).labels());
        return labels;
    }
}
