package io.catamount.consumer.internal.engine;

import io.catamount.consumer.analyzer.AnalyzerDefinition;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The analyzers that a server runs. Immutable. */
public final class MessageAnalyzerManager {
    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9-]{0,63}");
    private static final int MAX_TASKS = 1_024;

    private final List<AnalyzerDefinition<?>> definitions;
    private final Set<String> pluginNames;

    public MessageAnalyzerManager(List<? extends AnalyzerDefinition<?>> definitions) {
        this(definitions, List.of());
    }

    /** The server does not wait for a plug-in that fails or falls behind, as it does for the others. */
    public MessageAnalyzerManager(
            List<? extends AnalyzerDefinition<?>> builtIn, List<? extends AnalyzerDefinition<?>> plugins) {
        Map<String, AnalyzerDefinition<?>> byName = new TreeMap<>();
        builtIn.forEach(definition -> add(definition, byName));
        plugins.forEach(definition -> add(definition, byName));
        this.definitions = List.copyOf(byName.values());
        this.pluginNames = plugins.stream().map(AnalyzerDefinition::name).collect(Collectors.toSet());
    }

    private static void add(AnalyzerDefinition<?> definition, Map<String, AnalyzerDefinition<?>> byName) {
        String type = definition.getClass().getName();
        if (!NAME.matcher(definition.name()).matches()) {
            throw new IllegalArgumentException(
                    type + " is named \"" + definition.name() + "\", which does not match " + NAME);
        }
        if (definition.tasks() < 1 || definition.tasks() > MAX_TASKS) {
            throw new IllegalArgumentException(
                    type + " asks for " + definition.tasks() + " tasks, not 1 to " + MAX_TASKS);
        }
        AnalyzerDefinition<?> other = byName.put(definition.name(), definition);
        if (other != null) {
            throw new IllegalArgumentException(
                    type + " and " + other.getClass().getName() + " are both named " + definition.name());
        }
    }

    /** Sorted by name. */
    public List<AnalyzerDefinition<?>> definitions() {
        return definitions;
    }

    public boolean isPlugin(String name) {
        return pluginNames.contains(name);
    }
}
