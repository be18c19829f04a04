package io.catamount.server.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.analyzers.slow.SlowThresholds;
import io.catamount.consumer.internal.retention.RetentionPolicy;
import io.catamount.consumer.names.NameRules;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParameterParserTest {
    @TempDir
    Path folder;

    @Test
    void theDefaultRetentionIsThatOfTheEngineAsALibrary() {
        RetentionPolicy retention =
                new ParameterParser(List.of(), Map.of()).settings().retention();

        assertThat(retention).isEqualTo(RetentionPolicy.standard(retention.diskCapBytes()));
    }

    @Test
    void listensOnLoopbackByDefault() {
        Settings settings = parse(Map.of());
        assertThat(settings.get(Setting.HOST).isLoopbackAddress()).isTrue();
        assertThat(settings.get(Setting.PORT)).isEqualTo(2280);
        assertThat(settings.get(Setting.HTTP_PORT)).isEqualTo(8080);
    }

    @Test
    void theDemoIsAFlagWithoutAValueAndHasItsOwnDirectory() throws IOException {
        assertThat(parse(Map.of()).get(Setting.DEMO)).isFalse();
        assertThat(parse(Map.of("CAT_DEMO", "false")).get(Setting.DATA_DIR)).hasFileName("data");
        for (Settings demo : List.of(
                parse(Map.of(), "--demo", "--port", "1"),
                parse(Map.of("CAT_DEMO", "1")),
                parse(Map.of("CAT_CONFIG", write("demo: true").toString())))) {
            assertThat(demo.get(Setting.DEMO)).isTrue();
            assertThat(demo.get(Setting.DATA_DIR)).hasFileName("demo-data");
        }
        assertThat(parse(Map.of("CAT_DATA_DIR", "mine"), "--demo").get(Setting.DATA_DIR))
                .hasFileName("mine");
        assertThatThrownBy(() -> parse(Map.of("CAT_DEMO", "maybe")))
                .hasMessage("CAT_DEMO must be true or false, not \"maybe\"");
    }

    @Test
    void aFlagBeatsAVariableWhichBeatsTheFile() throws IOException {
        Path file = write("port: 1\nhttp-port: 1\nserver-node: 1\n");
        Settings settings = parse(
                Map.of("CAT_CONFIG", file.toString(), "CAT_PORT", "2", "CAT_HTTP_PORT", "2", "CAT_SERVER_NODE", ""),
                "--port",
                "3");

        assertThat(List.of(settings.get(Setting.PORT), settings.get(Setting.HTTP_PORT), settings.node()))
                .containsExactly(3, 2, 1);
    }

    @Test
    void readsSizesAndTimesWithTheirUnits() {
        Settings settings =
                parse(Map.of(), "--disk-cap=1.5 GiB", "--max-frame=64k", "--trace-retention=36h", "--slow-trace=0.25s");
        assertThat(settings.get(Setting.DISK_CAP)).isEqualTo(3L << 29);
        assertThat(settings.get(Setting.MAX_FRAME)).isEqualTo(65_536);
        assertThat(settings.get(Setting.TRACE_RETENTION)).hasHours(36);
        assertThat(settings.get(Setting.SLOW_TRACE)).hasMillis(250);
    }

    @ParameterizedTest
    @CsvSource({
        "port,65536",
        "port,-1",
        "http-port,eighty",
        "server-node,1024",
        "sample,0",
        "sample,1.5",
        "sample,NaN",
        "domain-sample,shop",
        "domain-sample,shop=0",
        "domain-sample,a=1;a=0.5",
        "disk-cap,100",
        "disk-cap,1MB",
        "trace-retention,7",
        "trace-retention,7y",
        "store-mode,tape",
        "fold-names,urls",
        "fold-names,off;sql",
        "name-patterns,/user/*",
        "name-patterns,URL=/user/:id",
        "slow-calls,200ms",
        "slow-calls,disk=1s",
        "slow-calls,sql=200",
        "slow-calls,sql=2d",
        "slow-calls,/sql=1s",
        "slow-calls,shop/sql=1s;shop/SQL=2s",
        "advertise,a/b",
        "advertise,a:0",
        "advertise,a;b;c;d;e;f"
    })
    void aBadValueIsQuotedWithItsSettingAndWhereItWasGiven(String name, String value) throws IOException {
        String variable = "CAT_" + name.toUpperCase(Locale.ROOT).replace('-', '_');
        String quoted = "\"" + value + "\"";
        Path file = write("# first line\n" + name + ": " + value + "\n");

        assertRefused(() -> parse(Map.of(), "--" + name + "=" + value), "--" + name + " must be", quoted);
        assertRefused(() -> parse(Map.of(variable, value)), variable + " must be", quoted);
        assertRefused(() -> load(file), file + " line 2: " + name + " must be", quoted);
    }

    @ParameterizedTest
    @CsvSource({
        "'[paths, sql]', /a/{num}, select ?",
        "PATHS, /a/{num}, select 1",
        "[sql], /a/1, select ?",
        "off, /a/1, select 1",
        "[], /a/1, select 1"
    })
    void eachBuiltInFoldCanBeSwitchedOff(String value, String path, String statement) throws IOException {
        NameRules rules = load(write("fold-names: " + value)).nameRules();

        assertThat(rules.fold("URL", "/a/1")).isEqualTo(path);
        assertThat(rules.fold("SQL", "select 1")).isEqualTo(statement);
    }

    @Test
    void namePatternsAreTriedInTheOrderGiven() throws IOException {
        NameRules rules = load(write("""
      name-patterns:
        - URL=/user/{login}/cart
        - URL = /user/*
        - Job=sync?tenant={id}
      """)).nameRules();

        assertThat(rules.fold("URL", "/user/ann/cart")).isEqualTo("/user/{login}/cart");
        assertThat(rules.fold("URL", "/user/ann/orders")).isEqualTo("/user/*");
        assertThat(rules.fold("Job", "sync?tenant=acme")).isEqualTo("sync?tenant={id}");
    }

    @Test
    void aDomainsSlowThresholdBeatsTheGeneralOneWhichBeatsTheStandard() throws IOException {
        SlowThresholds slow = load(write("""
      slow-calls:
        sql: 200ms
        shop/sql: 0.5s
        team/pay/URL: 2s
      """)).get(Setting.SLOW_CALLS);

        assertThat(slow.of("shop", SlowThresholds.Kind.SQL)).hasMillis(500);
        assertThat(slow.of("team/pay", SlowThresholds.Kind.SQL)).hasMillis(200);
        assertThat(slow.of("team/pay", SlowThresholds.Kind.URL)).hasMillis(2_000);
        assertThat(slow.of("shop", SlowThresholds.Kind.URL)).hasMillis(1_000);
    }

    @Test
    void aBadTokenIsNotRepeated() {
        assertThatThrownBy(() -> parse(Map.of("CAT_ADMIN_TOKEN", "top secret")))
                .hasMessageContaining("CAT_ADMIN_TOKEN")
                .hasMessageNotContaining("secret");
    }

    @Test
    void aMisspeltSettingGetsAHint() throws IOException {
        Path file = write("port: 1\nhtpPort: 2\n");
        assertRefused(() -> parse(Map.of(), "--htp-port=1"), "--htp-port", "did you mean --http-port");
        assertRefused(() -> parse(Map.of("CAT_HTTPPORT", "1")), "CAT_HTTPPORT", "did you mean CAT_HTTP_PORT");
        assertRefused(() -> load(file), file + " line 2", "did you mean http-port");
    }

    @Test
    void aFlagNeedsExactlyOneValue() {
        assertRefused(() -> parse(Map.of(), "--port"), "--port");
        assertRefused(() -> parse(Map.of(), "--port=1", "--port=2"), "--port");
    }

    @Test
    void otherProgramsVariablesAreLeftAlone() {
        assertThatCode(() -> parse(Map.of("CAT_HOME", "/cat", "CAT_FAVOURITE_FOOD", "fish")))
                .doesNotThrowAnyException();
    }

    @Test
    void helpListsEverySetting() {
        assertThat(new ParameterParser(List.of("--help"), Map.of())
                        .information("1")
                        .orElseThrow())
                .contains(Setting.ALL.stream().map(Setting::flag).toList());
        assertThat(new ParameterParser(List.of(), Map.of()).information("1")).isEmpty();
    }

    @Test
    void aSecretCanComeFromAFileThatIsNotEmpty(@TempDir Path secrets) throws IOException {
        Path token = Files.writeString(secrets.resolve("token"), "\uFEFFlet-me-in\r\n");
        Map<String, String> variables = Map.of("CAT_INGEST_TOKEN_FILE", token.toString());

        assertThat(new ParameterParser(List.of(), variables).settings().get(Setting.INGEST_TOKEN))
                .isEqualTo("let-me-in");
        assertThatThrownBy(() -> new ParameterParser(List.of("--ingest-token=x"), variables).settings())
                .hasMessageContaining("both given");
        assertThatThrownBy(() -> new ParameterParser(List.of("--secret-key-file=" + token), Map.of()).settings())
                .hasMessageContaining("32 characters")
                .hasMessageNotContaining("let-me-in");
        Files.writeString(token, "\n");
        assertThatThrownBy(() -> new ParameterParser(List.of(), variables).settings())
                .hasMessageContaining("which is empty");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "port: 7\ndomain-sample:\n  商店: 0.5\n",
                "\uFEFFport: 7\r\ndomain-sample:\r\n  商店: 0.5\r\n",
                "---\n# 端口 🛒\nport: '7' # here\nhost:\ndomain-sample: {商店: .5}\n...\n",
                "port:   7\ndomain-sample: [商店=0.5]",
                "{\"port\": 7, \"domain-sample\": \"商店=0.5\"}"
            })
    void readsYamlHoweverItWasSaved(String yaml) throws IOException {
        Settings settings = load(write(yaml));
        assertThat(settings.get(Setting.PORT)).isEqualTo(7);
        assertThat(settings.get(Setting.DOMAIN_SAMPLE)).isEqualTo(Map.of("商店", 0.5));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\uFEFF", "# port: 7\n\n", "---\n# nothing yet\n"})
    void aFileWithNoSettingsGivesTheDefaults(String yaml) throws IOException {
        assertThat(load(write(yaml)).get(Setting.PORT)).isEqualTo(2280);
    }

    @Test
    void aTokenThatLooksLikeANumberIsKeptAsTyped() throws IOException {
        assertThat(load(write("admin-token: 0012e3\n")).get(Setting.ADMIN_TOKEN))
                .isEqualTo("0012e3");
    }

    static Stream<Arguments> badFiles() {
        return Stream.of(
                Arguments.of("port: 1\nport: 2\n", 2, "port"),
                Arguments.of("domain-sample:\n  a: 1\n  a: 0.5\n", 3, "'a'"),
                Arguments.of("domain-sample:\n\tshop: 0.5\n", 2, "TAB"),
                Arguments.of("port:\t7\n", 1, "TAB"),
                Arguments.of("port=1\n", 1, "port: 2280"),
                Arguments.of("port：1\n", 1, "ASCII colon"),
                Arguments.of("port:\u00a01\n", 1, "ASCII colon and space"),
                Arguments.of("port: [1, 2]\n", 1, "plain value"),
                Arguments.of("port: &p 1\nhttp-port: *p\n", 2, "plain value"),
                Arguments.of("port: 1\n---\nport: 2\n", 3, "second document"));
    }

    @ParameterizedTest
    @MethodSource("badFiles")
    void aBadFileIsRefusedAtItsLine(String yaml, int line, String cause) throws IOException {
        Path file = write(yaml);
        assertRefused(() -> load(file), file + " line " + line, cause);
    }

    @Test
    void aFileThatCannotBeReadIsNamed() throws IOException {
        Path legacy = Files.writeString(folder.resolve("gbk.yaml"), "port: 1 # 端口", Charset.forName("GBK"));
        assertRefused(() -> load(legacy), "gbk.yaml", "UTF-8");
        assertRefused(() -> load(folder.resolve("absent.yaml")), "absent.yaml", "does not exist");
        assertRefused(() -> load(folder), folder.toString());
    }

    private Path write(String yaml) throws IOException {
        return Files.writeString(folder.resolve("cat.yaml"), yaml);
    }

    private static Settings load(Path file) {
        return parse(Map.of(), "--config=" + file);
    }

    private static Settings parse(Map<String, String> environment, String... arguments) {
        return new ParameterParser(List.of(arguments), environment).settings();
    }

    private static void assertRefused(Runnable parse, String... words) {
        assertThatThrownBy(parse::run).isInstanceOf(SettingException.class).hasMessageContainingAll(words);
    }
}
