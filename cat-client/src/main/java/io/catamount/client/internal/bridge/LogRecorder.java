package io.catamount.client.internal.bridge;

import static java.util.Objects.requireNonNull;

import io.catamount.client.Cat;
import io.catamount.client.Catamount;
import io.catamount.client.internal.safety.ClientLog;
import io.catamount.client.internal.safety.SafeText;
import io.catamount.client.internal.trace.Call;
import io.catamount.client.internal.trace.Tracer;
import io.catamount.common.message.SpanKind;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns an application's log lines into spans and problems, through the facade's instance. */
public final class LogRecorder {
    public static final String MDC_KEY = "trace_id";

    private static final ClientAccess CLIENT = Catamount.builder();
    private static final int MAX_LINE_CHARS = 4 << 10;
    private static final int MAX_LINES_PER_TRACE = 500;

    /** Formatting a line runs the application's code, which may log. */
    private static final ThreadLocal<Boolean> RECORDING = ThreadLocal.withInitial(() -> false);

    private LogRecorder() {}

    /** The id of this thread's trace, which is the same in every service, or null outside a transaction. */
    public static @Nullable String traceId() {
        Catamount cat = CLIENT.installed();
        Call current = cat == null ? null : CLIENT.tracerOf(cat).threadContext().current();
        return current == null ? null : current.part.first.idInLogs();
    }

    /**
     * Adds the line to this thread's trace, if it has one.
     *
     * @param problem whether it is also an error, in a trace or not
     * @param message asked only if it is needed
     */
    public static void record(
            String level,
            boolean problem,
            @Nullable String logger,
            Supplier<String> message,
            @Nullable Throwable error) {
        // The client's warnings about a full buffer must not add to it.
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
        Catamount cat =
                problem && CLIENT.installed() == null && CLIENT.facadeCanStart() ? Cat.get() : CLIENT.installed();
        if (cat == null) {
            return;
        }
        Tracer tracer = CLIENT.tracerOf(cat);
        Call parent = tracer.threadContext().current();
        boolean shown = parent != null && tracer.canTrack() && parent.part.first.logLines < MAX_LINES_PER_TRACE;
        if (!shown && !problem) {
            return;
        }
        String text = textOf(message);
        if (shown) {
            String line = SafeText.name(logger) + ": " + text;
            addLine(requireNonNull(parent), level, error == null ? line : line + "\n" + describe(error, problem));
        }
        if (problem && error == null) {
            tracer.event(parent, "Error", logger, "ERROR", text);
        } else if (problem && error != null && tracer.threadContext().errors.isNewToLog(error, parent)) {
            tracer.error(parent, "", error, shown ? "" : "Logged: " + text.replaceAll("\\s+", " "));
        }
    }

    /** A problem's stack trace is recorded with its error, so its line leaves that out. */
    private static String describe(Throwable error, boolean problem) {
        return problem ? SafeText.cut(SafeText.of(error), MAX_LINE_CHARS) : SafeText.stackTrace(error);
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
            return SafeText.cut(SafeText.of(message.get()), MAX_LINE_CHARS);
        } catch (Throwable e) {
            ClientLog.rethrowIfFatal(e);
            return "(formatting threw " + e.getClass().getName() + ")";
        }
    }
}
