package io.catamount.server.internal.catimport;

import io.catamount.common.internal.input.FieldChecks;
import io.catamount.consumer.internal.history.GivenPercentiles;
import io.catamount.consumer.store.Resolution;
import java.util.List;
import java.util.regex.Pattern;

/** Validates an imported hour's figures. Each method throws a {@link BadFieldException}. */
final class ImportChecker {
    /** The body's size is the tighter limit. */
    private static final int MAX_ROWS = 200_000;

    private static final int MAX_STEPS = 100;

    /** With these, sums over all rows stay within a long. */
    private static final double MAX_COUNT = 1e13;

    private static final double MAX_SUM_MS = 1e15;
    private static final double MAX_SQUARES = 1e30;
    private static final Pattern KIND = Pattern.compile("error|failure|long-(url|sql|call|service|cache)");

    private ImportChecker() {}

    static void check(ImportBody body) {
        FieldChecks.require(body.hour() == Resolution.HOUR.floor(body.hour()), "hour", "give the start of an hour.");
        FieldChecks.each("rows", body.rows(), MAX_ROWS, (path, row) -> {
            FieldChecks.require(row.name().isPresent() && row.host().isPresent(), path, "give a name and a host.");
            check(path, row, body.report());
        });
        FieldChecks.each("subtotals", body.subtotals().orElse(List.of()), MAX_ROWS, (path, row) -> {
            FieldChecks.require(
                    row.name().isEmpty() || row.host().isEmpty(), path, "a subtotal has no name, or no host.");
            check(path, row, body.report());
        });
    }

    private static void check(String path, ImportBody.Row row, ImportedReport report) {
        boolean timed = report == ImportedReport.TRANSACTION;
        FieldChecks.require(
                report == ImportedReport.PROBLEM
                        ? row.kind().filter(KIND.asMatchPredicate()).isPresent()
                        : row.kind().isEmpty(),
                path + ".kind",
                "a problem needs one of the report's kinds, and nothing else takes it.");
        FieldChecks.between(path + ".count", (double) row.count(), 1, MAX_COUNT);
        FieldChecks.between(path + ".failures", (double) row.failures().orElse(0L), 0, (double) row.count());
        FieldChecks.require(
                row.durationsMs().isPresent() == timed,
                path + ".durationsMs",
                "a transaction needs them, and nothing else takes them.");
        row.durationsMs().ifPresent(figures -> {
            hasSize(path + ".durationsMs", figures, 4);
            durations(path + ".durationsMs", figures.subList(0, 3));
            FieldChecks.between(path + ".durationsMs", figures.get(3), 0, MAX_SQUARES);
        });
        row.percentilesMs().ifPresent(figures -> {
            hasSize(path + ".percentilesMs", figures, GivenPercentiles.RANKS);
            figures.forEach(ms -> FieldChecks.between(path + ".percentilesMs", ms, 0, MAX_SUM_MS));
        });
        FieldChecks.each(path + ".steps", row.steps().orElse(List.of()), MAX_STEPS, (at, step) -> {
            hasSize(at, step, 2);
            FieldChecks.between(at, step.get(0), 0, MAX_SUM_MS);
            whole(at, step.get(1), 1, (double) row.count());
        });
        FieldChecks.each(path + ".minutes", row.minutes().orElse(List.of()), 60, (at, minute) -> {
            hasSize(at, minute, !timed ? 3 : minute.size() > 6 ? 6 + GivenPercentiles.RANKS : 6);
            whole(at, minute.get(0), 0, 59);
            whole(at, minute.get(1), 1, (double) row.count());
            whole(at, minute.get(2), 0, minute.get(1));
            if (timed) {
                durations(at, minute.subList(3, minute.size()));
            }
        });
    }

    /** The sum, the least and the most come first. */
    private static void durations(String path, List<Double> figures) {
        figures.forEach(ms -> FieldChecks.between(path, ms, 0, MAX_SUM_MS));
        FieldChecks.require(figures.get(1) <= figures.get(2), path, "the least duration is above the most.");
    }

    private static void hasSize(String path, List<Double> figures, int size) {
        FieldChecks.require(figures.size() == size, path, "give " + size + " numbers.");
    }

    private static void whole(String path, double value, double least, double most) {
        FieldChecks.between(path, value, least, most);
        FieldChecks.require(value == Math.rint(value), path, "a minute or a count is a whole number.");
    }
}
