package io.catamount.consumer.analyzer;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The analyzers that a server runs. Immutable. */
public final class MessageAnalyzerManager {
    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9-]{0,63}");

    private final List<AnalyzerDefinition<?>> definitions;

    public MessageAnalyzerManager(List<? extends AnalyzerDefinition<?>> definitions) {
        Map<String, AnalyzerDefinition<?>> byName = new TreeMap<>();
        for (AnalyzerDefinition<?> definition : definitions) {
            String type = definition.getClass().getName();
            if (!NAME.matcher(definition.name()).matches()) {
                throw new IllegalArgumentException(
                        type + " is named \"" + definition.name() + "\", which does not match " + NAME);
            }
            if (definition.tasks() < 1) {
                throw new IllegalArgumentException(type + " asks for " + definition.tasks() + " tasks");
            }
            AnalyzerDefinition<?> other = byName.put(definition.name(), definition);
            if (other != null) {
                throw new IllegalArgumentException(
                        type + " and " + other.getClass().getName() + " are both named " + definition.name());
            }
        }
        this.definitions = List.copyOf(byName.values());
    }

    /** Finds every analyzer that the class loader offers as a service. */
    public static MessageAnalyzerManager discover(ClassLoader loader) {
        List<AnalyzerDefinition<?>> found = new ArrayList<>();
        ServiceLoader.load(AnalyzerDefinition.class, loader).forEach(found::add);
        return new MessageAnalyzerManager(found);
    }

    /** Sorted by name. */
    public List<AnalyzerDefinition<?>> definitions() {
        return definitions;
    }
}
