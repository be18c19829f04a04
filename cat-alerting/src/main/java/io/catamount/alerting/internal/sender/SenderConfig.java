package io.catamount.alerting.internal.sender;

import io.catamount.common.internal.input.Doc;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A sender as an administrator describes it. On its way in, the settings may hold secrets. */
public record SenderConfig(
        String name,
        String type,
        Map<String, String> settings,

        @Doc("With one, it hears only of that team's services. Without, it is shared.")
        Optional<String> team) {
    public SenderConfig(String name, String type, Map<String, String> settings) {
        this(name, type, settings, Optional.empty());
    }

    public SenderConfig {
        settings = Collections.unmodifiableMap(new TreeMap<>(settings));
    }

    @Override
    public String toString() {
        return name + " (" + type + ", with " + settings.keySet() + ")";
    }

    /** Every value is sealed, as a config does not say which are secret. */
    public SenderConfig sealed(SecretKeys keys) {
        return new SenderConfig(name, type, keys.seal(settings, name), team);
    }

    public SenderConfig opened(SecretKeys keys) {
        return new SenderConfig(name, type, keys.open(settings, name), team);
    }
}
