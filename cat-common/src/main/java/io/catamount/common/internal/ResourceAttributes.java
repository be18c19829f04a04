package io.catamount.common.internal;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** The attributes that describe a process, under OpenTelemetry's names, and the form in which a block holds them. */
public final class ResourceAttributes {
    public static final String VERSION = "service.version";
    public static final String INSTANCE_ID = "service.instance.id";
    public static final String POD = "k8s.pod.name";

    /** Those beyond are left out, last by key first. */
    public static final int MAX_ATTRIBUTES = 256;

    private static final String[] ENVIRONMENT = {"deployment.environment.name", "deployment.environment"};
    private static final String[] NAMESPACE = {"service.namespace", "k8s.namespace.name"};

    private ResourceAttributes() {}

    public static String environment(Map<String, String> resource) {
        return first(resource, ENVIRONMENT);
    }

    public static String namespace(Map<String, String> resource) {
        return first(resource, NAMESPACE);
    }

    /** What tells the process from others of its service and host. Empty if nothing does. */
    public static String instanceId(Map<String, String> resource) {
        String id = first(resource, INSTANCE_ID);
        if (!id.isEmpty()) {
            return id;
        }
        String container = first(resource, "container.id", "k8s.pod.uid");
        String pid = first(resource, "process.pid");
        return container.isEmpty() || pid.isEmpty() ? container + pid : container + "/" + pid;
    }

    /** The first of these keys that has a value, or the empty text. */
    public static String first(Map<String, String> resource, String... keys) {
        for (String key : keys) {
            String value = resource.getOrDefault(key, "");
            if (!value.trim().isEmpty()) {
                return value;
            }
        }
        return "";
    }

    /** The same bytes in whatever order the attributes came. Long keys and values are shortened. */
    public static byte[] pack(Map<String, String> resource) {
        ByteSink packed = new ByteSink();
        new TreeMap<>(resource).entrySet().stream().limit(MAX_ATTRIBUTES).forEach(attribute -> {
            packed.writeString(KeyLength.shorten(attribute.getKey()));
            packed.writeString(KeyLength.shorten(attribute.getValue()));
        });
        return packed.toByteArray();
    }

    public static Map<String, String> read(ByteSource packed) {
        Map<String, String> resource = new TreeMap<>();
        while (packed.remaining() > 0 && resource.size() < MAX_ATTRIBUTES) {
            resource.put(KeyLength.shorten(packed.readString()), KeyLength.shorten(packed.readString()));
        }
        return Collections.unmodifiableMap(resource);
    }
}
