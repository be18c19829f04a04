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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files for installing cannot be run here, but the server must accept every setting that they give it. */
class DeploymentFilesTest {
    private static final Path ROOT = Path.of(System.getProperty("catamount.root"));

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
                        .replaceAll("\\$\\{PASSWORD[^}]*}", "secret"));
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
    void kubernetesGivesAWholeSetAndWaitsLongerThanTheDrain() throws IOException {
        List<JsonNode> documents = new YAMLMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(ROOT.resolve("deploy/kubernetes.yaml").toFile())
                .readAll();
        Map<String, String> variables = new HashMap<>(Map.of(
                "CAT_STORE_URL", "jdbc:postgresql://db/cat", "CAT_S3_ACCESS_KEY", "a", "CAT_S3_SECRET_KEY", "b"));
        addAll(documents.get(0).path("data"), variables);
        JsonNode pod = documents.get(documents.size() - 1).at("/spec/template/spec");
        pod.at("/containers/0/env")
                .forEach(variable -> variables.put(variable.path("name").asText(), "2"));

        Settings settings = parse(variables);
        assertThat(settings.node()).isEqualTo(2);
        assertThat(pod.path("terminationGracePeriodSeconds").asLong())
                .isGreaterThan(settings.get(Setting.DRAIN_TIME).toSeconds() + 90);
    }

    @Test
    void theConfigurationFileChangesNothingAndEachOfItsLinesCanBeSwitchedOn(@TempDir Path folder) throws IOException {
        Path file = ROOT.resolve("distribution/src/main/conf/catamount.yaml");
        assertThat(parse(Map.of(), "--config", file.toString()).isCluster()).isFalse();

        Settings all = parse(
                Map.of(),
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
