package io.catamount.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The unpacked tarball. */
public record Installation(Path home) {
    /** What a command that has ended left behind. */
    record Outcome(int status, String out, String err) {}

    /**
     * One warmed-up installation for all tests that leave it as it is, whichever JVM they run in. Its path has no space, as
     * Java 17 then saves none of the jars' classes.
     */
    public static synchronized Installation shared() throws IOException {
        Path home = tarball().resolveSibling("installation");
        Path stamp = tarball().resolveSibling("installation.stamp");
        String build = Files.getLastModifiedTime(tarball()).toString();
        try (FileChannel lock = FileChannel.open(
                tarball().resolveSibling("installation.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            lock.lock();
            if (!Files.exists(stamp) || !Files.readString(stamp).equals(build)) {
                run(new ProcessBuilder("rm", "-rf", home.toString()));
                unpack(tarball(), home).warmUp();
                Files.writeString(stamp, build);
            }
        }
        return new Installation(home);
    }

    public void warmUp() throws IOException {
        Outcome warmUp = run(command("cat-warm-up", Map.of(), List.of()));
        if (warmUp.status != 0) {
            throw new IOException("cannot warm up: " + warmUp);
        }
    }

    static Path tarball() {
        return Path.of(System.getProperty("catamount.tarball"));
    }

    static Installation unpack(Path tarball, Path home) throws IOException {
        Files.createDirectories(home);
        Outcome tar = run(
                new ProcessBuilder("tar", "-xzf", tarball.toString(), "-C", home.toString(), "--strip-components=1"));
        if (tar.status != 0) {
            throw new IOException("cannot unpack " + tarball + ": " + tar);
        }
        return new Installation(home);
    }

    /** A script of {@code bin}, on this JVM and clear of whatever settings the developer's shell has. */
    ProcessBuilder command(String script, Map<String, String> variables, List<String> arguments) {
        List<String> command =
                new ArrayList<>(List.of(home.resolve("bin").resolve(script).toString()));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().keySet().removeIf(name -> name.matches("CAT.*|JAVA_OPTS|.*JAVA.*_OPTIONS"));
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().putAll(variables);
        return builder;
    }

    static Outcome run(ProcessBuilder command) throws IOException {
        Process process = command.start();
        try {
            CompletableFuture<String> out = readAll(process.getInputStream());
            CompletableFuture<String> err = readAll(process.getErrorStream());
            return new Outcome(process.waitFor(), out.join(), err.join());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException(command.command() + " did not end", e);
        } finally {
            process.destroyForcibly();
        }
    }

    private static CompletableFuture<String> readAll(InputStream stream) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return new String(stream.readAllBytes(), UTF_8);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                },
                task -> new Thread(task).start());
    }
}
