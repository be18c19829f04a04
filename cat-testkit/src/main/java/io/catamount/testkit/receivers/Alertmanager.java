package io.catamount.testkit.receivers;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The real Alertmanager, on loopback with clustering off. {@code ALERTMANAGER} names its executable. */
public final class Alertmanager implements AutoCloseable {
    private static final Pattern LISTENING = Pattern.compile("Listening on\" address=127\\.0\\.0\\.1:(\\d+)");

    /** Each alert is a group of its own, and is passed on at once. */
    private static final String CONFIG = """
            route: {receiver: all, group_by: ['...'], group_wait: 0s, group_interval: 200ms, repeat_interval: 1d}
            receivers: [{name: all, webhook_configs: [{url: '%s', send_resolved: true}]}]
            """;

    private final Path folder;
    private final StandIn downstream = new StandIn(Vendor.WEBHOOK);
    private Process process;
    private int port;

    public static boolean isInstalled() {
        return System.getenv("ALERTMANAGER") != null;
    }

    public Alertmanager(Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
        downstream.answer(200, Map.of(), request -> "");
        Files.writeString(folder.resolve("alertmanager.yml"), CONFIG.replace("%s", downstream.url()));
        process = launch();
    }

    private Process launch() throws IOException {
        Path log = folder.resolve("alertmanager.log");
        Process started = new ProcessBuilder(
                        System.getenv("ALERTMANAGER"),
                        "--config.file=" + folder.resolve("alertmanager.yml"),
                        "--storage.path=" + folder.resolve("data"),
                        "--web.listen-address=127.0.0.1:" + port,
                        "--cluster.listen-address=")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            String output =
                    Await.until(() -> read(log), text -> LISTENING.matcher(text).find() || !started.isAlive());
            Matcher listening = LISTENING.matcher(output);
            if (!listening.find()) {
                throw new AssertionError("Alertmanager did not start: " + read(log));
            }
            port = Integer.parseInt(listening.group(1));
            return started;
        } catch (AssertionError e) {
            started.destroyForcibly();
            downstream.close();
            throw e;
        }
    }

    private static String read(Path log) {
        try {
            return Files.readString(log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String url() {
        return "http://127.0.0.1:" + port;
    }

    /** The body of a {@code PUT /api/v1/senders/{name}}. */
    public String senderJson() {
        return "{\"type\":\"alertmanager\",\"settings\":{\"url\":\"" + url() + "\"}}";
    }

    /** The alerts that it holds to be firing, as its API gives them. */
    public List<JsonNode> firing() {
        return new Api(port, "").get("/api/v2/alerts").valueStream().toList();
    }

    /** The alerts that it has told its own receiver of, in order, each with a status of firing or resolved. */
    public List<JsonNode> announced() {
        return downstream.requests().stream()
                .flatMap(request -> request.json().path("alerts").valueStream())
                .toList();
    }

    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** On the same port. It has then forgotten every alert. */
    public void restart() throws IOException {
        kill();
        process = launch();
    }

    @Override
    public void close() {
        kill();
        downstream.close();
    }
}
