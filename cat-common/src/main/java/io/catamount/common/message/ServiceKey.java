package io.catamount.common.message;

import io.catamount.common.internal.KeyLength;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A service's name, environment and namespace, and the one text that stands for all three wherever a domain does:
 * {@code shop}, {@code shop@{staging}} or {@code shop@{staging/retail}}. An empty part is one that was not given. Immutable.
 */
public final class ServiceKey {
    /** The most characters of an environment or a namespace. A longer one is cut, and ends in a checksum. */
    public static final int MAX_LABEL_CHARS = 100;

    /** Leaves room in a key for both labels. */
    private static final int MAX_NAME_CHARS = 400;

    /** Stands for an environment or a namespace that was not given, where the empty text cannot. */
    public static final String NONE = "(none)";

    private static final String OPEN = "@{";

    private final String name;
    private final String environment;
    private final String namespace;

    public ServiceKey(String name, String environment, String namespace) {
        this.environment = KeyLength.shorten(environment.trim(), MAX_LABEL_CHARS);
        this.namespace = KeyLength.shorten(namespace.trim(), MAX_LABEL_CHARS);
        this.name = isPlain() ? name : KeyLength.shorten(name, MAX_NAME_CHARS);
    }

    /** The reverse of {@link #toString}. Any other text is a name alone. */
    public static ServiceKey parse(String key) {
        int open = startOfLabels(key);
        if (open < 0) {
            return new ServiceKey(key, "", "");
        }
        String[] labels = key.substring(open + OPEN.length(), key.length() - 1).split("/", 2);
        return new ServiceKey(
                key.substring(0, open), unescape(labels[0]), labels.length > 1 ? unescape(labels[1]) : "");
    }

    private static int startOfLabels(String key) {
        return key.endsWith("}") ? key.lastIndexOf(OPEN) : -1;
    }

    /** A text that parses as this key and, unlike a name alone, says that it is a whole key. */
    public static String exact(String key) {
        return isExact(key) ? key : key + OPEN + "}";
    }

    /** False for a name alone, which may stand for a service of any environment. */
    public static boolean isExact(String text) {
        return startOfLabels(text) >= 0;
    }

    /** The key under which reports across domains keep all services of an environment. */
    public static ServiceKey allOf(String environment) {
        return new ServiceKey("", environment, "");
    }

    public String name() {
        return name;
    }

    public String environment() {
        return environment;
    }

    public String namespace() {
        return namespace;
    }

    /** Whether it has neither an environment nor a namespace. */
    public boolean isPlain() {
        return environment.isEmpty() && namespace.isEmpty();
    }

    /** Whether it was made by {@link #allOf}. */
    public boolean isAll() {
        return name.isEmpty();
    }

    /** Whether the text is this key, its name, or {@code namespace/name}. */
    public boolean isCalled(String text) {
        return text.equals(name) || text.equals(qualifiedName()) || (isExact(text) && equals(parse(text)));
    }

    /** {@code namespace/name}, which tells it from the other services of its environment. */
    public String qualifiedName() {
        return (namespace.isEmpty() ? NONE : namespace) + "/" + name;
    }

    /** Whether this is what the other becomes by naming a label that it lacks. */
    public boolean refines(ServiceKey other) {
        return name.equals(other.name)
                && !equals(other)
                && (other.environment.isEmpty() || other.environment.equals(environment))
                && (other.namespace.isEmpty() || other.namespace.equals(namespace));
    }

    /** The labels that it has, under {@code environment} and {@code namespace}. */
    public Map<String, String> labels() {
        Map<String, String> labels = new TreeMap<>();
        labels.put("environment", environment);
        labels.put("namespace", namespace);
        labels.values().removeIf(String::isEmpty);
        return labels;
    }

    /** The reverse of {@link #labels}. Other entries are passed over. */
    public static ServiceKey of(String name, Map<String, String> labels) {
        return new ServiceKey(name, labels.getOrDefault("environment", ""), labels.getOrDefault("namespace", ""));
    }

    /** For a sentence: {@code shop}, or {@code shop (staging, retail)}. */
    public String describe() {
        return isPlain() ? name : name + " (" + String.join(", ", labels().values()) + ")";
    }

    /** Another service of the same environment and namespace. */
    public ServiceKey withName(String otherName) {
        return new ServiceKey(otherName, environment, namespace);
    }

    /** The key. */
    @Override
    public String toString() {
        if (isPlain() && startOfLabels(name) < 0) {
            return name;
        }
        return name + OPEN + escape(environment) + (namespace.isEmpty() ? "" : "/" + escape(namespace)) + "}";
    }

    private static String escape(String label) {
        return label.replace("%", "%25").replace("/", "%2F").replace("{", "%7B");
    }

    private static String unescape(String label) {
        return label.replace("%7B", "{").replace("%2F", "/").replace("%25", "%");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ServiceKey && toString().equals(other.toString());
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }
}
