package io.catamount.server.internal.settings;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads a YAML file of settings. A list or a map is turned into the comma-separated form that its flag takes. */
final class ConfigFile {
    private static final long MAX_BYTES = 1 << 20;

    private final Path file;
    private final YAMLParser yaml;

    private ConfigFile(Path file, YAMLParser yaml) {
        this.file = file;
        this.yaml = yaml;
    }

    /** The values by setting name. A key with no value is left out. */
    static Map<String, SettingValue> read(Path file) {
        try {
            if (Files.size(file) > MAX_BYTES) {
                throw new SettingException(file + " is larger than 1 MB, so it is no configuration file");
            }
            try (InputStream in = Files.newInputStream(file);
                    YAMLParser yaml = new YAMLFactory().createParser(new UnicodeReader(in))) {
                yaml.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
                return new ConfigFile(file, yaml).readSettings();
            }
        } catch (NoSuchFileException e) {
            throw new SettingException("the configuration file " + file + " does not exist", e);
        } catch (JsonProcessingException e) {
            throw new SettingException(file + describe(e), e);
        } catch (IOException e) {
            throw new SettingException("cannot read the configuration file " + file + ": " + e, e);
        }
    }

    private static String describe(JsonProcessingException e) {
        if (e.getCause() != null && e.getCause().getCause() instanceof CharacterCodingException) {
            return " is not UTF-8 text; save it as UTF-8";
        }
        if (e.getCause() instanceof MarkedYAMLException marked) {
            return " line " + (marked.getProblemMark().getLine() + 1) + ": " + marked.getProblem();
        }
        return (e.getLocation() == null ? "" : " line " + e.getLocation().getLineNr()) + ": " + e.getOriginalMessage();
    }

    private Map<String, SettingValue> readSettings() throws IOException {
        Map<String, SettingValue> settings = new HashMap<>();
        JsonToken first = yaml.nextToken();
        if (first == JsonToken.START_OBJECT) {
            while (yaml.nextToken() == JsonToken.FIELD_NAME) {
                readSetting(settings);
            }
        } else if (!isBlank()) {
            throw new SettingException(
                    here() + ": expected lines such as \"port: 2280\", with an ASCII colon and space");
        }
        while (yaml.nextToken() != null) {
            if (!isBlank()) {
                throw new SettingException(here() + ": a second document begins; keep all settings in one");
            }
        }
        return settings;
    }

    private void readSetting(Map<String, SettingValue> settings) throws IOException {
        String key = yaml.currentName();
        String where = here();
        Setting<?> setting = Setting.ALL.stream()
                .filter(each -> SpellingSuggester.plain(each.name()).equals(SpellingSuggester.plain(key)))
                .findFirst()
                .orElseThrow(() -> new SettingException(where + ": unknown setting \"" + key + "\""
                        + SpellingSuggester.hint(key, Setting.ALL.stream().map(Setting::name))));
        JsonToken token = yaml.nextToken();
        if (setting.equals(Setting.DATA_DIR)
                && token == JsonToken.VALUE_NULL
                && yaml.getText().equals("~")) {
            throw new SettingException(
                    where + ": in YAML a bare ~ means no value; write \"~/\" for the home directory");
        }
        if (isBlank()) {
            return;
        }
        String text = Setting.PLURAL.contains(setting) && token.isStructStart() ? readItems(setting) : scalar();
        SettingValue earlier = settings.put(setting.name(), new SettingValue(text, where + ": " + setting.name()));
        if (earlier != null) {
            throw new SettingException(where + ": a setting is given twice; see " + earlier.where());
        }
    }

    /** A list's items may themselves be pairs, as in {@code - shop: 0.1}. */
    private String readItems(Setting<?> setting) throws IOException {
        List<String> items = new ArrayList<>();
        for (JsonToken token = yaml.nextToken(); !token.isStructEnd(); token = yaml.nextToken()) {
            if (token == JsonToken.FIELD_NAME) {
                if (!setting.placeholder().contains("=")) {
                    throw new SettingException(here() + ": " + setting.name() + " must be a list of plain values");
                }
                String key = yaml.currentName();
                yaml.nextToken();
                items.add(key + "=" + scalar());
            } else {
                items.add(token == JsonToken.START_OBJECT ? readItems(setting) : scalar());
            }
        }
        return String.join(",", items);
    }

    private String scalar() throws IOException {
        if (!yaml.currentToken().isScalarValue() || yaml.isCurrentAlias()) {
            throw new SettingException(here() + ": expected a plain value");
        }
        return yaml.getText();
    }

    private boolean isBlank() throws IOException {
        JsonToken token = yaml.currentToken();
        return token == null || token == JsonToken.VALUE_NULL || yaml.getText().isEmpty();
    }

    private String here() {
        return file + " line " + yaml.currentTokenLocation().getLineNr();
    }
}
