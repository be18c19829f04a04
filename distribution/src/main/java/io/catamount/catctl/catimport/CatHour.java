package io.catamount.catctl.catimport;

import io.catamount.server.internal.catimport.ImportedReport;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** All that some documents say of one hour of one domain's report. They may overlap, and each may give only some of it. */
final class CatHour {
    final ImportedReport kind;
    final String domain;
    final long hourMillis;
    final Set<String> hosts = new TreeSet<>();
    private final Map<CatKey, CatFigures> given = new LinkedHashMap<>();

    CatHour(ImportedReport kind, String domain, long hourMillis) {
        this.kind = kind;
        this.domain = domain;
        this.hourMillis = hourMillis;
    }

    void add(CatDocument document) {
        hosts.addAll(document.hosts);
        document.figures.forEach((key, calls) -> {
            // CAT lists every heartbeat among its problems.
            if (kind != ImportedReport.PROBLEM || !key.type().equals("heartbeat")) {
                given.merge(key, calls, CatFigures::orBetter);
            }
        });
    }

    /** What was given, by type. With one host, what is said of all hosts is said of that one. */
    Map<String, Map<CatKey, CatFigures>> byType() {
        String only = hosts.size() == 1 ? hosts.iterator().next() : null;
        Map<String, Map<CatKey, CatFigures>> types = new TreeMap<>();
        given.forEach((key, calls) -> types.computeIfAbsent(key.type(), type -> new LinkedHashMap<>())
                .merge(only == null ? key : key.withHost(only), calls, CatFigures::orBetter));
        return types;
    }
}
