package io.catamount.testkit.engines;

import static java.util.Objects.requireNonNull;

import io.catamount.testkit.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A real server's process on loopback, with its files in a folder of its own. It can be stopped and started again. */
public abstract class Program implements AutoCloseable {
    /** The folder that has postgres, mysqld, redis-server and weed. */
    public static final String VARIABLE = "ENGINES_BIN";

    protected final Path folder;
    protected final int port = freePort();

    private final Thread killer = new Thread(this::remove);
    private volatile @Nullable Process process;

    protected Program() throws IOException {
        folder = Files.createTempDirectory("catamount-" + getClass().getSimpleName());
        Runtime.getRuntime().addShutdownHook(killer);
    }

    public static boolean areInstalled() {
        return System.getenv(VARIABLE) != null;
    }

    protected static String executable(String name) {
        return Path.of(requireNonNull(System.getenv(VARIABLE)), name).toString();
    }

    /** From below the range that the system hands out, so that no client takes it while its server is stopped. */
    public static int freePort() {
        while (true) {
            try (ServerSocket socket = new ServerSocket(
                    ThreadLocalRandom.current().nextInt(10_000, 32_000), 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (BindException taken) {
                // Another is tried.
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    protected abstract List<String> command();

    /** What its log says once it serves. */
    protected abstract String readyLine();

    public final void start() throws IOException {
        Process started = launch(command());
        process = started;
        Await.until(this::log, log -> log.contains(readyLine()) || !started.isAlive());
        if (!started.isAlive()) {
            throw new IOException(command() + " ended:\n" + log());
        }
    }

    /**
     * Gives this server its folder {@code data}, as the command makes it. That takes seconds, so the first result is kept
     * under the build's {@code target}, and every later server, in any JVM, gets a copy.
     *
     * @param version differs wherever the command would make something else
     */
    protected final void initialise(List<String> command, String version) throws IOException {
        Path kept = Path.of(
                        System.getProperty("catamount.root", "."),
                        "target",
                        "engines",
                        getClass().getSimpleName() + "-" + Integer.toHexString(version.hashCode()))
                .toAbsolutePath();
        if (Files.isDirectory(kept)) {
            run(List.of("cp", "-Rp", kept.toString(), "data"));
            return;
        }
        run(command);
        Path copy = Files.createDirectories(kept.getParent()).resolve(folder.getFileName());
        run(List.of("cp", "-Rp", "data", copy.toString()));
        try {
            Files.move(copy, kept, StandardCopyOption.ATOMIC_MOVE);
        } catch (FileSystemException anotherWasFirst) {
            run(List.of("rm", "-rf", copy.toString()));
        }
    }

    /** Tells one installation of a program from another, for {@link #initialise}. */
    protected static String versionOf(String name) throws IOException {
        Path file = Path.of(executable(name)).toRealPath();
        return file + " " + Files.size(file) + " " + Files.getLastModifiedTime(file) + " "
                + System.getProperty("user.name");
    }

    protected final void run(List<String> command) throws IOException {
        if (launch(command).onExit().join().exitValue() != 0) {
            throw new IOException(command + " failed:\n" + log());
        }
    }

    private Process launch(List<String> command) throws IOException {
        return new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
    }

    private String log() {
        try {
            return Files.readString(folder.resolve("log"), java.nio.charset.StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public ProcessHandle handle() {
        return requireNonNull(process).toHandle();
    }

    public Path folder() {
        return folder;
    }

    /** As a crash would. */
    public void stop() {
        kill();
    }

    protected final void signal(String name) {
        signal(handle(), name);
        requireNonNull(process).onExit().join();
    }

    public static void signal(ProcessHandle process, String name) {
        try {
            new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void kill() {
        Process running = process;
        if (running != null) {
            List<ProcessHandle> children = running.descendants().toList();
            running.destroyForcibly().onExit().join();
            children.forEach(ProcessHandle::destroyForcibly);
        }
    }

    @Override
    public final void close() {
        Runtime.getRuntime().removeShutdownHook(killer);
        remove();
    }

    private void remove() {
        kill();
        try {
            new ProcessBuilder("rm", "-rf", folder.toString()).start().onExit().join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
