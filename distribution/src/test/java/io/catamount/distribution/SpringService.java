package io.catamount.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A service of {@code examples/spring-services} or {@code spring-stack}, in a JVM of its own on a free port. */
final class SpringService {
    private static final Path ROOT = Path.of(System.getProperty("catamount.root"));

    private static final Pattern LISTENING = Pattern.compile("Tomcat started on port (\\d+) ");

    /** How a service's calls get to the server. */
    enum WayIn {
        STARTER,
        AGENT,
        /** Spring Boot's own tracing, and Micrometer's registry for OTLP. */
        BOOT,
        CAT_CLIENT
    }

    private final Process process;
    private final Path output;

    SpringService(String name, WayIn way, ServerProcess server, Path folder, String... options) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-BytecodeVerificationRemote",
                "-XX:+UseSerialGC",
                "-Dserver.port=0"));
        command.addAll(List.of(options));
        command.addAll(arguments(name, way, server, folder));
        output = folder.resolve(name + ".txt");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().keySet().removeIf(variable -> variable.matches("(CAT|OTEL|SPRING).*|.*JAVA.*_OPTIONS"));
        process = builder.start();
    }

    private static List<String> arguments(String name, WayIn way, ServerProcess server, Path folder)
            throws IOException {
        String example = name.matches("Front|Back") ? "stack" : "services";
        String main = "io.catamount.examples." + example + "." + name;
        String domain = name.toLowerCase(Locale.ROOT);
        return switch (way) {
            case STARTER ->
                List.of("-Dcat.servers=127.0.0.1:" + server.port(), "-cp", classPath(example, "starter"), main);
            case AGENT ->
                List.of(
                        // Verifying the classes that the agent loads and rewrites is a third of its start.
                        "-Xverify:none",
                        "-javaagent:" + System.getProperty("catamount.otelAgent"),
                        "-Dotel.service.name=" + domain,
                        "-Dotel.bsp.schedule.delay=500",
                        "-Dotel.metric.export.interval=3000",
                        "-Dotel.exporter.otlp.endpoint=http://127.0.0.1:" + server.httpPort(),
                        "-cp",
                        classPath(example, "plain"),
                        main);
            case BOOT ->
                List.of(
                        "-Dspring.application.name=" + domain,
                        "-Dmanagement.tracing.sampling.probability=1",
                        "-Dmanagement.opentelemetry.resource-attributes.deployment.environment.name=production",
                        "-Dmanagement.opentelemetry.tracing.export.otlp.endpoint=http://127.0.0.1:" + server.httpPort()
                                + "/v1/traces",
                        "-Dmanagement.otlp.metrics.export.url=http://127.0.0.1:" + server.httpPort() + "/v1/metrics",
                        "-Dmanagement.otlp.metrics.export.step=2s",
                        "-Dmanagement.metrics.distribution.percentiles-histogram.http.server.requests=true",
                        "-cp",
                        classPath(example, "boot"),
                        main);
            case CAT_CLIENT ->
                List.of(
                        "-DCAT_HOME=" + folder,
                        "-cp",
                        classPath(example, "plain") + File.pathSeparator + System.getProperty("catamount.catClientJars")
                                + "/*",
                        ROOT.resolve("distribution/src/test/cat-client/OnCatClient.java")
                                .toString(),
                        main,
                        domain,
                        Integer.toString(server.port()),
                        Integer.toString(server.httpPort()));
        };
    }

    static String classPath(String example, String libraries) throws IOException {
        Path built = ROOT.resolve("examples/spring-" + example + "/target");
        return built.resolve("classes")
                + File.pathSeparator
                + Files.readString(built.resolve(libraries + ".classpath"));
    }

    /** Waits until it listens. */
    int port() {
        return Integer.parseInt(awaitOutput(LISTENING).group(1));
    }

    Matcher awaitOutput(Pattern pattern) {
        Await.until(this::output, text -> pattern.matcher(text).find() || !process.isAlive());
        Matcher found = pattern.matcher(output());
        if (!found.find()) {
            throw new AssertionError("the service ended:\n" + output());
        }
        return found;
    }

    /** Sends SIGTERM, at which the starter and the agent send what they hold. */
    void terminate() {
        process.destroy();
    }

    void awaitEnd() {
        Await.until(() -> !process.isAlive());
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    String output() {
        try {
            return new String(Files.readAllBytes(output), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the answer's status. */
    int get(String path) {
        return new Api(port(), "").call(path).status();
    }
}
