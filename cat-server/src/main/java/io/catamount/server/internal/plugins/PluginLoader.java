package io.catamount.server.internal.plugins;

import static java.util.Objects.requireNonNull;

import io.catamount.common.internal.NamedThreads;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.internal.engine.MessageAnalyzerManager;
import io.catamount.server.alert.SenderType;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Users' analyzers and senders, from a folder of jars. Each has its own class loader, and is taken or left out whole. */
public final class PluginLoader implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PluginLoader.class);
    private static final long LOAD_SECONDS = 10;

    private final List<AnalyzerDefinition<?>> builtIn;
    private final List<AnalyzerDefinition<?>> loaded = new ArrayList<>();
    private final Map<String, String> ownerOfReport = new HashMap<>();
    private final List<SenderType> senderTypes = new ArrayList<>();
    private final Map<String, String> ownerOfSenderType = new HashMap<>();
    private final List<PluginJar> jars = new ArrayList<>();
    private final List<URLClassLoader> loaders = new ArrayList<>();

    private record Providers(Map<String, AnalyzerDefinition<?>> analyzers, Map<String, SenderType> senders) {}

    private static final class InvalidPluginException extends Exception {
        InvalidPluginException(String problem) {
            super(problem.replaceAll("\\s*\\R\\s*", " "));
        }
    }

    /** Loads the jars in the order of their names. Only a folder that was asked for by name has to exist. */
    public PluginLoader(
            Optional<Path> chosenFolder, List<AnalyzerDefinition<?>> builtIn, List<String> builtInSenderTypes)
            throws IOException {
        this.builtIn = builtIn;
        builtIn.forEach(definition -> ownerOfReport.put(definition.name(), "a built-in report"));
        builtInSenderTypes.forEach(name -> ownerOfSenderType.put(name, "a built-in sender"));
        if (chosenFolder.isPresent() && !Files.isDirectory(chosenFolder.get())) {
            throw new IOException("the plug-ins' folder " + chosenFolder.get() + " (--plugins) does not exist");
        }
        Optional<Path> folder = chosenFolder.or(PluginLoader::defaultFolder);
        if (folder.isPresent()) {
            try (Stream<Path> files = Files.list(folder.get())) {
                files.filter(file -> file.toString().endsWith(".jar")).sorted().forEach(this::add);
            }
        }
    }

    /** {@code bin/cat-server} sets the property. */
    private static Optional<Path> defaultFolder() {
        return Optional.ofNullable(System.getProperty("catamount.home"))
                .map(home -> Path.of(home, "plugins"))
                .filter(Files::isDirectory);
    }

    public MessageAnalyzerManager analyzers() {
        return new MessageAnalyzerManager(builtIn, loaded);
    }

    public List<SenderType> senderTypes() {
        return List.copyOf(senderTypes);
    }

    public List<PluginJar> jars() {
        return List.copyOf(jars);
    }

    private void add(Path jar) {
        String file = jar.getFileName().toString();
        try {
            Providers providers = load(open(jar));
            List<String> reports = List.copyOf(providers.analyzers().keySet());
            List<String> senders = List.copyOf(providers.senders().keySet());
            if (reports.isEmpty() && senders.isEmpty()) {
                throw new InvalidPluginException(
                        "it names no analyzer in META-INF/services/" + AnalyzerDefinition.class.getName()
                                + ", and no sender in META-INF/services/" + SenderType.class.getName());
            }
            requireFree(reports, ownerOfReport);
            requireFree(senders, ownerOfSenderType);
            reports.forEach(name -> ownerOfReport.put(name, file));
            senders.forEach(name -> ownerOfSenderType.put(name, file));
            loaded.addAll(providers.analyzers().values());
            senderTypes.addAll(providers.senders().values());
            jars.add(new PluginJar(file, reports, senders, null));
            LOG.info("The plug-in {} adds the reports {} and the types of sender {}", file, reports, senders);
        } catch (InvalidPluginException e) {
            jars.add(new PluginJar(file, List.of(), List.of(), e.getMessage()));
            LOG.error("The plug-in {} is left out: {}", file, e.getMessage());
        }
    }

    private static void requireFree(List<String> names, Map<String, String> owners) throws InvalidPluginException {
        for (String name : names) {
            if (owners.containsKey(name)) {
                throw new InvalidPluginException("the name " + name + " is taken by " + owners.get(name));
            }
        }
    }

    private ClassLoader open(Path jar) throws InvalidPluginException {
        try {
            // A class loader would take a broken jar for an empty one.
            new JarFile(jar.toFile()).close();
            URLClassLoader loader =
                    new URLClassLoader(new URL[] {jar.toUri().toURL()}, PluginLoader.class.getClassLoader());
            loaders.add(loader);
            return loader;
        } catch (IOException e) {
            throw new InvalidPluginException("it cannot be read as a jar: " + e.getMessage());
        }
    }

    /** The jar's code runs on another thread, as it may never return. */
    private static Providers load(ClassLoader loader) throws InvalidPluginException {
        FutureTask<Providers> loading =
                new FutureTask<>(() -> new Providers(loadAnalyzers(loader), loadSenderTypes(loader)));
        new NamedThreads("plugin-loader").newThread(loading).start();
        try {
            return loading.get(LOAD_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw new InvalidPluginException(explain(e));
        } catch (TimeoutException e) {
            loading.cancel(true);
            throw new InvalidPluginException("it did not load within " + LOAD_SECONDS + " seconds");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InvalidPluginException("the start was interrupted");
        }
    }

    /** Calls every method of each analyzer that the engine calls as it starts, so that a bad one fails here. */
    private static Map<String, AnalyzerDefinition<?>> loadAnalyzers(ClassLoader loader) {
        List<AnalyzerDefinition<?>> offered = new ArrayList<>();
        for (AnalyzerDefinition<?> definition : ServiceLoader.load(AnalyzerDefinition.class, loader)) {
            if (loader.equals(definition.getClass().getClassLoader())) {
                requireNonNull(definition.name(), "name() gave null");
                requireNonNull(definition.shape(), "shape() gave null");
                if (Set.copyOf(requireNonNull(definition.spanKinds(), "spanKinds() gave null"))
                        .isEmpty()) {
                    throw new IllegalArgumentException("spanKinds() is empty");
                }
                offered.add(definition);
            }
        }
        Map<String, AnalyzerDefinition<?>> byName = new TreeMap<>();
        new MessageAnalyzerManager(offered).definitions().forEach(checked -> byName.put(checked.name(), checked));
        return byName;
    }

    private static Map<String, SenderType> loadSenderTypes(ClassLoader loader) {
        Map<String, SenderType> byName = new TreeMap<>();
        for (SenderType type : ServiceLoader.load(SenderType.class, loader)) {
            if (loader.equals(type.getClass().getClassLoader())) {
                SenderType checked = CheckedSenderType.of(type);
                if (byName.put(checked.name(), checked) != null) {
                    throw new IllegalArgumentException("two types of sender are named " + checked.name());
                }
            }
        }
        return byName;
    }

    /** Unwraps the exceptions of the service loader and of static initializers, which have no message of their own. */
    private static String explain(Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() != null
                && (cause instanceof ExecutionException
                        || cause instanceof ServiceConfigurationError
                        || cause instanceof ExceptionInInitializerError)) {
            cause = cause.getCause();
        }
        return cause instanceof UnsupportedClassVersionError
                ? "it was built for a newer Java than " + Runtime.version().feature() + ", which the server runs on"
                : "loading it threw " + cause;
    }

    @Override
    public void close() throws IOException {
        for (URLClassLoader loader : loaders) {
            loader.close();
        }
    }
}
