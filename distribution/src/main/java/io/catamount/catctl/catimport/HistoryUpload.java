package io.catamount.catctl.catimport;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.consumer.internal.history.ImportedHour;
import io.catamount.server.internal.catimport.ImportedReport;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Sends hours to the server, passes over those that it has, and sums up for each domain what became of them. */
final class HistoryUpload {
    /** After so many in a row, the fault is not in the reports. */
    private static final int MAX_FAILURES_IN_A_ROW = 10;

    final long fromMillis;
    final long toMillis;
    private final long minutesFromMillis;
    private final ImportTarget server;
    private final ImportOptions options;
    private final ImportOutput output;
    private final Map<String, DomainHistory> domains = new TreeMap<>();
    private int failures;
    private int failuresInARow;

    /** What the server had of a domain, and what this run has done. */
    private static final class DomainHistory {
        final Map<List<Object>, Long> stored = new HashMap<>();
        final Set<Long> counted = new HashSet<>();
        final Map<ImportedReport, Long> calls = new TreeMap<>();

        /** By the words that the summary has for them. */
        final Map<String, NavigableSet<Long>> hours = new LinkedHashMap<>();

        void note(String outcome, long hourMillis) {
            hours.computeIfAbsent(outcome, absent -> new TreeSet<>()).add(hourMillis);
        }
    }

    HistoryUpload(ImportTarget server, ImportOptions options, ImportOutput output) {
        this.server = server;
        this.options = options;
        this.output = output;
        JsonNode window = server.get("imports");
        fromMillis = window.path("from").asLong();
        minutesFromMillis = window.path("minutesFrom").asLong();
        toMillis = window.path("to").asLong();
    }

    boolean keepsMinutes(long hourMillis) {
        return hourMillis >= minutesFromMillis;
    }

    private DomainHistory historyOf(String domain) {
        return domains.computeIfAbsent(domain, absent -> {
            JsonNode state = server.get("imports", options.serviceOf(domain));
            DomainHistory history = new DomainHistory();
            for (ImportedReport kind : ImportedReport.values()) {
                state.path("imported")
                        .path(kind.label())
                        .forEach(pair -> history.stored.put(
                                List.of(kind, pair.path(0).asLong()),
                                pair.path(1).asLong()));
            }
            state.path("counted").forEach(hour -> history.counted.add(hour.asLong()));
            return history;
        });
    }

    /** Whether the server has numbers for that hour already, which is then noted. A report that came empty is not enough. */
    boolean passesOver(ImportedReport kind, String domain, long hourMillis) {
        DomainHistory history = historyOf(domain);
        String outcome = history.stored.getOrDefault(List.of(kind, hourMillis), 0L) > 0
                ? "present"
                : history.counted.contains(hourMillis) ? "counted" : "";
        if (!outcome.isEmpty()) {
            history.note(wordsFor(outcome), hourMillis);
        }
        return !outcome.isEmpty();
    }

    /** Notes that a running CAT gave nothing for these reports of an hour. */
    void noteEmpty(String reports, String domain, long hourMillis) {
        historyOf(domain).note("CAT gave no " + reports + ", and the next run asks again", hourMillis);
    }

    private String wordsFor(String outcome) {
        return switch (outcome) {
            case "present" -> "imported before, and left as it is";
            case "counted" -> "counted by both, so Catamount's numbers are kept and CAT's are not imported";
            default -> options.dryRun() ? "would be imported" : "imported";
        };
    }

    void send(CatHour hour) {
        DomainHistory history = historyOf(hour.domain);
        long start = hour.hourMillis;
        if (start < fromMillis || start >= toMillis) {
            failures++;
            history.note(
                    start < fromMillis
                            ? "refused, as the server keeps reports only from " + Instant.ofEpochMilli(fromMillis)
                                    + " (see report-retention)"
                            : "refused, as it is not over yet",
                    start);
            return;
        }
        HourBody body = new HourBody(hour, options.labels(), keepsMinutes(start));
        Long earlier = history.stored.get(List.of(hour.kind, start));
        if (earlier != null && earlier == 0 && body.count() == 0) {
            history.note(wordsFor("present"), start);
            return;
        }
        if (passesOver(hour.kind, hour.domain, start)) {
            if (earlier != null && earlier != body.count()) {
                output.line(describe(hour.kind, hour.domain, start) + ": the " + earlier
                        + " calls that were imported before are kept, and not these " + body.count());
            }
            return;
        }
        String outcome = options.dryRun()
                ? "imported"
                : server.post("imports", body.fields).path("outcome").asText();
        history.note(wordsFor(outcome), start);
        if (outcome.equals("imported")) {
            history.calls.merge(hour.kind, body.count(), Long::sum);
            String why = body.isShortened() ? "as the report is over 8 MB with them" : "which CAT did not give";
            body.lacking.forEach(
                    what -> history.note("without the " + what + " of some " + hour.kind.label() + "s, " + why, start));
            if (!keepsMinutes(start)) {
                history.note("without minutes, which the server keeps for less long (see minute-retention)", start);
            }
        }
    }

    static String describe(ImportedReport kind, String domain, long hourMillis) {
        return "the " + kind.label() + " report of " + domain + " from " + Instant.ofEpochMilli(hourMillis);
    }

    /** Does work whose failure is listed and leaves the rest to go on. */
    void attempt(String what, Runnable work) {
        try {
            work.run();
            failuresInARow = 0;
        } catch (ImportException e) {
            fail(what, e);
            if (options.catUrl().isPresent() && ++failuresInARow == MAX_FAILURES_IN_A_ROW) {
                throw new ImportException(
                        "stopped after " + failuresInARow + " failures in a row; run it again to go on", e);
            }
        }
    }

    void fail(String what, ImportException why) {
        failures++;
        output.line("Failed: " + what + ": " + why.getMessage());
    }

    int failures() {
        return failures;
    }

    void summarize() {
        domains.forEach((domain, history) -> {
            history.hours.forEach(
                    (outcome, hours) -> output.line(domain + ": " + ImportedHour.describe(hours) + ": " + outcome));
            if (!history.calls.isEmpty()) {
                output.line(history.calls.entrySet().stream()
                        .map(calls -> calls.getValue() + " " + calls.getKey().label() + "s")
                        .collect(Collectors.joining(", ", domain + ": that is ", "")));
            }
        });
        if (domains.values().stream().allMatch(history -> history.hours.isEmpty())) {
            output.line("No history was found.");
        }
    }
}
