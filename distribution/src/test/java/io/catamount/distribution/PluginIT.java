package io.catamount.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginIT extends PackagedProduct {
    private static final long HOUR = 3_600_000;
    private static final int THIS_JAVA = 0;
    private static final int FAR_FUTURE_JAVA = 999;

    private static Path classes;

    private final Sender sender = new Sender("shop");

    @TempDir
    Path folder;

    @BeforeAll
    static void compileFaultyAnalyzers(@TempDir Path output) throws IOException {
        classes = output;
        String libraries = String.join(
                File.pathSeparator,
                filesIn(installation.home().resolve("lib")).stream()
                        .map(Path::toString)
                        .toList());
        String source = System.getProperty("catamount.root") + "/distribution/src/test/plugins/Faulty.java";
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-d", output.toString(), "-cp", libraries, source);
        assertThat(status).as("the compiler's status").isZero();
    }

    @Test
    void theExampleCountsWhatCameBeforeItAndKeepsItsCountsThroughAKill() throws IOException {
        ServerProcess server = start();
        sendOrders(server, 100, 100);
        assertThat(server.api().call("/api/v1/reports/tree-size?domain=shop").status())
                .isEqualTo(404);
        server.terminate();

        installation = Installation.unpack(Installation.tarball(), data.resolveSibling("own home"));
        Path installed = Files.copy(example(), installation.home().resolve("plugins/example.jar"));
        try {
            server = start();
            awaitCount(server.api(), "tree-size", 100);
            sendOrders(server, 100, 200);
            // So that the kill finds half of the counts in a checkpoint, and half only in the log.
            server.terminate();
            server = start();
            sendOrders(server, 200, 400);
            server.kill();

            Api api = start().api();
            JsonNode row = awaitCount(api, "tree-size", 400).path("total");
            assertThat(row.path("meanSpans").asDouble()).isEqualTo(2.5);
            assertThat(row.path("maxSpans").asLong()).isEqualTo(4);
            assertThat(api.state().at("/plugins/0/analyzers/0").asText()).isEqualTo("tree-size");
        } finally {
            Files.delete(installed);
        }
    }

    @Test
    void aJarThatCannotBeUsedIsLeftOutWithOneLineThatSaysWhy() throws IOException {
        Files.writeString(folder.resolve("broken.jar"), "not a zip");
        jar("empty", THIS_JAVA);
        jar("future", FAR_FUTURE_JAVA, "Sound");
        jar("missing", THIS_JAVA, "Absent");
        jar("name", THIS_JAVA, "ThrowsInName");
        jar("shape", THIS_JAVA, "Sound", "ThrowsInShape");
        jar("static", THIS_JAVA, "ThrowsInInitializer");
        jar("invalid", THIS_JAVA, "Bad_Name");
        jar("event", THIS_JAVA, "Event");
        jar("sound", THIS_JAVA, "Sound");
        jar("twin", THIS_JAVA, "Sound");
        Map<String, String> why = new HashMap<>(Map.of(
                "broken.jar", "cannot be read as a jar",
                "empty.jar", "names no analyzer",
                "future.jar", "newer Java",
                "missing.jar", "Faulty$Absent not found",
                "name.jar", "fault in Name",
                "shape.jar", "fault in Shape",
                "static.jar", "NumberFormatException",
                "invalid.jar", "\"bad_name\", which does not match",
                "event.jar", "taken by a built-in report",
                "twin.jar", "taken by sound.jar"));
        if (LONG) {
            jar("hung", THIS_JAVA, "HangsInName");
            why.put("hung.jar", "did not load within 10 seconds");
        }

        ServerProcess server = start("--plugins", folder.toString());
        sendOrders(server, 10, 10);

        awaitCount(server.api(), "sound", 10);
        Map<String, String> problems = server.api()
                .state()
                .path("plugins")
                .valueStream()
                .filter(jar -> !jar.path("problem").isNull())
                .collect(Collectors.toMap(
                        jar -> jar.path("jar").asText(),
                        jar -> jar.path("problem").asText()));
        assertThat(problems).containsOnlyKeys(why.keySet());
        why.forEach((jar, cause) -> {
            assertThat(problems.get(jar)).contains(cause);
            assertThat(server.output()).containsOnlyOnce(jar + " is left out: " + problems.get(jar));
        });
    }

    @Test
    void aSenderCompilesAgainstTheServersJar() throws IOException {
        String libraries = filesIn(installation.home().resolve("lib")).stream()
                .filter(jar -> jar.getFileName().toString().matches("(cat-server|jspecify)-.*\\.jar"))
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator));
        Path source = Files.writeString(
                folder.resolve("Pager.java"),
                "abstract class Pager implements io.catamount.server.alert.SenderType {}");

        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-cp", libraries, source.toString()))
                .isZero();
    }

    @Test
    void aFolderThatWasAskedForMustExist() {
        assertThatThrownBy(() -> start("--plugins", folder.resolve("absent").toString()))
                .hasMessageContaining("absent (--plugins) does not exist");
    }

    @Test
    void plugInsThatThrowOrHangLeaveTheRestExactReadyAndAbleToStop() throws Exception {
        Files.copy(example(), folder.resolve("example.jar"));
        jar("throwing", THIS_JAVA, "ThrowsInAnalyze", "ThrowsInMerge", "ThrowsInWriteTo", "ThrowsInDescribe");
        jar("hanging", THIS_JAVA, "HangsInAnalyze", "HangsInMerge", "HangsInWriteTo", "HangsInDescribe");
        String[] flags = {"--plugins", folder.toString(), "--checkpoint-interval", "200ms"};
        ServerProcess server = start(flags);
        Api api = server.api();

        // Each hour is another task, and so another thread for a plug-in to hang on.
        send(server, 40, i -> sender.binary(Call.transaction("URL", "/old", now - (3 + i) * HOUR, 1_000)));
        Await.until(server::output, text -> text.contains("hanging in WriteTo") && text.contains("has stopped"));
        sendOrders(server, 100, 140);

        awaitCount(api, "tree-size", 100);
        assertThat(total(report(api, "transaction", "shop"))).isEqualTo(100);
        assertThat(Api.reasons(report(api, "transaction", "shop"))).isEmpty();
        assertThat(Api.reasons(report(api, "throwsinanalyze", "shop"))).containsExactly("setAside");
        assertThat(analyzer(api, "throwsinanalyze").path("setAsideTrees").asLong())
                .isEqualTo(140);
        assertThat(analyzer(api, "throwsinwriteto").path("problem").asText()).contains("fault in WriteTo");
        assertThat(analyzer(api, "hangsinanalyze").path("lagTrees").asLong()).isEqualTo(140);
        Api.Reply thrown = api.call("/api/v1/reports/throwsindescribe?domain=shop");
        assertThat(thrown.status()).isEqualTo(500);
        assertThat(thrown.body()).contains("fault in Describe");
        assertThat(api.call("/readyz").status()).isEqualTo(200);

        ExecutorService callers = Executors.newCachedThreadPool();
        try {
            List<Future<Api.Reply>> replies = Stream.generate(
                            () -> callers.submit(() -> api.call("/api/v1/reports/hangsindescribe?domain=shop")))
                    .limit(40)
                    .toList();
            Await.until(() -> replies.stream().filter(Future::isDone).count() >= 38);
            assertThat(api.call("/api/v1/reports/hangsindescribe?domain=shop").body())
                    .contains("still busy");
            assertThat(total(report(api, "transaction", "shop"))).isEqualTo(100);
            server.terminate();
        } finally {
            callers.shutdownNow();
        }
        assertThat(server.output()).contains("Stopped. All that was received is saved.");

        Api restarted = start(flags).api();
        awaitCount(restarted, "tree-size", 100);
        assertThat(total(report(restarted, "transaction", "shop"))).isEqualTo(100);
        assertThat(counted(restarted)).isEqualTo(140);
    }

    /** The trees have one to four spans, in turn. */
    private void sendOrders(ServerProcess server, int count, long treesInAll) throws IOException {
        send(server, count, i -> {
            Call[] events = Stream.generate(() -> Call.event("Step", "s", now))
                    .limit(i % 4)
                    .toArray(Call[]::new);
            return sender.binary(Call.transaction("URL", "/pay", now, 1_000).with(events));
        });
        server.api().awaitSettled(treesInAll);
    }

    private JsonNode awaitCount(Api api, String analyzer, long count) {
        Await.until(() -> analyzer(api, analyzer).path("lagTrees").asLong() == 0);
        JsonNode report = report(api, analyzer, "shop");
        assertThat(total(report)).as("%s", report).isEqualTo(count);
        return report;
    }

    private static JsonNode analyzer(Api api, String name) {
        return api.state()
                .path("analyzers")
                .valueStream()
                .filter(analyzer -> analyzer.path("name").asText().equals(name))
                .findFirst()
                .orElseThrow();
    }

    static Path example() throws IOException {
        return filesIn(installation.home().resolve("examples")).get(0);
    }

    private void jar(String name, int classVersion, String... analyzers) throws IOException {
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(folder.resolve(name + ".jar")))) {
            for (Path file : filesIn(classes)) {
                byte[] bytes = Files.readAllBytes(file);
                if (classVersion != THIS_JAVA) {
                    ByteBuffer.wrap(bytes).putShort(6, (short) classVersion);
                }
                jar.putNextEntry(new JarEntry(file.getFileName().toString()));
                jar.write(bytes);
            }
            jar.putNextEntry(new JarEntry("META-INF/services/io.catamount.consumer.analyzer.AnalyzerDefinition"));
            for (String analyzer : analyzers) {
                jar.write(("Faulty$" + analyzer + "\n").getBytes(UTF_8));
            }
        }
    }

    private static List<Path> filesIn(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.toList();
        }
    }
}
