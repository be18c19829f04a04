package io.catamount.catctl.catimport;

import io.catamount.consumer.store.Resolution;
import io.catamount.server.internal.catimport.ImportedReport;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Imports the hours of a running CAT, the newest first.
 *
 * <p>CAT answers for an old hour with all that it has stored, whatever the page asks for. The hour that has just ended it
 * filters: names come only with a type, and minutes only with a name too, though any name brings those of all.
 */
final class RunningCat {
    private static final long HOUR_MILLIS = Resolution.HOUR.millis();

    private final CatClient cat;
    private final ImportOptions options;
    private final HistoryUpload upload;
    private final ImportOutput output;

    RunningCat(CatClient cat, ImportOptions options, HistoryUpload upload, ImportOutput output) {
        this.cat = cat;
        this.options = options;
        this.upload = upload;
        this.output = output;
    }

    void run() {
        long over = Math.min(cat.currentHour(), upload.toMillis);
        long to = Math.min(over, options.toMillis().map(Resolution.HOUR::ceil).orElse(over));
        long from = options.fromMillis().map(Resolution.HOUR::floor).orElse(upload.fromMillis);
        if (from < upload.fromMillis) {
            upload.fail(
                    "the hours from " + Instant.ofEpochMilli(from),
                    new ImportException("the server keeps reports only from " + Instant.ofEpochMilli(upload.fromMillis)
                            + " (see report-retention)"));
            from = upload.fromMillis;
        }
        if (options.toMillis().orElse(Long.MAX_VALUE) > over) {
            output.line("The hour from " + Instant.ofEpochMilli(over) + " is not over, and is left for a later run.");
        }
        for (long start = to - HOUR_MILLIS; start >= from; start -= HOUR_MILLIS) {
            importHour(start, "hour " + (to - start) / HOUR_MILLIS + " of " + (to - from) / HOUR_MILLIS);
        }
    }

    private void importHour(long hourMillis, String place) {
        String progress = place + ", from " + Instant.ofEpochMilli(hourMillis);
        output.progress(progress);
        List<String> domains = new ArrayList<>(options.domains());
        if (domains.isEmpty()) {
            upload.attempt(
                    "the domains of " + Instant.ofEpochMilli(hourMillis),
                    () -> domains.addAll(cat.domains(hourMillis)));
        }
        for (String domain : domains) {
            output.progress(progress + ": " + domain);
            importDomain(domain, hourMillis);
        }
    }

    /**
     * An empty report is stored only beside one that has calls, so that a domain that CAT lacks is not made up. Each run asks
     * for it again, as CAT also answers so while it restarts, and until it has stored the hour.
     */
    private void importDomain(String domain, long hourMillis) {
        List<CatHour> fetched = new ArrayList<>();
        boolean hasCalls = false;
        for (ImportedReport kind : ImportedReport.values()) {
            if (upload.passesOver(kind, domain, hourMillis)) {
                hasCalls = true;
            } else {
                upload.attempt(
                        HistoryUpload.describe(kind, domain, hourMillis),
                        () -> fetched.add(fetch(new CatHour(kind, domain, hourMillis))));
            }
        }
        List<CatHour> empty =
                fetched.stream().filter(hour -> hour.byType().isEmpty()).toList();
        if (hasCalls || empty.size() < fetched.size()) {
            fetched.forEach(hour ->
                    upload.attempt(HistoryUpload.describe(hour.kind, domain, hourMillis), () -> upload.send(hour)));
            empty.forEach(hour -> upload.noteEmpty(hour.kind.label() + "s", domain, hourMillis));
        } else if (!empty.isEmpty()) {
            upload.noteEmpty("calls", domain, hourMillis);
        }
    }

    private CatHour fetch(CatHour hour) {
        hour.add(cat.report(hour, "op", "view", "ip", CatDocument.ALL));
        boolean withMinutes = upload.keepsMinutes(hour.hourMillis);
        for (Map.Entry<String, Map<CatKey, CatFigures>> type : hour.byType().entrySet()) {
            if (!new TypeBreakdown(type.getKey(), type.getValue()).isComplete(withMinutes)
                    && fetchType(hour, type.getKey(), type.getValue())) {
                break;
            }
        }
        return hour;
    }

    /** True if an answer had more than was asked for, and so all that there is. */
    private boolean fetchType(CatHour hour, String type, Map<CatKey, CatFigures> given) {
        if (hour.kind == ImportedReport.PROBLEM) {
            CatDocument graph = cat.report(hour, "op", "hourlyGraph", "ip", CatDocument.ALL, "type", type);
            hour.add(graph);
            return graph.figures.keySet().stream().anyMatch(key -> !key.type().equals(type));
        }
        if (hour.hosts.size() != 1 && given.keySet().stream().allMatch(key -> key.name() == null)) {
            hour.add(cat.report(hour, "op", "view", "ip", CatDocument.ALL, "type", type));
        }
        for (String host : List.copyOf(hour.hosts)) {
            // With no name, CAT would add up the names and count each twice.
            CatDocument graphs = cat.report(hour, "op", "graphs", "ip", host, "type", type, "name", "*");
            hour.add(graphs);
            if (graphs.figures.keySet().stream()
                    .anyMatch(key -> key.isLeaf() && !(type.equals(key.type()) && host.equals(key.host())))) {
                return true;
            }
        }
        return false;
    }
}
