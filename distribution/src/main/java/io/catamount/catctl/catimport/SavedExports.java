package io.catamount.catctl.catimport;

import io.catamount.consumer.store.Resolution;
import io.catamount.server.internal.catimport.ImportedReport;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Imports saved reports. Files are first grouped by their headers, so that only one hour at a time is in memory. */
final class SavedExports {
    private static final long HOUR_MILLIS = Resolution.HOUR.millis();

    /** No two zones are further apart. An id beyond that is of a client that numbers its hours otherwise. */
    private static final long WIDEST_OFFSET_MILLIS = Duration.ofHours(26).toMillis();

    /** Fewer may all be of trees that began just before the hour. */
    private static final int TELLING_IDS = 3;

    private final ImportOptions options;
    private final Map<Header, List<Path>> files = new LinkedHashMap<>();

    private record Header(ImportedReport kind, String domain, LocalDateTime start) {}

    SavedExports(ImportOptions options) {
        this.options = options;
    }

    void add(Path file, CatDocument document) {
        if (options.domains().isEmpty() || options.domains().contains(document.domain)) {
            files.computeIfAbsent(
                            new Header(document.kind, document.domain, document.start.orElseThrow()),
                            absent -> new ArrayList<>())
                    .add(file);
        }
    }

    boolean isEmpty() {
        return files.isEmpty();
    }

    void sendTo(HistoryUpload upload, ImportOutput output) {
        int done = 0;
        for (Map.Entry<Header, List<Path>> group : files.entrySet()) {
            Header header = group.getKey();
            String what = "the " + header.kind.label() + " report of " + header.domain + " from " + header.start;
            output.progress("report " + ++done + " of " + files.size() + ": " + what);
            // An hour is imported once, so one bad file holds back the others of its hour.
            upload.attempt(
                    what,
                    () -> hoursOf(header, group.getValue()).stream()
                            .filter(hour -> options.wants(hour.domain, hour.hourMillis))
                            .forEach(upload::send));
        }
    }

    /** One, unless the clocks went back and two hours began at that time. */
    private Collection<CatHour> hoursOf(Header header, List<Path> group) {
        Map<Long, CatHour> hours = new TreeMap<>();
        for (Path file : group) {
            try (InputStream bytes = Files.newInputStream(file)) {
                CatDocument document = new CatDocument(header.kind, new XmlCursor(bytes)).readFigures();
                if (!document.figures.isEmpty() || options.givenZone().isPresent()) {
                    hours.computeIfAbsent(
                                    hourOf(header.start, document.idHours),
                                    start -> new CatHour(header.kind, header.domain, start))
                            .add(document);
                }
            } catch (IOException | ImportException e) {
                throw new ImportException(file + ": " + e.getMessage(), e);
            }
        }
        return hours.values();
    }

    /** An export does not state its zone, but its message ids tell whether the one that we go by is right. */
    private long hourOf(LocalDateTime start, List<Long> idHours) {
        List<Long> candidates = options.zone().getRules().getValidOffsets(start).stream()
                .map(offset -> start.toInstant(offset).toEpochMilli())
                .filter(millis -> millis % HOUR_MILLIS == 0)
                .sorted(Comparator.comparingInt(millis -> -Collections.frequency(idHours, millis)))
                .toList();
        long inUtc = start.toInstant(ZoneOffset.UTC).toEpochMilli();
        List<Long> telling = idHours.stream()
                .filter(hour -> Math.abs(hour - inUtc) <= WIDEST_OFFSET_MILLIS)
                .sorted()
                .toList();
        boolean confirmed = !candidates.isEmpty() && telling.contains(candidates.get(0));
        boolean trusted = options.givenZone().isPresent()
                && candidates.size() == 1
                && telling.size() < TELLING_IDS
                && telling.stream().allMatch(hour -> hour == candidates.get(0) - HOUR_MILLIS);
        if (confirmed || trusted) {
            return candidates.get(0);
        }
        throw new ImportException(
                telling.isEmpty()
                        ? "it does not tell which hour " + start + " is; give CAT's time zone as --zone"
                        : "its message ids are of the hour from "
                                + Instant.ofEpochMilli(telling.get(telling.size() / 2))
                                + ", which is not " + start + " in "
                                + options.zone().normalized()
                                + "; give CAT's time zone as --zone");
    }
}
