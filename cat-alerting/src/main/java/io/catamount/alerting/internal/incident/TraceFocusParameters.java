package io.catamount.alerting.internal.incident;

import io.catamount.alerting.internal.rule.RuleSource;
import io.catamount.analyzers.internal.diagnosis.Evidence;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The parameters by which an alert's link to a trace selects the call that the alert is about. */
final class TraceFocusParameters {
    private static final List<String> NAMING_A_SPAN = List.of("type", "name", "fingerprint", "host");

    private TraceFocusParameters() {}

    /** For a trace that came from the rule's own rows. */
    static Map<String, String> ofRule(RuleSource source, String measure, String domain, Map<String, String> values) {
        String role = switch (source) {
            case REQUESTS -> "request";
            case TRANSACTION -> "transaction";
            case EVENT -> "event";
            case EXCEPTION -> "error";
            case HEARTBEAT, INSTANCE, BUSINESS, DEPLOY, SERVER -> "";
        };
        Map<String, String> focus = inDomain(domain, role.isEmpty() ? Map.of() : values);
        if (!role.isEmpty()) {
            focus.put("role", role);
        }
        if (source.isTimed() && !measure.matches("count|perSecond|blocked.*")) {
            focus.put("blame", measure.startsWith("failure") ? "failure" : "time");
        }
        return focus;
    }

    static Map<String, String> ofEvidence(Evidence evidence) {
        Map<String, String> focus = inDomain(evidence.key().toString(), evidence.subject());
        String callee = evidence.subject().get("callee");
        if (callee != null) {
            focus.put("peer", callee);
        }
        if (evidence.kind().isAboutTime() || evidence.kind() == Evidence.Kind.FAILURES) {
            focus.put("blame", evidence.kind().isAboutTime() ? "time" : "failure");
        }
        return focus;
    }

    private static Map<String, String> inDomain(String domain, Map<String, String> values) {
        Map<String, String> focus = new TreeMap<>(values);
        focus.keySet().retainAll(NAMING_A_SPAN);
        focus.replace("fingerprint", "", "none");
        focus.put("domain", domain);
        return focus;
    }
}
