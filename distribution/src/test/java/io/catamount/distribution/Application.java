package io.catamount.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.testkit.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A running {@code src/test/client/Shop.java}, which lists the commands. For one thread. */
final class Application {
    private final Process process;
    private final Path output;
    private int asked;

    Application(List<String> command, Path output) throws IOException {
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
        builder.environment().keySet().removeIf(name -> name.matches("CAT.*|.*JAVA.*_OPTIONS"));
        this.process = builder.start();
        this.output = output;
    }

    /** Returns the answer, once the command has been carried out. */
    String ask(String command) throws IOException {
        process.getOutputStream().write((command + "\n").getBytes(UTF_8));
        process.getOutputStream().flush();
        int index = asked++;
        Await.until(() -> answers().size() > index || !process.isAlive());
        if (answers().size() <= index) {
            throw new AssertionError("the application ended at \"" + command + "\":\n" + output());
        }
        return answers().get(index).substring(1);
    }

    long askNumber(String command) throws IOException {
        return Long.parseLong(ask(command));
    }

    /** Has main carry out one more command and return at once, and gives the JVM's exit status. */
    int endWith(String command) throws IOException {
        process.getOutputStream().write((command + "\n").getBytes(UTF_8));
        process.getOutputStream().close();
        Await.until(() -> !process.isAlive());
        return process.exitValue();
    }

    String output() {
        try {
            return new String(Files.readAllBytes(output), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    private List<String> answers() {
        String text = output();
        return text.substring(0, text.lastIndexOf('\n') + 1)
                .lines()
                .filter(line -> line.startsWith("="))
                .toList();
    }
}
