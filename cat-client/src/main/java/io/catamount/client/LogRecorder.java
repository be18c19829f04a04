package io.catamount.client;

import static java.util.Objects.requireNonNull;

import io.catamount.client.internal.LogLines;
import io.catamount.common.message.SpanKind;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns an application's log lines into spans and problems, through the facade's instance. */
final class LogRecorder implements LogLines {
    private static final int MAX_LINE_CHARS = 4 << 10;
    private static final int MAX_LINES_PER_TRACE = 500;

    /** Formatting a line runs the application's code, which may log. */
    private static final ThreadLocal<Boolean> RECORDING = ThreadLocal.withInitial(() -> false);

    @Override
    public @Nullable String traceId() {
        Catamount cat = Cat.installed();
        Call current = cat == null ? null : cat.tracer.threadState().current();
        return current == null ? null : current.part.rootId();
    }

    @Override
    public void record(
            String level,
            boolean problem,
            @Nullable String logger,
            Supplier<String> message,
            @Nullable Throwable error) {
        // The client's complaints about a full buffer must not add to it.
        if (RECORDING.get() || (logger != null && logger.startsWith("io.catamount.client"))) {
            return;
        }
        RECORDING.set(true);
        try {
            add(level, problem, logger, message, error);
        } finally {
            RECORDING.set(false);
        }
    }

    private static void add(
            String level,
            boolean problem,
            @Nullable String logger,
            Supplier<String> message,
            @Nullable Throwable error) {
        // Logging begins before a framework installs its instance, so an ordinary line must not start another.
        Catamount cat = problem && Cat.installed() == null && Cat.canStart() ? Cat.get() : Cat.installed();
        if (cat == null) {
            return;
        }
        Tracer tracer = cat.tracer;
        Call parent = tracer.threadState().current();
        boolean shown = parent != null && tracer.canHold() && parent.part.first.logLines < MAX_LINES_PER_TRACE;
        if (!shown && !problem) {
            return;
        }
        String text = textOf(message);
        if (shown) {
            String line = Texts.name(logger) + ": " + text;
            addLine(requireNonNull(parent), level, error == null ? line : line + "\n" + describe(error, problem));
        }
        if (problem && error == null) {
            tracer.event(parent, "Error", logger, "ERROR", text);
        } else if (problem && error != null && tracer.threadState().lastError.isNewToLog(error, parent)) {
            tracer.error(parent, "", error, shown ? "" : "Logged: " + text.replaceAll("\\s+", " "));
        }
    }

    /** A problem has the stack already. */
    private static String describe(Throwable error, boolean problem) {
        return problem ? Texts.cut(Texts.of(error), MAX_LINE_CHARS) : Texts.stackTrace(error);
    }

    private static void addLine(Call parent, String level, String text) {
        parent.part.first.logLines++;
        Call line = parent.part.tracer.start(parent, false, "Log", level);
        line.extras().kind = SpanKind.LOG;
        line.append(text);
        line.finish(0);
    }

    private static String textOf(Supplier<String> message) {
        try {
            return Texts.cut(Texts.of(message.get()), MAX_LINE_CHARS);
        } catch (Throwable e) {
            Faults.rethrowIfFatal(e);
            return "(formatting threw " + e.getClass().getName() + ")";
        }
    }
}
