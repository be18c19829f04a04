package io.catamount.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.server.internal.settings.ParameterParser;
import io.catamount.server.internal.settings.Settings;
import io.catamount.testkit.Api;
import io.catamount.testkit.engines.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Does a kubelet's part without a container. A folder stands for the pod's root: the volumes are filled from the API
 * server, and the paths in the arguments and the ConfigMaps are moved below it.
 */
final class LocalPod {
    /** Where the image has the tarball. */
    static final String HOME = "/opt/catamount";

    private static final Pattern LABEL = Pattern.compile("metadata\\.labels\\['(.*)']");

    /** As the API server admitted it. */
    final JsonNode pod;

    final JsonNode container;
    final Map<String, String> variables = new HashMap<>();
    final int httpsPort = Program.freePort();

    private final Kubernetes.Namespace namespace;
    private final Path root;
    private final List<String> arguments = new ArrayList<>();

    /** A persistent volume keeps its files if a later pod has the same root. */
    LocalPod(Kubernetes.Namespace namespace, String statefulSet, int ordinal, Path root) throws IOException {
        this.namespace = namespace;
        this.root = root;
        // With no node, a pod is gone as soon as it is deleted.
        JsonNode wanted = namespace.podOf(statefulSet, ordinal);
        namespace.delete("pods/" + wanted.at("/metadata/name").asText());
        Api.Reply admitted = namespace.call("POST", "pods", wanted);
        assertThat(admitted.status()).as(admitted.body()).isEqualTo(201);
        pod = admitted.json();
        container = pod.at("/spec/containers/0");

        for (JsonNode mount : container.path("volumeMounts")) {
            assertThat(mount.has("subPath"))
                    .as("%s would never be updated", mount)
                    .isFalse();
            fill(
                    path(mount.path("mountPath").asText()),
                    named(pod.at("/spec/volumes"), mount.path("name").asText()));
        }
        container.path("args").forEach(argument -> arguments.add(movePaths(argument.asText())));
        container
                .path("env")
                .forEach(variable -> variables.put(variable.path("name").asText(), valueOf(variable)));
    }

    static JsonNode named(JsonNode list, String name) {
        return list.valueStream()
                .filter(item -> item.path("name").asText().equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("nothing is named " + name + " in " + list));
    }

    Path path(String inContainer) {
        return root.resolve(inContainer.substring(1));
    }

    /** What the server makes of the pod, before its ports are freed. */
    Settings settings() {
        return new ParameterParser(arguments, variables).settings();
    }

    /** The container's port that a probe or a Service names. */
    int port(JsonNode name) {
        return named(container.path("ports"), name.asText())
                .path("containerPort")
                .asInt();
    }

    /** The container's command, on loopback and free ports. */
    ProcessBuilder command(Installation installation) {
        assertThat(container.path("command")).hasSize(1);
        String script = Path.of(HOME, "bin")
                .relativize(Path.of(container.at("/command/0").asText()))
                .toString();
        List<String> freed = new ArrayList<>(arguments);
        freed.addAll(
                List.of("--host=127.0.0.1", "--advertise=127.0.0.1", "--port=0", "--http-port=0", "--otlp-ports="));
        settings().httpsPort().ifPresent(port -> freed.add("--https-port=" + httpsPort));
        Map<String, String> all = new HashMap<>(variables);
        all.put("HOME", path("/home").toString());
        all.merge(
                "JAVA_OPTS",
                " -XX:TieredStopAtLevel=1 -Duser.home=" + path("/home") + " -Djava.io.tmpdir=" + path("/tmp"),
                String::concat);
        return installation.command(script, all, freed).directory(root.toFile());
    }

    /** The files that a read-only container could not have written. */
    List<Path> filesOutsideVolumes() throws IOException {
        List<Path> mounts = mountPaths().stream().map(this::path).toList();
        try (Stream<Path> files = Files.walk(root)) {
            return files.filter(file ->
                            mounts.stream().noneMatch(mount -> file.startsWith(mount) || mount.startsWith(file)))
                    .toList();
        }
    }

    private List<String> mountPaths() {
        return container.path("volumeMounts").findValuesAsText("mountPath");
    }

    private String movePaths(String text) {
        return Pattern.compile("(?<=[=\"])(" + String.join("|", mountPaths()) + ")(?=[/\"])")
                .matcher(text)
                .replaceAll(
                        found -> Matcher.quoteReplacement(path(found.group()).toString()));
    }

    private String valueOf(JsonNode variable) {
        if (variable.has("value")) {
            return variable.path("value").asText();
        }
        String field = variable.at("/valueFrom/fieldRef/fieldPath").asText();
        Matcher label = LABEL.matcher(field);
        if (label.matches()) {
            return pod.at("/metadata/labels").required(label.group(1)).asText();
        }
        assertThat(field).isEqualTo("status.podIP");
        return "127.0.0.1";
    }

    private void fill(Path folder, JsonNode volume) throws IOException {
        if (volume.has("persistentVolumeClaim")) {
            String claim = volume.at("/persistentVolumeClaim/claimName").asText();
            assertThat(namespace.names("persistentvolumeclaims")).contains(claim);
        } else {
            Installation.run(new ProcessBuilder("rm", "-rf", folder.toString()));
        }
        Files.createDirectories(folder);
        Map<String, String> files = new HashMap<>();
        if (volume.has("configMap")) {
            namespace
                    .get("configmaps/" + volume.at("/configMap/name").asText())
                    .path("data")
                    .forEachEntry((name, text) -> files.put(name, movePaths(text.asText())));
        } else if (volume.has("secret")) {
            files.putAll(namespace.secret(volume.at("/secret/secretName").asText()));
        }
        for (JsonNode source : volume.at("/projected/sources")) {
            Map<String, String> secret =
                    namespace.secret(source.at("/secret/name").asText());
            for (JsonNode item : source.at("/secret/items")) {
                assertThat(secret).containsKey(item.path("key").asText());
                files.put(
                        item.path("path").asText(), secret.get(item.path("key").asText()));
            }
        }
        for (Map.Entry<String, String> file : files.entrySet()) {
            Files.writeString(folder.resolve(file.getKey()), file.getValue());
        }
    }
}
