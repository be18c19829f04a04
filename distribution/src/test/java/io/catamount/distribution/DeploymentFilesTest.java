package io.catamount.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.catamount.server.internal.settings.ParameterParser;
import io.catamount.server.internal.settings.Setting;
import io.catamount.server.internal.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files for installing cannot be run here, but the server must accept every setting that they give it. See also {@link HelmIT}. */
class DeploymentFilesTest {
    private static final Path ROOT = Path.of(System.getProperty("catamount.root"));
    private static final Path CHART = ROOT.resolve("deploy/helm/catamount");

    private static Settings parse(Map<String, String> variables, String... arguments) {
        assertThat(variables.keySet())
                .filteredOn(name -> name.startsWith("CAT_"))
                .isSubsetOf(Setting.ALL.stream().map(Setting::variable).toList());
        return new ParameterParser(List.of(arguments), variables).settings();
    }

    private static void addAll(JsonNode from, Map<String, String> variables) {
        from.forEachEntry((name, value) -> variables.put(name, value.asText()));
    }

    @Test
    void composeGivesEachServerAWholeSetAndANumberOfItsOwn() throws IOException {
        // Unlike Jackson, this reader follows anchors and merges.
        Object compose = new org.yaml.snakeyaml.Yaml()
                .load(Files.readString(ROOT.resolve("deploy/compose.yaml"))
                        .replaceAll("\\$\\{PASSWORD[^}]*}", "0123456789abcdef".repeat(2)));
        Set<Integer> nodes = new HashSet<>();
        for (JsonNode service : new ObjectMapper().valueToTree(compose).path("services")) {
            if (service.has("build")) {
                Map<String, String> variables = new HashMap<>();
                addAll(service.path("environment"), variables);
                assertThat(parse(variables).isCluster()).isTrue();
                nodes.add(parse(variables).node());
            }
        }
        assertThat(nodes).hasSize(3);
    }

    @Test
    void theChartTakesEverySettingAndCanMountEverySecretOne() throws IOException {
        JsonNode schema =
                new ObjectMapper().readTree(CHART.resolve("values.schema.json").toFile());
        List<String> names = Setting.ALL.stream().map(Setting::name).toList();
        List<String> secret =
                names.stream().filter(name -> names.contains(name + "-file")).toList();

        assertThat(schema.at("/properties/settings/properties").fieldNames())
                .toIterable()
                .as("the settings in values.schema.json")
                .containsExactlyInAnyOrderElementsOf(names);
        assertThat(schema.at("/properties/secrets/properties").fieldNames())
                .toIterable()
                .as("the secrets in values.schema.json")
                .containsAll(secret);
        // Any other would be written to the ConfigMap.
        assertThat(Files.readAllLines(CHART.resolve("templates/_settings.tpl")))
                .contains(secret.stream().sorted().collect(Collectors.joining(" ")));
    }

    @Test
    void theImageIsWhatTheChartExpects() throws IOException {
        JsonNode values = new YAMLMapper().readTree(CHART.resolve("values.yaml").toFile());
        String dockerfile = Files.readString(ROOT.resolve("deploy/Dockerfile"));

        assertThat(dockerfile.lines())
                .contains("USER " + values.at("/podSecurityContext/runAsUser"), "COPY bin " + LocalPod.HOME + "/bin");
        // The image's variables win over the chart's file, so they must say the same.
        assertThat(Pattern.compile("\\bCAT_\\w+=\\S+")
                        .matcher(dockerfile.replaceAll("(?m)^#.*", ""))
                        .results()
                        .map(MatchResult::group))
                .containsExactlyInAnyOrder("CAT_HOST=0.0.0.0", "CAT_DATA_DIR=/var/lib/catamount");
    }

    @Test
    void theConfigurationFileChangesNothingAndEachOfItsLinesCanBeSwitchedOn(@TempDir Path folder) throws IOException {
        Path file = ROOT.resolve("distribution/src/main/conf/catamount.yaml");
        assertThat(parse(Map.of(), "--config", file.toString()).isCluster()).isFalse();

        Settings all = parse(
                Map.of("CAT_SECRET_KEY", "k".repeat(32)),
                "--config",
                Files.writeString(
                                folder.resolve("all.yaml"),
                                Files.readString(file).replaceAll("(?m)^#(?=[a-z])", ""))
                        .toString());
        assertThat(all.isCluster()).isTrue();
        for (Setting<?> shownWithItsDefault : List.of(
                Setting.HOST,
                Setting.PORT,
                Setting.HTTP_PORT,
                Setting.DATA_DIR,
                Setting.DISK_CAP,
                Setting.TRACE_RETENTION,
                Setting.MINUTE_RETENTION,
                Setting.REPORT_RETENTION,
                Setting.SAMPLE)) {
            assertThat((Object) all.get(shownWithItsDefault))
                    .isEqualTo(parse(Map.of()).get(shownWithItsDefault));
        }
    }
}
