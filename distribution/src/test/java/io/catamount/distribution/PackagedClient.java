package io.catamount.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Api;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of the tarball's client jar share. Each application has its own JVM, and none outlives its test. */
abstract class PackagedClient extends PackagedProduct {
    static final Path THIS_JAVA = Path.of(System.getProperty("java.home"));
    static final String DOMAIN = "shop";
    static final int CALLS_PER_ORDER = 2;
    static final int ORDERS_PER_FAILURE = 100;

    private static Path classes;

    private final List<Application> applications = new ArrayList<>();

    @BeforeAll
    static void compileApplication(@TempDir Path folder) throws IOException {
        classes = folder;
        Path sources = Path.of(System.getProperty("catamount.root"), "distribution/src/test/client");
        int status = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        null,
                        null,
                        "--release=8",
                        "-Xlint:-options",
                        "-d",
                        classes.toString(),
                        "-cp",
                        classPath(olderLibraries()),
                        sources.resolve("Shop.java").toString(),
                        sources.resolve("OwnLibraries.java").toString());
        assertThat(status).as("the compiler's status").isZero();
    }

    @AfterEach
    void killApplications() {
        for (Application application : applications) {
            application.kill();
            System.out.print(application.output());
        }
    }

    static Path clientJar() throws IOException {
        List<Path> jars = filesIn(installation.home().resolve("client"));
        assertThat(jars).hasSize(1);
        return jars.get(0);
    }

    static List<Path> olderLibraries() throws IOException {
        return filesIn(Path.of(System.getProperty("catamount.olderLibraries")));
    }

    Application startApplication(int port, String... javaOptions) throws IOException {
        return startApplication(THIS_JAVA, List.of(), port, javaOptions);
    }

    Application startApplication(Path javaHome, List<Path> libraries, int port, String... javaOptions)
            throws IOException {
        List<String> command = new ArrayList<>();
        command.add(javaHome.resolve("bin/java").toString());
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        command.addAll(List.of(javaOptions));
        command.addAll(List.of("-Dcat.domain=" + DOMAIN, "-Dcat.servers=127.0.0.1:" + port));
        command.addAll(List.of("-cp", classPath(libraries), "Shop"));
        applications.add(new Application(command, Files.createTempFile(classes, "output", ".txt")));
        return applications.get(applications.size() - 1);
    }

    /** Returns once all that the application has done is in the reports. */
    static void deliver(Application application, Api api) throws IOException {
        assertThat(application.ask("flush")).as("flushed").isEqualTo("true");
        api.awaitSettled(1);
    }

    JsonNode transactions(Api api, String type) {
        return report(api, "transaction", DOMAIN, "type", type);
    }

    void assertOrdersCountedExactly(Api api, long orders) {
        JsonNode urls = transactions(api, "URL");
        assertThat(total(urls)).as("URL calls").isEqualTo(orders);
        assertThat(urls.path("total").path("failures").asLong()).as("failures").isEqualTo(orders / ORDERS_PER_FAILURE);
        assertThat(total(transactions(api, "SQL"))).as("SQL calls").isEqualTo(orders);
    }

    private static String classPath(List<Path> libraries) throws IOException {
        List<Path> entries = new ArrayList<>(libraries);
        entries.addAll(List.of(clientJar(), classes));
        return String.join(
                File.pathSeparator, entries.stream().map(Path::toString).toList());
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }
}
