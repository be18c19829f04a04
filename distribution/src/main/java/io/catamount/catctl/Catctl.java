package io.catamount.catctl;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.server.internal.settings.UserPaths;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** The entry point of {@code bin/catctl}. Every failure ends as one line on standard error. */
@Command(
        name = "catctl",
        description =
                "Shows a Catamount server's reports, traces, diagnoses and alerts, judges deploys, applies its alert rules, imports from CAT, resets lost passwords, and copies and checks what it has stored.",
        subcommands = {
            ReportCommand.class,
            DiagnoseCommand.class,
            ChangesCommand.class,
            DeployCommand.class,
            VerdictCommand.class,
            TraceCommand.class,
            TracesCommand.class,
            DomainsCommand.class,
            StateCommand.class,
            RetireCommand.class,
            AlertsCommand.class,
            ApplyCommand.class,
            ExportCommand.class,
            ImportCatCommand.class,
            ResetPasswordCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            MigrateCommand.class,
            ReopenCommand.class,
            VerifyCommand.class
        })
public final class Catctl {
    private static final Map<String, String> VARIABLE_OF_FLAG = Map.of(
            "--url",
            "CAT_URL",
            "--token",
            "CAT_ADMIN_TOKEN",
            "--data-dir",
            "CAT_DATA_DIR",
            "--ca-file",
            "CAT_CA_FILE",
            "--store-url",
            "CAT_STORE_URL",
            "restore --to",
            "CAT_STORE_URL",
            "migrate --to",
            "CAT_STORE_URL",
            "migrate --from",
            "CAT_SOURCE_URL",
            "reopen --from",
            "CAT_SOURCE_URL");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Catctl() {}

    public static void main(String[] arguments) {
        PrintWriter out = new PrintWriter(new OutputStreamWriter(System.out, UTF_8));
        PrintWriter err = new PrintWriter(new OutputStreamWriter(System.err, UTF_8));
        System.exit(run(System.getenv(), out, err, arguments));
    }

    /** Returns the exit status. */
    static int run(Map<String, String> environment, PrintWriter out, PrintWriter err, String... arguments) {
        int status = new CommandLine(new Catctl())
                .setOut(out)
                .setErr(err)
                // A name may well begin with an at sign.
                .setExpandAtFiles(false)
                .setSubcommandsCaseInsensitive(true)
                .setOptionsCaseInsensitive(true)
                .registerConverter(Path.class, Catctl::path)
                .setDefaultValueProvider(argument -> {
                    String variable = argument instanceof OptionSpec option ? variableOf(option) : null;
                    String value = variable == null ? null : environment.get(variable);
                    return value == null || value.isBlank() ? null : value.strip();
                })
                .setParameterExceptionHandler((e, given) -> {
                    String command = e.getCommandLine().getCommandSpec().qualifiedName();
                    return fail(err, e.getMessage() + "; see " + command + " --help", ExitCode.USAGE);
                })
                .setExecutionExceptionHandler((e, command, parsed) -> fail(
                        err,
                        e instanceof CommandException || e instanceof TypeConversionException
                                ? String.valueOf(e.getMessage())
                                : e.toString(),
                        ExitCode.SOFTWARE))
                .execute(arguments);
        out.flush();
        err.flush();
        return status;
    }

    static Path path(String text) {
        try {
            return UserPaths.of(text);
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException("\"" + text + "\" must be " + e.getMessage());
        }
    }

    private static @Nullable String variableOf(OptionSpec option) {
        return VARIABLE_OF_FLAG.getOrDefault(
                option.command().name() + " " + option.longestName(), VARIABLE_OF_FLAG.get(option.longestName()));
    }

    private static int fail(PrintWriter err, String message, int status) {
        err.println("catctl: " + TerminalText.safe(message));
        return status;
    }
}
