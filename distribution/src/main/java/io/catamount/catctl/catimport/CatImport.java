package io.catamount.catctl.catimport;

import io.catamount.server.internal.catimport.ImportedReport;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One run of {@code catctl import-cat}. The configuration goes first, so that its patterns fold the history's names. */
public final class CatImport {
    private final ImportTarget server;
    private final ImportOptions options;
    private final ImportOutput output;
    private final SavedExports exports;
    private final Map<Path, ConfigElement> configuration = new LinkedHashMap<>();
    private int unreadable;

    public CatImport(ImportTarget server, ImportOptions options, ImportOutput output) {
        this.server = server;
        this.options = options;
        this.output = output;
        exports = new SavedExports(options);
    }

    /** Throws an {@link ImportException} if anything failed, once all else is done. */
    public void run() {
        Optional<CatClient> cat = options.catUrl().map(url -> new CatClient(url, options.zone()));
        options.paths().stream()
                .flatMap(path -> filesIn(path).stream())
                .distinct()
                .forEach(this::sort);
        if (cat.isEmpty() && exports.isEmpty() && configuration.isEmpty()) {
            throw new ImportException("found no report or configuration of CAT's to import");
        }
        if (!configuration.isEmpty()) {
            new CatConfiguration(server, options).carryOver(configuration, output);
        }
        int failures = unreadable + (cat.isEmpty() && exports.isEmpty() ? 0 : importHistory(cat));
        if (options.dryRun()) {
            output.line("Nothing was changed: this was a dry run.");
        }
        if (failures > 0) {
            throw new ImportException(
                    "not all could be imported, as listed above; a second run takes only what is missing");
        }
    }

    private int importHistory(Optional<CatClient> cat) {
        HistoryUpload upload = new HistoryUpload(server, options, output);
        try {
            cat.ifPresent(client -> new RunningCat(client, options, upload, output).run());
            exports.sendTo(upload, output);
        } finally {
            upload.summarize();
        }
        return upload.failures();
    }

    private static List<Path> filesIn(Path path) {
        try (Stream<Path> all = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
            return all.filter(Files::isRegularFile)
                    .map(Path::normalize)
                    .sorted()
                    .toList();
        } catch (NoSuchFileException e) {
            throw new ImportException(path + " does not exist", e);
        } catch (IOException | UncheckedIOException e) {
            throw new ImportException("cannot read " + path + ": " + e.getMessage(), e);
        }
    }

    /** Tells a file's kind by its root. */
    private void sort(Path file) {
        output.progress(file.toString());
        boolean isXml = file.toString().matches("(?is).*\\.xml(\\.gz)?");
        try (InputStream bytes = Files.newInputStream(file)) {
            XmlCursor xml = new XmlCursor(bytes);
            isXml = true;
            Optional<ImportedReport> kind = CatDocument.kindOf(xml.name());
            if (kind.isPresent()) {
                addReport(file, new CatDocument(kind.get(), xml));
            } else if (CatConfiguration.ROOTS.contains(xml.name())) {
                configuration.put(file, ConfigElement.read(xml));
            } else {
                output.line("Not carried over: " + file + ": <" + xml.name()
                        + "> is none of the reports or settings that are imported");
            }
        } catch (IOException | ImportException e) {
            boolean failed = isXml || e instanceof IOException;
            unreadable += failed ? 1 : 0;
            output.line(
                    failed
                            ? "Failed: " + file + ": " + (e instanceof IOException ? e.toString() : e.getMessage())
                            : "Not carried over: " + file + ": only XML is read");
        }
    }

    private void addReport(Path file, CatDocument report) {
        if (report.isOfOneHour()) {
            exports.add(file, report);
        } else {
            output.line("Not carried over: " + file
                    + ": it is not of one hour, and a longer report cannot be divided into its hours");
        }
    }
}
