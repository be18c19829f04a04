package io.catamount.alerting.internal.sender;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** A sender as an administrator describes it. On its way in, the settings may hold secrets. */
public record SenderConfig(String name, String type, Map<String, String> settings) {
    public SenderConfig {
        settings = Collections.unmodifiableMap(new TreeMap<>(settings));
    }

    @Override
    public String toString() {
        return name + " (" + type + ", with " + settings.keySet() + ")";
    }
}
