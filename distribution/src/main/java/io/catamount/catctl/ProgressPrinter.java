package io.catamount.catctl;

import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Model.CommandSpec;

/** Says how far a long job has come, every second. */
final class ProgressPrinter {
    private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final CommandSpec spec;
    private long lastNanos = System.nanoTime();

    ProgressPrinter(CommandSpec spec) {
        this.spec = spec;
    }

    void show(String stage, Object soFar) {
        if (System.nanoTime() - lastNanos >= PAUSE_NANOS) {

            lastNanos = System.nanoTime();
            warn(stage + " " + soFar + "...");
        }
    }

    void warn(String line) {
        spec.commandLine().getErr().println(line);
        spec.commandLine().getErr().flush();
    }

    void finish(String line) {
        spec.commandLine().getOut().println(TerminalText.safe(line));
    }
}
