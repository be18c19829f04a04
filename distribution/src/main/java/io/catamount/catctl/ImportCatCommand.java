package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.catctl.catimport.CatImport;
import io.catamount.catctl.catimport.HistoryRemoval;
import io.catamount.catctl.catimport.ImportException;
import io.catamount.catctl.catimport.ImportOptions;
import io.catamount.catctl.catimport.ImportOutput;
import io.catamount.catctl.catimport.ImportTarget;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(
        name = "import-cat",
        description = "Import CAT's transaction, event and problem history, and its rules and settings.")
final class ImportCatCommand extends ServerCommand {
    @Parameters(
            paramLabel = "PATH",
            description = "Files and folders of CAT's saved reports and configuration, as XML, gzipped or not.")
    List<Path> paths = new ArrayList<>();

    @Option(names = "--cat", paramLabel = "URL", description = "A running CAT 3.x, whose reports are read.")
    @Nullable
    String cat;

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description = "CAT's time zone, as Asia/Shanghai or +08:00. Default: UTC.")
    @Nullable
    String zone;

    @Option(
            names = "--domain",
            paramLabel = "DOMAIN",
            split = ",",
            description = "Only the history of these. Default: all.")
    List<String> domains = new ArrayList<>();

    @Option(
            names = "--from",
            paramLabel = "TIME",
            description =
                    "As 2026-01-31, 2026-01-31T09:00Z or epoch milliseconds. Default: as far back as the server keeps reports.")
    @Nullable
    String from;

    @Option(
            names = "--to",
            paramLabel = "TIME",
            description = "The end, not included. Default: the last hour that is over.")
    @Nullable
    String to;

    @Mixin
    LabelOptions labels = new LabelOptions();

    @Option(names = "--dry-run", description = "List what would be imported and what cannot be, but change nothing.")
    boolean dryRun;

    @Option(names = "--undo", description = "Remove the hours that were imported for these domains, times and labels.")
    boolean undo;

    @Override
    public void run() {
        ImportOptions options = options();
        ProgressPrinter printer = new ProgressPrinter(spec);
        ImportOutput output = new ImportOutput() {
            @Override
            public void line(String text) {
                printer.finish(text);
                spec.commandLine().getOut().flush();
            }

            @Override
            public void progress(String text) {
                printer.show("Reading", TerminalText.safe(text));
            }
        };
        try {
            Target server = new Target(connect());
            if (undo) {
                new HistoryRemoval(server, options, output).run();
            } else {
                new CatImport(server, options, output).run();
            }
        } catch (ImportException e) {
            throw new CommandException(String.valueOf(e.getMessage()), e);
        }
    }

    private ImportOptions options() {
        boolean hasSource = cat != null || !paths.isEmpty();
        if (undo && hasSource) {
            throw new ParameterException(
                    spec.commandLine(),
                    "--undo takes neither --cat nor files; narrow it with --domain, --from and --to");
        }
        if (!undo && !hasSource) {
            throw new ParameterException(spec.commandLine(), "give --cat, or files or folders");
        }
        Optional<ZoneId> catZone = Optional.ofNullable(zone).map(text -> parse("--zone", text, ZoneId::of));
        Function<String, Long> time = text -> millisOf(text, catZone.orElse(ZoneOffset.UTC));
        Optional<Long> start = Optional.ofNullable(from).map(text -> parse("--from", text, time));
        Optional<Long> end = Optional.ofNullable(to).map(text -> parse("--to", text, time));
        if (start.orElse(Long.MIN_VALUE) >= end.orElse(Long.MAX_VALUE)) {
            throw new ParameterException(spec.commandLine(), "--from must be before --to");
        }
        Map<String, String> given = new TreeMap<>();
        Optional.ofNullable(labels.environment).ifPresent(value -> given.put("environment", value));
        Optional.ofNullable(labels.namespace).ifPresent(value -> given.put("namespace", value));
        List<String> wanted = domains.stream().map(String::strip).distinct().toList();
        return new ImportOptions(paths, Optional.ofNullable(cat), wanted, start, end, catZone, given, dryRun);
    }

    private <T> T parse(String flag, String text, Function<String, T> parser) {
        try {
            return parser.apply(text.strip());
        } catch (DateTimeException | ArithmeticException e) {
            String expected = flag.equals("--zone") ? "Asia/Shanghai or +08:00" : "2026-01-31 or 2026-01-31T09:00Z";
            throw new ParameterException(
                    spec.commandLine(), flag + " must be like " + expected + ", not \"" + text + "\"", e);
        }
    }

    /** A time with no offset is on CAT's clock. */
    private static long millisOf(String text, ZoneId catZone) {
        if (text.matches("\\d{12,14}")) {
            return Long.parseLong(text);
        }
        String time = text.contains("T") ? text : text + "T00:00";
        return Instant.from(DateTimeFormatter.ISO_DATE_TIME.withZone(catZone).parse(time))
                .toEpochMilli();
    }

    private record Target(ApiClient client) implements ImportTarget {
        @Override
        public JsonNode get(String path, Map<String, String> parameters) {
            return call(() -> client.get(withQuery(path, parameters)));
        }

        @Override
        public void create(String collection, String name, Map<String, ?> fields) {
            put(collection + "/" + ApiClient.escape(name) + "?new=true", fields);
        }

        @Override
        public JsonNode delete(String path, Map<String, String> parameters) {
            return call(() -> client.delete(withQuery(path, parameters)));
        }

        private static String withQuery(String path, Map<String, String> parameters) {
            StringJoiner query = new StringJoiner("&", path + "?", "").setEmptyValue(path);
            parameters.forEach((name, value) -> DomainCommand.add(query, name, value));
            return query.toString();
        }

        @Override
        public void put(String path, Map<String, ?> fields) {
            call(() -> client.put(path, fields));
        }

        @Override
        public JsonNode post(String path, Map<String, ?> fields) {
            return call(() -> client.post(path, fields));
        }

        /** A refusal may be of one report. With no answer at all, there is no point in going on. */
        private static JsonNode call(Supplier<ApiClient.Answer> request) {
            try {
                return request.get().json();
            } catch (CommandException e) {
                throw e.getCause() == null ? new ImportException(String.valueOf(e.getMessage()), e) : e;
            }
        }
    }
}
