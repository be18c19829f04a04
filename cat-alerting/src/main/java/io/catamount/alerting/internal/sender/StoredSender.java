package io.catamount.alerting.internal.sender;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.catamount.alerting.internal.sender.types.BadSettingException;
import io.catamount.server.alert.SenderType;
import io.catamount.store.internal.document.VersionedJson;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A sender's settings, checked and complete. It is stored as JSON, with its secrets sealed. */
record StoredSender(
        int format,
        String name,
        String type,
        Map<String, String> settings,
        Map<String, String> secrets,
        @Nullable String team) {
    private static final int FORMAT = 2;
    private static final int MAX_VALUE_CHARACTERS = 4_096;

    /** A secret that is left out is taken from the earlier version. If it would then go to another address, it is asked for. */
    static StoredSender of(SenderConfig config, SenderType type, @Nullable StoredSender earlier) {
        List<String> known =
                type.settings().stream().map(SenderType.Setting::name).toList();
        config.settings().forEach((name, value) -> {
            if (!known.contains(name)) {
                throw new IllegalArgumentException("The type " + config.type() + " has no setting \"" + name
                        + "\". There are: " + String.join(", ", known) + ".");
            }
            if (value.length() > MAX_VALUE_CHARACTERS || value.chars().anyMatch(Character::isISOControl)) {
                throw new BadSettingException(
                        name,
                        "The setting " + name + " must be one line of at most " + MAX_VALUE_CHARACTERS
                                + " characters.");
            }
        });
        boolean moved = earlier != null && !earlier.hasAddressOf(config, type);
        Map<String, String> kept = earlier == null ? Map.of() : earlier.secrets();
        Map<String, String> settings = new TreeMap<>();
        Map<String, String> secrets = new TreeMap<>();
        for (SenderType.Setting setting : type.settings()) {
            if (moved && kept.containsKey(setting.name()) && !config.settings().containsKey(setting.name())) {
                throw new BadSettingException(
                        setting.name(),
                        "The setting " + setting.name()
                                + (setting.required()
                                        ? " is required"
                                        : " must be given again, or be empty to remove it")
                                + ": secrets are not kept when the address changes.");
            }
            String value = config.settings().getOrDefault(setting.name(), kept.getOrDefault(setting.name(), ""));
            if (!value.isEmpty()) {
                (setting.secret() ? secrets : settings).put(setting.name(), value);
            } else if (setting.required()) {
                throw new BadSettingException(setting.name(), "The setting " + setting.name() + " is required.");
            }
        }
        return new StoredSender(
                FORMAT,
                config.name(),
                config.type(),
                settings,
                secrets,
                config.team().orElse(null));
    }

    /** Whether the config leads to the same receiver. A secret address that it leaves out is unchanged. */
    boolean hasAddressOf(SenderConfig config, SenderType itsType) {
        return type.equals(config.type())
                && itsType.settings().stream()
                        .filter(SenderType.Setting::address)
                        .allMatch(setting -> {
                            String before = all().getOrDefault(setting.name(), "");
                            return before.equals(
                                    config.settings().getOrDefault(setting.name(), setting.secret() ? before : ""));
                        });
    }

    static StoredSender parse(String name, String json) throws IOException {
        try {
            return VersionedJson.read(json, StoredSender.class, FORMAT, "the store's sender " + name);
        } catch (JsonProcessingException e) {
            // The parser's message may quote a secret.
            throw new IOException("the store's sender " + name + " is damaged");
        }
    }

    String toJson(SecretKeys keys) {
        return VersionedJson.write(withSecrets(keys.seal(secrets, name)));
    }

    StoredSender withSecrets(Map<String, String> others) {
        return new StoredSender(FORMAT, name, type, settings, others, team);
    }

    Map<String, String> all() {
        Map<String, String> all = new TreeMap<>(settings);
        all.putAll(secrets);
        return Collections.unmodifiableMap(all);
    }

    SenderConfig withoutSecrets() {
        return new SenderConfig(name, type, settings, Optional.ofNullable(team));
    }

    @Override
    public String toString() {
        return withoutSecrets().toString();
    }
}
