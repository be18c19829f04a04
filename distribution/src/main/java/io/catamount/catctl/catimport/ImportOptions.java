package io.catamount.catctl.catimport;

import io.catamount.consumer.store.Resolution;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What to import, and how.
 *
 * @param domains the only ones whose history is wanted, unless there are none
 * @param givenZone CAT's time zone, which its reports and rules do not state
 */
public record ImportOptions(
        List<Path> paths,
        Optional<String> catUrl,
        List<String> domains,
        Optional<Long> fromMillis,
        Optional<Long> toMillis,
        Optional<ZoneId> givenZone,
        Map<String, String> labels,
        boolean dryRun) {
    ZoneId zone() {
        return givenZone.orElse(ZoneOffset.UTC);
    }

    /** The parameters that name a domain's service to the server. */
    Map<String, String> serviceOf(String domain) {
        Map<String, String> parameters = new TreeMap<>(labels);
        parameters.put("domain", domain);
        return parameters;
    }

    boolean wants(String domain, long hourMillis) {
        return (domains.isEmpty() || domains.contains(domain))
                && hourMillis + Resolution.HOUR.millis() > fromMillis.orElse(Long.MIN_VALUE)
                && hourMillis < toMillis.orElse(Long.MAX_VALUE);
    }
}
