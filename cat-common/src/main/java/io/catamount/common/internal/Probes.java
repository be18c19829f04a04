package io.catamount.common.internal;

import java.util.regex.Pattern;

/** Tells health checks and scrapes of metrics from users' requests. */
public final class Probes {
    private static final Pattern NAME = Pattern.compile("(?i)(?:(?:GET|HEAD) )?(?:"
            + "(?:/[\\w.-]+)?/(?:actuator|management|q)/(?:health(?:/.*)?|prometheus|metrics)"
            + "|(?:/api|/_|/-|/internal)?/_?(?:health(?:z|y|-?check)?|livez|liveness|readyz?|readiness|startupz?)(?:/(?:live|ready|startup|liveness|readiness))?/?"
            + "|(?:/internal)?/(?:metrics|ping)/?"
            + "|/?grpc\\.health\\.v1\\.Health/\\w+)");

    private static final String[] AGENTS = {
        "kube-probe/",
        "Prometheus/",
        "vm_promscrape",
        "GrafanaAgent/",
        "Alloy/",
        "ELB-HealthChecker/",
        "GoogleHC/",
        "Envoy/HC",
        "Consul Health Check"
    };

    private Probes() {}

    /** Whether a request's route, path or RPC method is one that only probes call. */
    public static boolean isName(String name) {
        return name.length() < 100 && NAME.matcher(name).matches();
    }

    public static boolean isUserAgent(byte[] text, int from, int to) {
        for (String agent : AGENTS) {
            if (to - from >= agent.length()
                    && text[from] == agent.charAt(0)
                    && Ascii.startsWith(text, from, to, agent)) {
                return true;
            }
        }
        return false;
    }
}
