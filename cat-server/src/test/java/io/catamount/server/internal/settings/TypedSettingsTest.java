package io.catamount.server.internal.settings;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Settings as people type them give what the clean form gives, or an error that names the cause. */
class TypedSettingsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            disk-cap        | 200Gi                     | 200GB
            disk-cap        | 1,024 mb                  | 1GB
            max-names       | "500"                     | 500
            max-names       | 010                       | 10
            max-names       | 20,000                    | 20000
            max-names       | 20_000                    | 20000
            max-names       | ５００                     | 500
            store-mode      | File                      | file
            mask            | Off                       | false
            mask            | no                        | false
            kafka-new-topic | YES                       | true
            sample          | 10%                       | 0.1
            sample          | 0.07 %                    | 0.0007
            sample          | 1e-3                      | 0.001
            domain-sample   | shop=5%，pay=0.5          | shop=0.05,pay=0.5
            mask-keys       | pin，cvv、otp             | pin,cvv,otp
            trace-retention | 3D                        | 3d
            trace-retention | 2 weeks                   | 14d
            idle-timeout    | 1h30min                   | 90m
            public-url      | HTTPS://cat.example/#/top | https://cat.example/
            """)
    void aValueMeansTheSameInAFileAFlagAndAVariable(String name, String typed, String clean) throws IOException {
        Setting<?> setting = Setting.ALL.stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow();
        Object expected = flags(setting.flag(), clean).get(setting);

        assertThat(List.<Object>of(
                        file(name + ": " + typed).get(setting),
                        flags(setting.flag(), typed).get(setting),
                        new ParameterParser(List.of(), Map.of(setting.variable(), typed))
                                .settings()
                                .get(setting)))
                .containsOnly(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            data-dir: ~             | "~/"
            data-dir: ~ann/data     | another user's home
            data-dir: $HOME/data    | variables are not expanded
            data-dir: ${DATA}       | variables are not expanded
            report-retention: 3M    | months or minutes
            idle-timeout: 30M       | months or minutes
            max-names: 10.000       | a whole number
            sample: 10              | 0.01% to 100%
            sample: 0,5             | 0.01% to 100%
            mask-keys: {pin: true}  | a list
            """)
    void anAmbiguousValueIsRefusedWithItsCause(String yaml, String cause) {
        assertThatThrownBy(() -> file(yaml))
                .isInstanceOf(SettingException.class)
                .hasMessageContainingAll("line 1", cause);
    }

    @Test
    void aTildeIsTheHomeDirectory() throws IOException {
        Path home = Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")));
        assertThat(file("data-dir: ~/data").get(Setting.DATA_DIR)).isEqualTo(home.resolve("data"));
        assertThat(flags("--plugins=~").get(Setting.PLUGINS)).contains(home);
        assertThat(flags("--config=~/" + home.relativize(write("port: 7"))).get(Setting.PORT))
                .isEqualTo(7);
    }

    @Test
    void aKeyMayHaveAnyCaseButIsGivenOnce() throws IOException {
        for (String key : List.of("HTTP-Port", "http_port", "httpPort")) {
            assertThat(file(key + ": 7").get(Setting.HTTP_PORT)).isEqualTo(7);
        }
        assertThat(flags("--HTTP-Port=7").get(Setting.HTTP_PORT)).isEqualTo(7);
        assertThatThrownBy(() -> file("port: 1\nPort: 2")).hasMessageContainingAll("line 2", "line 1", "twice");
    }

    @Test
    void itemsMayBeLinesOrAListOfPairs() throws IOException {
        assertThat(file("mask-keys: |\n  pin\n  cvv\n").get(Setting.MASK_KEYS)).containsExactly("pin", "cvv");
        assertThat(file("domain-sample:\n  - shop: 10%\n  - pay=0.5\n").get(Setting.DOMAIN_SAMPLE))
                .isEqualTo(Map.of("shop", 0.1, "pay", 0.5));
        assertThat(file("name-patterns: Job=同步，{id}，URL=/a/*").nameRules().fold("Job", "同步，7"))
                .isEqualTo("同步，{id}");
    }

    @Test
    void aSecretOrAnExpressionKeepsItsQuotes() {
        Settings settings = flags("--admin-token='a'", "--mask-pattern=\"\\d+\"");
        assertThat(settings.get(Setting.ADMIN_TOKEN)).isEqualTo("'a'");
        assertThat(settings.get(Setting.MASK_PATTERN).get(0).pattern()).isEqualTo("\"\\d+\"");
    }

    @Test
    void aFileThatPowerShellWroteIsRead() throws IOException {
        Path wide = Files.writeString(folder.resolve("wide.yaml"), "\uFEFFmask-keys: 密码\r\n", UTF_16LE);
        assertThat(flags("--config=" + wide).get(Setting.MASK_KEYS)).containsExactly("密码");
    }

    @Test
    void aTimeInPartsIsTheirSum() {
        Random random = new Random(1);
        for (int i = 0; i < 200; i++) {
            Duration time = Duration.ofSeconds(random.nextInt(1, 1_000_000));
            String gap = " ".repeat(random.nextInt(2));
            String typed = time.toDays() + gap + "Days" + gap + time.toHoursPart() + "H" + gap + time.toMinutesPart()
                    + "m" + gap + time.toSecondsPart() + gap + "sec";
            assertThat(ValueParsers.duration("1s", "30d").apply(typed))
                    .as(typed)
                    .isEqualTo(time);
        }
    }

    private Path write(String yaml) throws IOException {
        return Files.writeString(folder.resolve("cat.yaml"), yaml);
    }

    private Settings file(String yaml) throws IOException {
        return flags("--config=" + write(yaml));
    }

    private static Settings flags(String... arguments) {
        return new ParameterParser(List.of(arguments), Map.of()).settings();
    }
}
