package io.catamount.catctl.catimport;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.catamount.consumer.internal.history.ImportedHour;
import io.catamount.server.internal.catimport.ImportedReport;
import io.catamount.server.internal.web.RouteBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An hour in the form that the server's route takes. What does not fit in one request is left out, and listed. */
final class HourBody {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** CAT keeps no type for a slow call. These kinds are each of one, or of its older name. */
    private static final Map<String, String> TYPE_OF_PROBLEM = Map.of(
            "long-url", "URL",
            "long-sql", "SQL",
            "long-call", "Call",
            "long-service", "Service",
            "long-cache", ImportedHour.UNKNOWN,
            "error", ImportedHour.UNKNOWN);

    final Map<String, Object> fields = new LinkedHashMap<>();

    /** What some calls lack: names, hosts or minutes. */
    final Set<String> lacking = new TreeSet<>();

    private final ImportedReport kind;
    private final List<TypeBreakdown> types = new ArrayList<>();
    private boolean withMinutes;
    private boolean shortened;

    HourBody(CatHour hour, Map<String, String> labels, boolean minutesAreKept) {
        this(hour, labels, minutesAreKept, RouteBuilder.MAX_LARGE_BODY_BYTES);
    }

    HourBody(CatHour hour, Map<String, String> labels, boolean minutesAreKept, int maxBytes) {
        kind = hour.kind;
        withMinutes = minutesAreKept;
        hour.byType().forEach((type, given) -> types.add(new TypeBreakdown(type, given)));
        fields.putAll(labels);
        fields.putAll(Map.of("domain", hour.domain, "report", kind.label(), "hour", hour.hourMillis));
        if (fill() > maxBytes) {
            shortened = true;
            types.forEach(TypeBreakdown::forgetHosts);
            if (fill() > maxBytes) {
                withMinutes = false;
                if (fill() > maxBytes) {
                    throw new ImportException("it is over 8 MB, even without its hosts and minutes");
                }
                lacking.add("minutes");
            }
        }
    }

    long count() {
        return types.stream().mapToLong(TypeBreakdown::count).sum();
    }

    /** Whether something was left out to make it fit. */
    boolean isShortened() {
        return shortened;
    }

    /** Returns the size in bytes. */
    private int fill() {
        List<Map<String, Object>> rows = new ArrayList<>();
        List<Map<String, Object>> subtotals = new ArrayList<>();
        boolean problems = kind == ImportedReport.PROBLEM;
        lacking.clear();
        for (TypeBreakdown type : types) {
            type.sumsBy(key -> key).forEach((key, calls) -> rows.add(row(key, calls, problems)));
            if (!problems) {
                type.sumsBy(key -> key.withHost(null)).forEach((key, calls) -> subtotals.add(row(key, calls, true)));
                type.sumsBy(key -> key.withName(null)).forEach((key, calls) -> subtotals.add(row(key, calls, true)));
                type.sumsBy(CatKey::wholeType).forEach((key, calls) -> subtotals.add(row(key, calls, false)));
            }
        }
        fields.putAll(Map.of("rows", rows, "subtotals", subtotals));
        try {
            return JSON.writeValueAsBytes(fields).length;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Map<String, Object> row(CatKey key, CatFigures calls, boolean isByMinute) {
        Map<String, Object> row = new LinkedHashMap<>();
        row.put("type", key.type());
        putKey(row, "name", key.name());
        putKey(row, "host", key.host());
        row.put("count", calls.count());
        if (calls.failures() > 0) {
            row.put("failures", calls.failures());
        }
        if (kind == ImportedReport.PROBLEM) {
            describeProblem(row, key.type(), calls);
        } else if (kind == ImportedReport.TRANSACTION) {
            row.put("durationsMs", brief(Stream.of(calls.sum(), calls.min(), calls.max(), calls.squares())));
            if (!calls.percentiles().isEmpty()) {
                row.put("percentilesMs", brief(calls.percentiles().stream()));
            }
        }
        if (isByMinute && withMinutes) {
            if (calls.minutes().isEmpty()) {
                lacking.add("minutes");
            }
            row.put(
                    "minutes",
                    calls.minutes().entrySet().stream().map(this::minute).toList());
        }
        return row;
    }

    private void putKey(Map<String, Object> row, String dimension, @Nullable String value) {
        if (value != null) {
            row.put(dimension, value);
        }
        if (ImportedHour.UNKNOWN.equals(value)) {
            lacking.add(dimension + "s");
        }
    }

    /** CAT files a failed transaction under its own type, and any other problem under its kind. */
    private static void describeProblem(Map<String, Object> row, String catType, CatFigures calls) {
        row.put("kind", TYPE_OF_PROBLEM.containsKey(catType) ? catType : "failure");
        row.put("type", TYPE_OF_PROBLEM.getOrDefault(catType, catType));
        if (TYPE_OF_PROBLEM.containsKey(catType) && !catType.equals("error")) {
            row.put(
                    "steps",
                    calls.steps().entrySet().stream()
                            .map(step -> List.of(step.getKey(), step.getValue()))
                            .toList());
        }
    }

    private List<Number> minute(Map.Entry<Integer, CatFigures> minute) {
        CatFigures calls = minute.getValue();
        List<Number> figures = new ArrayList<>(List.of(minute.getKey(), calls.count(), calls.failures()));
        if (kind == ImportedReport.TRANSACTION) {
            figures.addAll(brief(
                    Stream.concat(Stream.of(calls.sum(), calls.min(), calls.max()), calls.percentiles().stream())));
        }
        return figures;
    }

    /** Most are whole, and then take no decimal point. */
    private static List<Number> brief(Stream<Double> figures) {
        return figures.<Number>map(value -> value == (double) value.longValue() ? (Number) value.longValue() : value)
                .toList();
    }
}
