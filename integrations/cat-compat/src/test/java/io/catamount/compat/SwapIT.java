package io.catamount.compat;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.common.time.Clock;
import io.catamount.server.Server;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One program is compiled against Dianping's jar, and runs on that and on ours. Each run has a domain of its own. */
@Tag("slow")
class SwapIT {
    private static final String ORIGINAL = "on-original";
    private static final String SWAPPED = "on-swapped";
    private static final List<Process> PROGRAMS = new ArrayList<>();

    private static Server server;
    private static Api api;

    @BeforeAll
    static void run(@TempDir Path folder) throws IOException {
        server = new Server(
                List.of("--data-dir=" + folder.resolve("data"), "--port=0", "--http-port=0"),
                Map.of("CAT_ADMIN_TOKEN", "a-token-for-this-test"),
                Clock.SYSTEM);
        server.start();
        api = new Api(server.httpPort(), "a-token-for-this-test");
        Path classes = folder.resolve("classes");
        String[] options = {
            "--release",
            "8",
            "-nowarn",
            "-proc:none",
            "-cp",
            Jars.join(Jars.original()),
            "-d",
            classes.toString(),
            "src/test/program/Shop.java"
        };
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, options))
                .isZero();

        String java = System.getProperty("java.home");
        launch(java, folder.resolve(ORIGINAL), classes, Jars.original());
        launch(System.getenv().getOrDefault("JAVA8_HOME", java), folder.resolve(SWAPPED), classes, Jars.swapped());
        for (String domain : List.of(ORIGINAL, SWAPPED)) {
            // The original holds lone messages back, and sends them in order once it has enough.
            Await.until(() -> !PROGRAMS.stream().allMatch(Process::isAlive)
                    || (!rows("transaction", domain, "type,name", "name", "type", "Last")
                                    .isEmpty()
                            && !rows("event", domain, "type,name", "name", "type", "Lone")
                                    .isEmpty()));
        }
        assertThat(PROGRAMS).allMatch(Process::isAlive);
        api.awaitSettled(1);
    }

    private static void launch(String javaHome, Path home, Path classes, List<Path> jars) throws IOException {
        Files.writeString(
                Files.createDirectories(home.resolve("META-INF")).resolve("app.properties"),
                "app.name=" + home.getFileName() + "\r\n");
        Files.writeString(
                home.resolve("client.xml"),
                "<config mode='client'><servers><server ip='127.0.0.1' port='%d' http-port='%d'/></servers></config>"
                        .formatted(server.port(), server.httpPort()));
        ProcessBuilder program = new ProcessBuilder(
                        Path.of(javaHome, "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        Jars.join(List.of(home, classes)) + File.pathSeparator + Jars.join(jars),
                        "Shop")
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(new File("target", home.getFileName() + ".log"));
        program.environment().put("CAT_HOME", home.toString());
        PROGRAMS.add(program.start());
    }

    @AfterAll
    static void stop() {
        PROGRAMS.forEach(program -> program.destroyForcibly().onExit().join());
        server.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    transaction | type,name                  | type,name,count,failures               | URL /pay 20 2
                    event       | type,name                  | type,name,count,failures               | cat BadInstrument 2 2
                    business    | name                       | name,count,sum,mean,min,max,p50Ms      | items 60 60 null null null null
                    cross       | callee,method,calleeHost   | callee,method,calleeHost,client/count  | stock reserve 192.0.2.9 20
                    dependency  | kind,callee                | kind,callee,count,failures             | database orders 40 0
                    storage     | kind,resource,operation    | kind,resource,operation,count,sumMs,p99Ms | database orders INSERT 40 1140 38
                    matrix      | type,name                  | type,name,count,sql/count,call/count   | URL /pay 20 40 20
                    """)
    void theReportsAreTheSame(String report, String by, String fields, String knownRow) {
        assertThat(rows(report, SWAPPED, by, fields))
                .isEqualTo(rows(report, ORIGINAL, by, fields))
                .anyMatch(
                        row -> row.replace(".0 ", " ").replaceFirst("\\.0$", "").equalsIgnoreCase(knownRow));
    }

    @Test
    void theProblemsAreTheSame() {
        for (String kind : List.of("error", "failure", "long-sql")) {
            String fields = "type,name,count,message,frame";
            assertThat(rows("problem", SWAPPED, "kind,type,name,fingerprint", fields, "kind", kind))
                    .isEqualTo(rows("problem", ORIGINAL, "kind,type,name,fingerprint", fields, "kind", kind))
                    .isNotEmpty();
        }
    }

    @Test
    void aTraceHasTheSameTreesAndSpans() {
        assertThat(trace(SWAPPED)).isEqualTo(trace(ORIGINAL)).hasSize(5);
    }

    @Test
    void heartbeatsHaveTheApplicationsOwnFigures() {
        assertThat(rows("heartbeat", SWAPPED, "group,name", "name,last", "group", "Till"))
                .isEqualTo(rows("heartbeat", ORIGINAL, "group,name", "name,last", "group", "Till"))
                .hasSize(1);
        // The original's first heartbeat comes too late to wait for.
        assertThat(Await.until(
                        () -> rows("heartbeat", SWAPPED, "group,name", "name,last", "group", "Pool & co"),
                        rows -> !rows.isEmpty()))
                .singleElement()
                .asString()
                .startsWith("idle 3");
    }

    /** Each tree's relation and spans. Ids and stacks are left out of the data. */
    private static List<String> trace(String domain) {
        String id = rows("transaction", domain, "type,name", "recentTraceId", "type", "Job")
                .get(0);
        List<String> trees = new ArrayList<>();
        for (JsonNode tree : api.trace(id).json().path("trees")) {
            List<String> spans = new ArrayList<>();
            tree.path("spans").forEach(span -> spans.add(fieldsOf(span, "depth,kind,type,name,status,data")));
            trees.add(tree.path("relation").asText() + " "
                    + spans.toString().replaceAll("(on-\\w+|default)-[\\da-f.]+-\\d+-\\d+", "ID"));
        }
        return trees.stream().sorted().toList();
    }

    /** Without what the original says of itself. */
    private static List<String> rows(String report, String domain, String by, String fields, String... filter) {
        long now = System.currentTimeMillis();
        String[] parameters =
                Stream.concat(Stream.of("by", by), Stream.of(filter)).toArray(String[]::new);
        List<String> rows = new ArrayList<>();
        for (JsonNode row : api.report(report, domain, now - 3_600_000, now + 120_000, parameters)
                .path("rows")) {
            if (!Set.of("System", "Reboot", "Heartbeat")
                    .contains(row.path("type").asText())) {
                rows.add(fieldsOf(row, fields));
            }
        }
        return rows.stream().sorted().toList();
    }

    private static String fieldsOf(JsonNode node, String fields) {
        return Stream.of(fields.split(","))
                .map(field -> node.at("/" + field).asText())
                .collect(Collectors.joining(" "));
    }
}
