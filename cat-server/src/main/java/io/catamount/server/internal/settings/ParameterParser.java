package io.catamount.server.internal.settings;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Works out the settings, once: a flag wins over a variable, a variable over the file, and the file over the default. */
public final class ParameterParser {
    private static final Logger LOG = LoggerFactory.getLogger(ParameterParser.class);
    private static final String CONFIG_VARIABLE = "CAT_CONFIG";
    private static final String DEMO_DATA_DIR = "demo-data";

    /** These belong to clients and to catctl, which may share the server's environment. */
    private static final Set<String> OTHER_VARIABLES =
            Set.of("CAT_HOME", "CAT_URL", "CAT_DOMAIN", "CAT_SERVERS", "CAT_TLS", "CAT_CA_FILE");

    private final CommandLine command =
            new CommandLine(commandSpec()).setExpandAtFiles(false).setOptionsCaseInsensitive(true);
    private final CommandLine.ParseResult flags;
    private final Map<String, String> environment;

    /** Throws {@link SettingException} for a bad command line. */
    public ParameterParser(List<String> arguments, Map<String, String> environment) {
        this.environment = environment;
        try {
            flags = command.parseArgs(arguments.toArray(String[]::new));
        } catch (CommandLine.UnmatchedArgumentException e) {
            String typed = e.getUnmatched().get(0).replaceAll("=.*", "");
            throw new SettingException(
                    "unknown setting \"" + typed + "\""
                            + SpellingSuggester.hint(typed, Setting.ALL.stream().map(Setting::flag)),
                    e);
        } catch (CommandLine.ParameterException e) {
            throw new SettingException(String.valueOf(e.getMessage()), e);
        }
    }

    /** The text asked for by {@code --help} or {@code --version}, if either was. */
    public Optional<String> information(String version) {
        if (flags.isUsageHelpRequested()) {
            return Optional.of(
                    command.getUsageMessage(CommandLine.Help.Ansi.OFF).stripTrailing());
        }
        return flags.isVersionHelpRequested() ? Optional.of("Catamount " + version) : Optional.empty();
    }

    /** Throws {@link SettingException} naming the setting that is wrong and where it was given. */
    public Settings settings() {
        checkVariables();
        Map<String, SettingValue> file = given("--config", CONFIG_VARIABLE)
                .map(path -> ConfigFile.read(parse(path, true, text -> UserPaths.of(unquoted(text)))))
                .orElse(Map.of());
        Map<String, Object> values = new HashMap<>();
        for (Setting<?> setting : Setting.ALL) {
            values.put(setting.name(), value(setting, file, setting.fallback()));
        }
        if (value(Setting.DEMO, file, Setting.DEMO.fallback())) {
            values.put(Setting.DATA_DIR.name(), value(Setting.DATA_DIR, file, DEMO_DATA_DIR));
        }
        return new Settings(values).checked();
    }

    private <T> T value(Setting<T> setting, Map<String, SettingValue> file, String fallback) {
        Optional<SettingValue> typed =
                given(setting.flag(), setting.variable()).or(() -> Optional.ofNullable(file.get(setting.name())));
        Setting<Optional<Path>> inAFile = Setting.SECRET_FILES.get(setting);
        Optional<SettingValue> read =
                inAFile == null ? Optional.empty() : value(inAFile, file, "").map(path -> secretIn(path, inAFile));
        if (typed.isPresent() && read.isPresent()) {
            throw new SettingException(typed.get().where() + " and " + setting.name() + "-file are both given");
        }
        // A quote may be part of a secret or of an expression.
        boolean verbatim =
                setting.name().matches(".*-(token|key|pattern|secret|password)") && !setting.equals(Setting.TLS_KEY);
        return parse(
                typed.or(() -> read).orElse(new SettingValue(fallback, setting.name())),
                inAFile == null && !setting.equals(Setting.S3_URL),
                text -> setting.parser().apply(verbatim ? text : unquoted(text)));
    }

    /** An empty file is refused, as an empty ingest token would open the server. */
    private static SettingValue secretIn(Path path, Setting<?> setting) {
        try {
            String text = Files.readString(path).replace("\uFEFF", "");
            if (text.isBlank()) {
                throw new SettingException(setting.name() + " names " + path + ", which is empty");
            }
            return new SettingValue(text, "the text of " + path);
        } catch (IOException e) {
            throw new SettingException(setting.name() + " cannot be read: " + e, e);
        }
    }

    /** Docker's files of variables, unlike a shell, leave the quotes around a value. */
    private static String unquoted(String text) {
        return text.matches("\"[^\"]*\"|'[^']*'")
                ? text.substring(1, text.length() - 1).strip()
                : text;
    }

    private static <T> T parse(SettingValue given, boolean mayBeShown, Function<String, T> parser) {
        try {
            return parser.apply(given.text().strip());
        } catch (IllegalArgumentException e) {
            String shown = mayBeShown ? ", not \"" + given.text() + "\"" : "";
            throw new SettingException(given.where() + " must be " + e.getMessage() + shown, e);
        }
    }

    private Optional<SettingValue> given(String flag, String variable) {
        if (flags.hasMatchedOption(flag)) {
            return Optional.of(
                    new SettingValue(flags.<Object>matchedOptionValue(flag, "").toString(), flag));
        }
        return Optional.ofNullable(environment.get(variable))
                .filter(text -> !text.isBlank())
                .map(text -> new SettingValue(text, variable));
    }

    /** Other programs use the prefix too, so only a near miss of one of ours is taken for a mistake. */
    private void checkVariables() {
        List<String> known = Stream.concat(Setting.ALL.stream().map(Setting::variable), Stream.of(CONFIG_VARIABLE))
                .toList();
        for (String name : new TreeSet<>(environment.keySet())) {
            if (name.startsWith("CAT_") && !known.contains(name) && !OTHER_VARIABLES.contains(name)) {
                String hint = SpellingSuggester.hint(name, known.stream());
                if (!hint.isEmpty()) {
                    throw new SettingException("unknown setting " + name + " in the environment" + hint);
                }
                LOG.warn("Ignoring the variable {}, which is no setting of this server", name);
            }
        }
    }

    private static CommandSpec commandSpec() {
        CommandSpec spec = CommandSpec.create().name("cat-server");
        spec.usageMessage()
                .abbreviateSynopsis(true)
                .sortOptions(false)
                .width(110)
                .longOptionsMaxWidth(34)
                .description("Each setting is also a key in the YAML file and a variable: --http-port, http-port,"
                        + " CAT_HTTP_PORT. A flag wins over a variable, and a variable over the file.");
        spec.addOption(option("--config", "FILE", "A YAML file of settings."));
        for (Setting<?> setting : Setting.ALL) {
            String fallback =
                    setting.fallback().isEmpty() || setting.placeholder().isEmpty()
                            ? ""
                            : " Default: " + setting.fallback();
            spec.addOption(option(setting.flag(), setting.placeholder(), setting.help() + fallback));
        }
        spec.addOption(OptionSpec.builder("--help")
                .usageHelp(true)
                .description("Shows this.")
                .build());
        spec.addOption(OptionSpec.builder("--version")
                .versionHelp(true)
                .description("Shows the version.")
                .build());
        return spec;
    }

    private static OptionSpec option(String flag, String placeholder, String help) {
        return OptionSpec.builder(flag)
                .type(placeholder.isEmpty() ? boolean.class : String.class)
                .paramLabel(placeholder)
                .description(help)
                .build();
    }
}
