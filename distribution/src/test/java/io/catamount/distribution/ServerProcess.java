package io.catamount.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A running {@code bin/cat-server} on free ports. Its output comes through a pipe, which no limit on files affects. */
public final class ServerProcess implements AutoCloseable {
    static final String TOKEN = "test-token";

    private static final Pattern LISTENING =
            Pattern.compile("is listening: CAT clients on \\S+:(\\d+), HTTP on \\S+:(\\d+),");

    private final Process process;
    private final Thread reader = new Thread(this::readOutput, "server-output");
    private final StringBuilder output = new StringBuilder();
    private int port;
    private int httpPort;

    private ServerProcess(Process process) {
        this.process = process;
    }

    /** Returns once the server is ready. */
    public static ServerProcess start(Installation installation, Path data, String javaOptions, String... flags)
            throws IOException {
        ServerProcess server =
                launch(installation, data, Map.of("JAVA_OPTS", javaOptions, "CAT_ADMIN_TOKEN", TOKEN), flags);
        try {
            server.api().awaitReady();
            return server;
        } catch (RuntimeException | AssertionError e) {
            server.kill();
            throw new AssertionError("the server did not get ready:\n" + server.output(), e);
        }
    }

    /** Returns once the server listens, when it may still be recovering. */
    static ServerProcess launch(Installation installation, Path data, Map<String, String> variables, String... flags)
            throws IOException {
        List<String> arguments = new ArrayList<>(List.of("--data-dir", data.toString()));
        if (Stream.of(flags).noneMatch(flag -> flag.startsWith("--port="))) {
            arguments.add("--port=0");
        }
        arguments.addAll(List.of(flags));
        if (arguments.stream().noneMatch(flag -> flag.startsWith("--http-port"))) {
            arguments.add("--http-port=0");
        }
        return launch(installation.command("cat-server", variables, arguments));
    }

    static ServerProcess launch(ProcessBuilder command) throws IOException {
        ServerProcess server =
                new ServerProcess(command.redirectErrorStream(true).start());
        server.reader.start();
        try {
            server.awaitPorts();
            return server;
        } catch (AssertionError e) {
            server.kill();
            throw e;
        }
    }

    public int port() {
        return port;
    }

    public int httpPort() {
        return httpPort;
    }

    public Api api() {
        return new Api(httpPort, TOKEN);
    }

    /** The JVM itself, since the script ends in {@code exec}. */
    public ProcessHandle handle() {
        return process.toHandle();
    }

    synchronized String output() {
        return output.toString();
    }

    /** Sends SIGTERM and waits for the end. */
    void terminate() {
        // Process.destroy would also close the pipe, and lose the last lines.
        handle().destroy();
        awaitEnd();
    }

    /** Sends SIGKILL and waits for the end. */
    void kill() {
        handle().destroyForcibly();
        awaitEnd();
    }

    @Override
    public void close() {
        kill();
    }

    private void awaitEnd() {
        Await.until(() -> !process.isAlive() && !reader.isAlive());
    }

    private void awaitPorts() {
        Await.until(this::output, text -> LISTENING.matcher(text).find() || !reader.isAlive());
        Matcher line = LISTENING.matcher(output());
        if (!line.find()) {
            throw new AssertionError("the server did not start:\n" + output());
        }
        port = Integer.parseInt(line.group(1));
        httpPort = Integer.parseInt(line.group(2));
    }

    private void readOutput() {
        try (BufferedReader lines = process.inputReader(UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                record(line);
            }
        } catch (IOException e) {
            record("(cannot read further: " + e + ")");
        }
    }

    private synchronized void record(String line) {
        output.append(line).append('\n');
    }
}
