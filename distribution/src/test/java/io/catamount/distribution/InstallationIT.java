package io.catamount.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.catamount.consumer.internal.access.Glob;
import io.catamount.distribution.Installation.Outcome;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import io.catamount.testkit.Wire;
import io.catamount.testkit.engines.Program;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstallationIT extends PackagedProduct {
    @Test
    void theNoticesNameEveryLibrary() throws IOException {
        List<Glob> named = Pattern.compile("`([\\w.*-]+)`")
                .matcher(Files.readString(installation.home().resolve("THIRD-PARTY.md")))
                .results()
                .map(found -> new Glob(found.group(1)))
                .toList();
        try (Stream<Path> files = Files.list(installation.home().resolve("lib"))) {
            assertThat(files.map(file -> file.getFileName().toString())
                            .filter(name -> name.endsWith(".jar") && !name.matches("(cat|distribution)-.*"))
                            .map(name -> name.replaceFirst("-\\d+(\\.|\\.jar).*", "")))
                    .isNotEmpty()
                    .allMatch(library -> named.stream().anyMatch(glob -> glob.matches(library)));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "JAVA_OPTS, '', Serial, 1024, 768",
        "JAVA_OPTS, -Xmx2g -Xmx1000M, Serial, 1000, 750",
        "_JAVA_OPTIONS, -Xmx512m, Serial, 512, 384",
        "JAVA_OPTS, -XX:MinHeapFreeRatio=30, Parallel, 1024,",
        "JDK_JAVA_OPTIONS, \"-Xmx2g\", Parallel, 2048,",
        "JAVA_TOOL_OPTIONS, -Xmx256m, Serial, 256, 192",
        "JAVA_OPTS, -Xmx512m -Xmx1600m, Parallel, 1600,",
        "JAVA_OPTS, -XX:+UseContainerSupport -XX:ParallelGCThreads=2, Serial, 1024, 768",
        "JAVA_OPTS, -Xms64m -Xmx512m, Parallel, 512, 64",
        "JDK_JAVA_OPTIONS, \"-XX:+UseG1GC\", G1, 1024,",
        "JDK_JAVA_OPTIONS, -XX:+UseG1GC -Xmx512m, G1, 512,"
    })
    void theHeapPicksTheCollectorUnlessTheUserDoes(
            String variable, String options, String collector, long heapMegabytes, Long firstMegabytes)
            throws IOException {
        Outcome help = Installation.run(installation.command(
                "cat-server", Map.of(variable, options + " -XX:+PrintCommandLineFlags"), List.of("--help")));

        assertThat(help.status()).as("%s", help).isZero();
        assertThat(help.out())
                .contains(
                        "-XX:+Use" + collector + "GC",
                        "-XX:MaxHeapSize=" + (heapMegabytes << 20),
                        "-XX:InitialHeapSize=" + (firstMegabytes == null ? "" : firstMegabytes << 20));
    }

    @Test
    void theScriptsWorkInAFolderWithASpace() throws IOException {
        Installation spaced = Installation.unpack(Installation.tarball(), data.resolveSibling("cat home"));

        // It runs cat-server and catctl.
        spaced.warmUp();

        assertThat(spaced.home().resolve("lib/cat-server.jsa")).isNotEmptyFile();
        assertThat(spaced.home().resolve("lib/catctl.jsa")).isNotEmptyFile();
    }

    @Test
    void runsOnJava25WithItsOwnFileOfSettingsAndALogThatRotates() throws IOException {
        assumeTrue(System.getenv("JAVA25_HOME") != null, "JAVA25_HOME names no JDK; ./test.sh sets it");
        Path logs = data.resolveSibling("logs");
        int port = Program.freePort();
        int httpPort = Program.freePort();
        Path output = data.resolveSibling("output");
        Process server = installation
                .command(
                        "cat-server",
                        Map.of(
                                "JAVA_HOME",
                                System.getenv("JAVA25_HOME"),
                                "CAT_ADMIN_TOKEN",
                                "token",
                                "JAVA_OPTS",
                                "-XX:TieredStopAtLevel=1 -Dlogback.configurationFile=conf/log-to-files.xml -Dlogs="
                                        + logs),
                        List.of(
                                "--config=conf/catamount.yaml",
                                "--data-dir=" + data,
                                "--port=" + port,
                                "--http-port=" + httpPort))
                .directory(installation.home().toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            File log = logs.resolve("cat-server.log").toFile();
            Await.until(() -> !server.isAlive()
                    || (log.exists()
                            && org.assertj.core.api.Assertions.contentOf(log).contains("is listening")));
            Wire.send(port, List.of(new Sender("shop").binary(Call.transaction("URL", "/", now, 1_000))));
            Api api = new Api(httpPort, "token");
            api.awaitSettled(1);
            assertThat(total(report(api, "transaction", "shop"))).isEqualTo(1);
            assertThat(output).as("what the JVM has to say").isEmptyFile();
        } finally {
            server.destroyForcibly().onExit().join();
        }
    }
}
