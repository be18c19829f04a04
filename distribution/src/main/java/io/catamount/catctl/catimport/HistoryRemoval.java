package io.catamount.catctl.catimport;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.consumer.internal.history.ImportedHour;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/** One run of {@code catctl import-cat --undo}. Each hour goes whole, so a run that is stopped can be repeated. */
public final class HistoryRemoval {
    private final ImportTarget server;
    private final ImportOptions options;
    private final ImportOutput output;
    private boolean foundAny;
    private boolean keptAny;

    public HistoryRemoval(ImportTarget server, ImportOptions options, ImportOutput output) {
        this.server = server;
        this.options = options;
        this.output = output;
    }

    /** Throws an {@link ImportException} if an hour had to stay, once all else is done. */
    public void run() {
        List<String> domains = options.domains().isEmpty()
                ? server.get("domains")
                        .path("domains")
                        .valueStream()
                        .map(domain -> domain.path("name").asText())
                        .distinct()
                        .toList()
                : options.domains();
        domains.forEach(this::remove);
        output.line(
                !foundAny
                        ? "No imported history was found. Give the same --environment and --namespace as to the import."
                        : options.dryRun()
                                ? "Nothing was changed: this was a dry run."
                                : "Imported rules and settings stay as they are.");
        if (keptAny) {
            throw new ImportException("not all could be removed, as listed above");
        }
    }

    private void remove(String domain) {
        NavigableSet<Long> removed = new TreeSet<>();
        NavigableSet<Long> kept = new TreeSet<>();
        try {
            for (JsonNode listed :
                    server.get("imports", options.serviceOf(domain)).path("removable")) {
                long hour = listed.asLong();
                if (options.wants(domain, hour)) {
                    output.progress(domain + ", the hour from " + Instant.ofEpochMilli(hour));
                    (options.dryRun() || remove(domain, hour) ? removed : kept).add(hour);
                }
            }
        } finally {
            list(domain, removed, options.dryRun() ? "would be removed" : "removed");
            list(domain, kept, "kept, as the server has added late calls of its own, or the stored counts are damaged");
        }
        keptAny |= !kept.isEmpty();
    }

    private boolean remove(String domain, long hourMillis) {
        Map<String, String> parameters = options.serviceOf(domain);
        parameters.put("hour", Instant.ofEpochMilli(hourMillis).toString());
        return server.delete("imports", parameters).path("outcome").asText().equals("removed");
    }

    private void list(String domain, NavigableSet<Long> hours, String outcome) {
        if (!hours.isEmpty()) {
            foundAny = true;
            output.line(domain + ": " + ImportedHour.describe(hours) + ": " + outcome);
        }
    }
}
