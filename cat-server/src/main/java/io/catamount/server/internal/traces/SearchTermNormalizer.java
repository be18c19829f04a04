package io.catamount.server.internal.traces;

import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.trace.TraceQuery;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Spells a search's host, type and name as the domain's reports do. The log's index knows only exact spellings, so a
 * search that ignored letter case itself would have to read every block.
 */
final class SearchTermNormalizer {
    private final Reports reports;
    private final TraceQuery typed;

    SearchTermNormalizer(Reports reports, TraceQuery typed) {
        this.reports = reports;
        this.typed = typed;
    }

    TraceQuery corrected() {
        String type = spell(typed.type(), "type", Map.of());
        return new TraceQuery(
                typed.domain(),
                typed.fromMillis(),
                typed.toMillis(),
                spell(typed.host(), "host", Map.of()),
                type,
                spell(typed.name(), "name", type == null ? Map.of() : Map.of("type", type)),
                typed.failed(),
                typed.minMicros(),
                typed.text(),
                typed.limit(),
                typed.after(),
                typed.filters());
    }

    /** The exact spelling if the reports have it, and otherwise the busiest that is like it. */
    private @Nullable String spell(@Nullable String text, String dimension, Map<String, String> filters) {
        if (text == null || text.isBlank()) {
            return null;
        }
        String stripped = text.strip();
        ReportQuery query = new ReportQuery(typed.domain(), typed.fromMillis(), typed.toMillis(), filters)
                .withRowsFor(List.of(dimension));
        List<String> spellings = Stream.of("transaction", "event")
                .flatMap(report -> reports.query(report, query).rows().stream())
                .flatMap(row -> like(String.valueOf(row.get(dimension)), stripped).stream())
                .toList();
        return spellings.contains(text)
                ? text
                : spellings.isEmpty() || spellings.contains(stripped) ? stripped : spellings.get(0);
    }

    /** Where the known name has a folded segment, such as <code>{num}</code>, the typed one may have an id, and keeps it. */
    private static Optional<String> like(String known, String text) {
        if (known.strip().equalsIgnoreCase(text)) {
            return Optional.of(known);
        }
        String[] segments = known.split("/", -1);
        String[] typedSegments = text.split("/", -1);
        if (segments.length != typedSegments.length || segments.length == 1) {
            return Optional.empty();
        }
        for (int i = 0; i < segments.length; i++) {
            if (!segments[i].equalsIgnoreCase(typedSegments[i])) {
                if (!segments[i].startsWith("{")) {
                    return Optional.empty();
                }
                segments[i] = typedSegments[i];
            }
        }
        return Optional.of(String.join("/", segments));
    }
}
