package io.catamount.server.internal.ingest;

import static io.catamount.server.TestServer.HOUR;
import static io.catamount.testkit.Call.event;
import static io.catamount.testkit.Call.transaction;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.luben.zstd.Zstd;
import io.catamount.client.Catamount;
import io.catamount.client.Transaction;
import io.catamount.server.Otlp;
import io.catamount.server.TestServer;
import io.catamount.testkit.Sender;
import io.catamount.testkit.engines.SharedEngines;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.opentelemetry.proto.logs.v1.LogsData;
import io.opentelemetry.proto.logs.v1.ResourceLogs;
import io.opentelemetry.proto.logs.v1.ScopeLogs;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Sends secrets by every way in, and looks for them in all that the server has stored and answers. In a sample, each
 * {@code SECRET} becomes a word that is used once, and must be found nowhere.
 */
class StoredSecretsTest {
    /** The client cannot be given a clock, so the server takes the client's time. */
    private static final long NOW = System.currentTimeMillis();

    private static final List<String> REPORTS =
            List.of("transaction", "event", "problem", "cross", "dependency", "matrix", "storage", "top");

    private static TestServer server;
    private static Path data;
    private static long serial;

    private final String domain = "shop" + ++serial;
    private final Pattern secret = Pattern.compile("Zq" + serial + "x\\d+Zq");
    private final String secretStem = "Zq" + serial + "x";
    private final List<String> sent = new ArrayList<>();
    private final List<Span.Builder> spans = new ArrayList<>();
    private final List<LogRecord> lines = new ArrayList<>();
    private final List<io.catamount.testkit.Call> trees = new ArrayList<>();

    /** It does not mask, as a client of an earlier release would not mask these. */
    private final Catamount client = Catamount.builder()
            .domain(domain)
            .servers("127.0.0.1:" + server.port())
            .mask(false)
            .limitsFile("off")
            .start();

