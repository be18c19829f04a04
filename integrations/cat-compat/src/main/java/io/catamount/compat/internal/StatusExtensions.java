package io.catamount.compat.internal;

import com.dianping.cat.status.StatusExtension;
import com.dianping.cat.status.StatusExtensionRegister;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** Reads the registered extensions for a heartbeat. One that throws, and a value that is no number, are left out. */
final class StatusExtensions {
    private static final int MAX_READINGS = 1_000;
    private static final int MAX_NAME_CHARS = 1_024;

    private StatusExtensions() {}

    static Map<String, Map<String, Double>> read() {
        Map<String, Map<String, Double>> groups = new LinkedHashMap<>();
        int room = MAX_READINGS;
        for (StatusExtension extension : StatusExtensionRegister.getInstance().getStatusExtension()) {
            try {
                Map<String, Double> group = groups.computeIfAbsent(cut(extension.getId()), id -> new TreeMap<>());
                for (Map.Entry<String, String> property :
                        extension.getProperties().entrySet()) {
                    double value = Numbers.parse(property.getValue());
                    if (Double.isFinite(value) && room-- > 0) {
                        group.put(cut(property.getKey()), value);
                    }
                }
            } catch (Throwable e) {
                Client.note("reading a status extension", e);
            }
        }
        return groups;
    }

    private static String cut(String name) {
        return name.substring(0, Math.min(name.length(), MAX_NAME_CHARS));
    }
}
