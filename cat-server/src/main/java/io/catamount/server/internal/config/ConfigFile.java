package io.catamount.server.internal.config;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.error.MarkedYAMLException;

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
    static Map<String, Given> read(Path file) {
        try {
            if (Files.size(file) > MAX_BYTES) {
                throw new SettingException(file + " is larger than 1 MB, so it is no configuration file");
            }
            try (YAMLParser yaml = new YAMLFactory().createParser(Files.readString(file))) {
                yaml.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
                return new ConfigFile(file, yaml).readSettings();
            }
        } catch (NoSuchFileException e) {
            throw new SettingException("the configuration file " + file + " does not exist", e);
        } catch (CharacterCodingException e) {
            throw new SettingException(file + " is not UTF-8 text; save it as UTF-8", e);
        } catch (JsonProcessingException e) {
            throw new SettingException(file + describe(e), e);
        } catch (IOException e) {
            throw new SettingException("cannot read the configuration file " + file + ": " + e, e);
        }
    }

    private static String describe(JsonProcessingException e) {
        if (e.getCause() instanceof MarkedYAMLException marked) {
            return " line " + (marked.getProblemMark().getLine() + 1) + ": " + marked.getProblem();
        }
        return (e.getLocation() == null ? "" : " line " + e.getLocation().getLineNr()) + ": " + e.getOriginalMessage();
    }

    private Map<String, Given> readSettings() throws IOException {
        Map<String, Given> settings = new HashMap<>();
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

    private void readSetting(Map<String, Given> settings) throws IOException {
        String name = yaml.currentName();
        String where = here();
        if (Setting.ALL.stream().noneMatch(setting -> setting.name().equals(name))) {
            throw new SettingException(where + ": unknown setting \"" + name + "\""
                    + Spelling.hint(name, Setting.ALL.stream().map(Setting::name)));
        }
        JsonToken token = yaml.nextToken();
        if (isBlank()) {
            return;
        }
        boolean plural =
                Setting.PLURAL.stream().anyMatch(setting -> setting.name().equals(name));
        settings.put(name, new Given(plural && token.isStructStart() ? readItems() : scalar(), where + ": " + name));
    }

    private String readItems() throws IOException {
        List<String> items = new ArrayList<>();
        for (JsonToken token = yaml.nextToken(); !token.isStructEnd(); token = yaml.nextToken()) {
            String key = "";
            if (token == JsonToken.FIELD_NAME) {
                key = yaml.currentName() + "=";
                yaml.nextToken();
            }
            items.add(key + scalar());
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