    @BeforeAll
    static void start(@TempDir Path folder) {
        data = folder;
        server = new TestServer(folder, NOW);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void statementsLoseTheirValuesAndKeepTheirShape() throws IOException {
        statement("postgresql", "insert into files (path, pw) values ('C:\\', 'SECRET')");
        statement("postgresql", "update logins set a = E'it\\'s SECRET', b = $x$SECRET$x$ where c = \"Other\"");
        statement("mysql", "select a from users where mail = \"SECRET\" and b = 'it\\'s SECRET'");
        statement("mysql", "select \"SECRET\" # it's\n from dual where a = 'SECRET'");
        statement("oracle", "select q'[it's SECRET]' from dual");
        statement("", "insert into paths values ('C:\\', 'SECRET')");
        statement("", "insert into notes values ('it\\'s SECRET', \"SECRET\")");
        statement("", "select \"Name\" from \"Users\" where \"Id\" = \"OwnerId\" and \"Mail\" = 'SECRET'");
        statement("", "alter user ann identified with native by 'SECRET'");
        statement("mongodb", "{\"find\": \"users\", \"filter\": {\"mail\": {\"$in\": [\"SECRET\", 'SECRET']}}}");
        statement("mongodb", "db.users.find({mail: \"SECRET\", nick: /SECRET/})");

        assertNothingLeaked();
        assertThat(names("SQL"))
                .contains(
                        "insert into files (path, pw) values (?)",
                        "update logins set a = ?, b = ? where c = \"Other\"",
                        "select a from users where mail = ? and b = ?",
                        "insert into paths values (?)",
                        "select \"Name\" from \"Users\" where \"Id\" = \"OwnerId\" and \"Mail\" = ?",
                        "{\"find\": \"users\", \"filter\": {\"mail\": {\"$in\": [?]}}}")
                .noneMatch(name -> name.startsWith("update logins") && !name.contains("\"Other\""));
    }

    @Test
    void cacheCommandsKeepOnlyTheirKeys() throws IOException {
        for (String command : List.of("SET cart:7 SECRET EX 60", "HSET user:7 pin SECRET\nSECRET", "AUTH ann SECRET")) {
            span("db.statement", fresh(command), "db.system", "redis").setName(fresh(command));
            call("Cache.redis", command, command);
        }
        span("db.system", "redis", "db.statement", "MGET cart:8 cart:9");

        assertThat(assertNothingLeaked()).contains("SET cart:7 ?", "MGET cart:8 cart:9");
    }

    @Test
    void addressesLoseTheirLogins() throws IOException {
        for (String address : List.of(
                "jdbc:oracle:thin:ann/SECRET@db:1521:orcl",
                "ann:SECRET@tcp(db:3306)/orders",
                "postgres://ann:a/b,SECRET@db/orders",
                "Server=db;Password=a SECRET;Database=orders",
                "ann/SECRET@orcl",
                "ann:SECRET@db/orders")) {
            trees.add(transaction("SQL", "find", NOW, 1).with(event("SQL.Database", fresh(address), NOW)));
            client.transaction("SQL", "find")
                    .database(fresh(address))
                    .host(fresh(address))
                    .close();
            span("db.system", "oracle", "db.connection_string", fresh(address), "server.address", fresh(address));
        }

        assertThat(assertNothingLeaked()).contains("@db:1521:orcl", "@tcp(db:3306)/orders");
    }

    @Test
    void textOfAnyKindLosesItsSecrets() throws IOException {
        List.of(
                        "no route to jdbc:oracle:thin:ann/SECRET@db:1521:orcl",
                        "dial ann:SECRET@tcp(db:3306)/orders failed",
                        "https://a.blob.example/c/f.png?sv=2024&sig=SECRET%3D&sp=r",
                        "https://chat.example/cgi-bin/webhook/send?key=693a91f6-7xxx-4bc4-SECRET",
                        "https://hooks.chat.example/services/T0AAAAAAA/B0BBBBBBB/SECRETabcdefghijkl",
                        "/bot123456789:AAHSECRETabcdefghijklmnopqrstu/sendMessage",
                        "/open-apis/bot/v2/hook/0b1c2d3e-SECRET-4a5b",
                        "<login><user>ann</user><ns:Password Type=\"text\">a SECRET</ns:Password></login>",
                        "user%5Bpassword%5D=SECRET&next=%2Fa%3Ftoken%3DSECRET%26page%3D2",
                        "-----BEGIN RSA PRIVATE KEY-----\nSECRET\nSECRET\n-----END RSA PRIVATE KEY-----",
                        "Authorization: Digest username=\"ann\", response=\"SECRET\"",
                        "Executing: insert into users (name, pw) values ('ann', 'SECRET')",
                        "Duplicate entry 'SECRET' for key 'users.mail'",
                        "E11000 duplicate key error index: mail_1 dup key: { mail: \"SECRET\" }")
                .forEach(this::text);

        assertThat(assertNothingLeaked()).contains("sp=r", "/sendMessage", "<user>ann</user>", "for key 'users.mail'");
    }

    @Test
    @Tag("slow")
    void postgresErrorsLoseTheBoundValuesAndKeepTheCause() throws Exception {
        try (Connection database =
                DriverManager.getConnection(SharedEngines.store("postgresql").newUrl())) {
            database.createStatement()
                    .execute("create table logins (path text, mail text unique, pw text not null, age int)");
            String insert = "insert into logins values (?, ?, ?, cast(? as int))";
            failedBatch(database, insert, "C:\\", "SECRET", "it's\nSECRET", "1");
            failedBatch(database, insert, "SECRET", "SECRET", null, "1");
            failedBatch(database, insert, "a", "b", "SECRET", "SECRET");
        }

        assertThat(assertNothingLeaked())
                .contains(
                        "Batch entry 1 insert into logins values",
                        "logins_mail_key",
                        "Key (mail)=(",
                        "violates not-null constraint",
                        "invalid input syntax for type integer",
                        "at org.postgresql.jdbc.BatchResultHandler");
    }

    @Test
    void aCalleeThatGetsTraceparentAloneIsStillPartOfTheTrace() {
        Map<String, String> headers = new HashMap<>();
        String id;
        try (Transaction call = client.transaction("Call", "reserve").host("stock.example.com")) {
            call.context().inject(headers::put);
            id = call.traceId();
            client.entry("URL", "/reserve", headers::get).close();
        }
        assertThat(client.flush(Duration.ofSeconds(20))).isTrue();
        client.close();
        server.api().awaitSettled(0);

        JsonNode trace = server.api().trace(id).json();
        assertThat(headers).containsOnlyKeys("traceparent");
        assertThat(trace.path("trees")).hasSize(2);
        assertThat(trace.findValuesAsText("relation")).containsExactly("call");
        assertThat(trace.path("missing")).isEmpty();
    }

    private void failedBatch(Connection database, String insert, String... row) throws SQLException {
        try (PreparedStatement statement = database.prepareStatement(insert)) {
            for (int i = 0; i < row.length; i++) {
                statement.setString(i + 1, row[i] == null ? null : fresh(row[i]));
            }
            statement.addBatch();
            statement.addBatch();
            Throwable error = catchThrowable(statement::executeBatch);
            assertThat(error.getMessage()).containsPattern(secret);
            client.transaction("SQL", insert).fail(error).close();
            StringWriter stack = new StringWriter();
            error.printStackTrace(new PrintWriter(stack));
            text(stack.toString());
        }
    }

    private void statement(String system, String statement) {
        io.catamount.testkit.Call sql = transaction("SQL", fresh(statement), NOW, 1)
                .data(fresh(statement))
                .with(event("SQL.Method", "execute", NOW).data(fresh(statement)));
        trees.add(system.isEmpty() ? sql : sql.with(event("SQL.Database", "jdbc:" + system + "://db/orders", NOW)));
        String named = system.isEmpty() ? "other_sql" : system;
        client.transaction("SQL", fresh(statement))
                .data("db.system", named)
                .data("sql", fresh(statement))
                .close();
        client.transaction("SQL", "named")
                .attribute("db.system", named)
                .attribute("db.query.text", fresh(statement))
                .close();
        span("db.statement", fresh(statement), "db.query.parameter.0", fresh("SECRET"), "db.system", named);
        span("db.system.name", named).setName(fresh(statement));
    }

    private void text(String text) {
        call("Call", text.lines().findFirst().orElseThrow(), text);
        trees.add(event("Error", "Failure", NOW).status("ERROR").data(fresh(text)));
        client.error(new IllegalStateException(fresh(text)));
        span("url.full", fresh(text))
                .setStatus(Status.newBuilder().setMessage(fresh(text)))
                .addEvents(Span.Event.newBuilder()
                        .setName("exception")
                        .addAllAttributes(Otlp.attributes("exception.stacktrace", fresh(text))))
                .addEvents(Span.Event.newBuilder().setName("note").addAllAttributes(Otlp.attributes("a", fresh(text))));
        lines.add(LogRecord.newBuilder()
                .setSeverityText("ERROR")
                .setBody(AnyValue.newBuilder().setStringValue(fresh(text)))
                .addAllAttributes(Otlp.attributes("detail", fresh(text)))
                .build());
    }

    private void call(String type, String name, String text) {
        trees.add(transaction(type, fresh(name), NOW, 1).data(fresh(text)));
        try (Transaction call = client.transaction(type, fresh(name))) {
            call.data("command", fresh(text));
        }
    }

    private Span.Builder span(Object... attributes) {
        Span.Builder span = Otlp.span(++serial, 1, 0, Span.SpanKind.SPAN_KIND_CLIENT, attributes)
                .setStartTimeUnixNano(NOW * 1_000_000)
                .setEndTimeUnixNano((NOW + 1) * 1_000_000);
        spans.add(span);
        return span;
    }

    private String fresh(String sample) {
        sent.add(sample);
        return sample.replace("SECRET", secretStem + (sent.size() - 1) + "Zq");
    }

    /** Delivers what has been gathered, and returns all that is stored and answered. */
    private String assertNothingLeaked() throws IOException {
        assertThat(client.flush(Duration.ofSeconds(20))).isTrue();
        client.close();
        server.api().awaitSettled(0);
        server.deliver(trees.stream().map(new Sender(domain)::binary).toList());
        Otlp.export(server, domain, spans.toArray(Span.Builder[]::new));
        Otlp.export(
                server,
                "logs",
                LogsData.newBuilder()
                        .addResourceLogs(ResourceLogs.newBuilder()
                                .setResource(Otlp.resource(domain))
                                .addScopeLogs(ScopeLogs.newBuilder().addAllLogRecords(lines)))
                        .build());
        assertThat(server.api().state().at("/trees/refused").asLong()).isZero();

        String stored = stored();
        assertThat(stored).contains(domain + "-1");
        String all = stored + answered();
        assertThat(secret.matcher(all)
                        .results()
                        .map(MatchResult::group)
                        .distinct()
                        .map(word -> word + " in "
                                + sent.get(Integer.parseInt(word.substring(secretStem.length(), word.length() - 2)))
                                        .lines()
                                        .findFirst()
                                        .orElse("")))
                .isEmpty();
        return all;
    }

    private String answered() {
        StringBuilder answers = new StringBuilder();
        REPORTS.forEach(report -> answers.append(server.api().report(report, domain, NOW - HOUR, NOW + HOUR)));
        Stream.of("SQL", "Call", "Cache.redis").forEach(type -> answers.append(names(type)));
        return answers.append(server.api()
                        .get("/api/v1/traces?limit=1000&domain=" + domain + "&from=" + (NOW - HOUR) + "&to="
                                + (NOW + HOUR)))
                .toString();
    }

    private List<String> names(String type) {
        return server.api()
                .report("transaction", domain, NOW - HOUR, NOW + HOUR, "type", type)
                .path("rows")
                .findValuesAsText("name");
    }

    /** Every block of the log, from which traces and reports are made. */
    private static String stored() throws IOException {
        byte[] frameStart = {0x28, (byte) 0xB5, 0x2F, (byte) 0xFD};
        StringBuilder text = new StringBuilder();
        try (Stream<Path> files = Files.walk(data)) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".log")).toList()) {
                byte[] bytes = Files.readAllBytes(file);
                for (int at = 0; at + frameStart.length <= bytes.length; at++) {
                    if (Arrays.equals(bytes, at, at + frameStart.length, frameStart, 0, frameStart.length)) {
                        int end = at + (int) Zstd.findFrameCompressedSize(bytes, at);
                        text.append(new String(Zstd.decompress(Arrays.copyOfRange(bytes, at, end), 1 << 20), UTF_8));
                    }
                }
            }
        }
        return text.toString();
    }
}
