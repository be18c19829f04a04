package io.catamount.server.internal.catimport;

import io.catamount.common.internal.KeyLength;
import io.catamount.consumer.internal.history.GivenPercentiles;
import io.catamount.consumer.internal.history.ImportedCalls;
import io.catamount.consumer.internal.history.ImportedHour;
import io.catamount.consumer.store.Resolution;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns a checked {@link ImportBody} into the reports' own keys and units. For one use. */
final class ImportConverter {
    private final ImportBody body;
    private final ImportedNames names;
    private final Map<Group, ImportBody.Row> groups = new HashMap<>();

    /** For a subtotal that has no percentiles, the busiest of its rows that has. */
    private final Map<Group, ImportBody.Row> busiest = new HashMap<>();

    /** A row or a subtotal, under CAT's names. */
    private record Group(String type, Optional<String> name, Optional<String> host) {
        /** The row's own group, then the wider ones. */
        static Stream<Group> around(ImportBody.Row row) {
            return Stream.of(
                            new Group(row.type(), row.name(), row.host()),
                            new Group(row.type(), row.name(), Optional.empty()),
                            new Group(row.type(), Optional.empty(), row.host()),
                            new Group(row.type(), Optional.empty(), Optional.empty()))
                    .distinct();
        }

        static Group of(ImportBody.Row row) {
            return new Group(row.type(), row.name(), row.host());
        }
    }

    ImportConverter(ImportBody body, ImportedNames names) {
        this.body = body;
        this.names = names;
        everyRow().filter(row -> !row.curveMs().isEmpty()).forEach(row -> {
            groups.put(Group.of(row), row);
            Group.around(row)
                    .forEach(group ->
                            busiest.merge(group, row, (one, other) -> one.count() >= other.count() ? one : other));
        });
    }

    private Stream<ImportBody.Row> everyRow() {
        return Stream.concat(body.rows().stream(), body.subtotals().orElse(List.of()).stream());
    }

    ImportedHour convert(String domain, boolean withMinutes) {
        List<ImportedHour.Row> minutes = new ArrayList<>();
        everyRow().filter(row -> withMinutes && row.minutes().isPresent()).forEach(row -> {
            Map<String, String> key = keyOf(row);
            List<Long> curve = curveOf(row);
            row.minutes()
                    .orElseThrow()
                    .forEach(minute -> minutes.add(new ImportedHour.Row(key, minuteOf(row, minute, curve))));
        });
        return new ImportedHour(
                body.report().label(),
                domain,
                body.hour(),
                body.rows().stream()
                        .map(row -> new ImportedHour.Row(keyOf(row), hourOf(row)))
                        .toList(),
                minutes);
    }

    private Map<String, String> keyOf(ImportBody.Row row) {
        Map<String, String> key = new HashMap<>();
        key.put("type", names.typeOf(row.type()));
        row.name().ifPresent(name -> key.put("name", names.nameOf(row.type(), name)));
        row.host().ifPresent(host -> key.put("host", KeyLength.shorten(host)));
        // An empty fingerprint would say that the error had no stack.
        row.kind()
                .ifPresent(kind -> key.putAll(
                        Map.of("kind", kind, "fingerprint", kind.equals("error") ? ImportedHour.UNKNOWN : "")));
        return key;
    }

    private ImportedCalls hourOf(ImportBody.Row row) {
        List<Double> durations = row.durationsMs().orElse(List.of(0.0, 0.0, 0.0, 0.0));
        List<Long> starts = row.minutes().orElse(List.of()).stream()
                .map(this::startOf)
                .sorted()
                .toList();
        return new ImportedCalls(
                row.count(),
                row.failures().orElse(0L),
                micros(durations.get(0)),
                durations.get(3) * 1e6,
                micros(durations.get(1)),
                micros(durations.get(2)),
                curveOf(row),
                Group.around(row)
                        .flatMap(group -> Stream.ofNullable(groups.get(group)))
                        .map(group -> given(group, body.hour(), group.count(), group.curveMs()))
                        .toList(),
                row.steps().orElse(List.of()).stream()
                        .collect(Collectors.toMap(
                                step -> micros(step.get(0)), step -> step.get(1).longValue(), Long::sum)),
                starts.isEmpty() ? body.hour() : starts.get(0),
                starts.isEmpty() ? body.hour() : starts.get(starts.size() - 1));
    }

    /** CAT keeps neither squares nor steps by the minute, and percentiles only for some types. The hour's stand in. */
    private ImportedCalls minuteOf(ImportBody.Row row, List<Double> minute, List<Long> curveOfHour) {
        long count = minute.get(1).longValue();
        List<Double> durations = minute.size() > 3 ? minute.subList(3, minute.size()) : List.of(0.0, 0.0, 0.0);
        List<Double> percentiles = durations.subList(3, durations.size());
        double mean = durations.get(0) / (double) count;
        double widest = (durations.get(2) - mean) * (mean - durations.get(1));
        double variance = Math.max(0, Math.min(varianceOf(row), widest));
        long start = startOf(minute);
        return new ImportedCalls(
                count,
                minute.get(2).longValue(),
                micros(durations.get(0)),
                (mean * mean + variance) * (double) count * 1e6,
                micros(durations.get(1)),
                micros(durations.get(2)),
                percentiles.isEmpty() ? curveOfHour : micros(percentiles),
                percentiles.isEmpty() ? List.of() : List.of(given(row, start, count, percentiles)),
                row.steps().orElse(List.of()).stream()
                        .map(step -> micros(step.get(0)))
                        .min(Long::compare)
                        .map(lowest -> Map.of(lowest, count))
                        .orElse(Map.of()),
                start,
                start);
    }

    private static double varianceOf(ImportBody.Row row) {
        double count = (double) row.count();
        return row.durationsMs()
                .map(durations -> durations.get(3) / count - Math.pow(durations.get(0) / count, 2))
                .orElse(0.0);
    }

    private List<Long> curveOf(ImportBody.Row row) {
        return Group.around(row)
                .flatMap(group -> Stream.ofNullable(groups.getOrDefault(group, busiest.get(group))))
                .findFirst()
                .map(nearest -> micros(nearest.curveMs()))
                .orElse(List.of());
    }

    private static GivenPercentiles given(ImportBody.Row group, long startMillis, long count, List<Double> ms) {
        return new GivenPercentiles(
                Objects.hash(group.type(), group.name(), group.host(), startMillis), count, micros(ms));
    }

    private long startOf(List<Double> minute) {
        return body.hour() + minute.get(0).longValue() * Resolution.MINUTE.millis();
    }

    private static List<Long> micros(List<Double> ms) {
        return ms.stream().map(ImportConverter::micros).toList();
    }

    private static long micros(double ms) {
        return Math.round(ms * 1_000);
    }
}
