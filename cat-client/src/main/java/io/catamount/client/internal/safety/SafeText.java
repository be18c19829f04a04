package io.catamount.client.internal.safety;

import io.catamount.common.internal.KeyLength;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns what an application passes into text that is never null and always bounded, without throwing. */
public final class SafeText {
    public static final int MAX_DATA_CHARS = 64 << 10;

    private static final int MAX_CAUSES = 20;
    private static final int MAX_FRAMES = 100;
    public static final int MAX_MESSAGE_CHARS = 4 << 10;

    // Once a third of the room is used, later causes are kept short so that the last of them still fits.
    private static final int BRIEF_FRAMES = 6;
    private static final int BRIEF_MESSAGE_CHARS = 500;

    private SafeText() {}

    public static String name(@Nullable String name) {
        return name == null ? "(null)" : KeyLength.shorten(name);
    }

    public static String of(@Nullable Object value) {
        try {
            return String.valueOf(String.valueOf(value));
        } catch (Throwable e) {
            ClientLog.rethrowIfFatal(e);
            return "(toString threw " + e.getClass().getName() + ")";
        }
    }

    public static String cut(String text, int maxChars) {
        if (text.length() <= maxChars) {
            return text;
        }
        int end = maxChars > 0 && Character.isHighSurrogate(text.charAt(maxChars - 1)) ? maxChars - 1 : maxChars;
        return text.substring(0, end) + "…";
    }

    /** The usual form of a stack trace. Each cause has its own bound, so that a deep one cannot crowd out the root cause. */
    public static String stackTrace(Throwable error) {
        StringBuilder text = new StringBuilder();
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        StackTraceElement[] outer = {};
        try {
            for (Throwable cause = error;
                    cause != null && seen.size() < MAX_CAUSES && seen.add(cause);
                    cause = cause.getCause()) {
                boolean brief = text.length() > MAX_DATA_CHARS / 3;
                text.append(seen.size() == 1 ? "" : "Caused by: ")
                        .append(cut(of(cause), brief ? BRIEF_MESSAGE_CHARS : MAX_MESSAGE_CHARS))
                        .append('\n');
                StackTraceElement[] frames = cause.getStackTrace();
                int shown = Math.min(brief ? BRIEF_FRAMES : MAX_FRAMES, frames.length - sharedFrames(frames, outer));
                for (int i = 0; i < shown; i++) {
                    text.append("\tat ").append(frames[i]).append('\n');
                }
                if (shown < frames.length) {
                    text.append("\t... ").append(frames.length - shown).append(" more\n");
                }
                outer = frames;
            }
        } catch (Throwable e) {
            ClientLog.rethrowIfFatal(e);
            text.append("(the rest threw ").append(e.getClass().getName()).append(')');
        }
        return text.toString();
    }

    private static int sharedFrames(StackTraceElement[] a, StackTraceElement[] b) {
        int shared = 0;
        while (shared < Math.min(a.length, b.length) && a[a.length - 1 - shared].equals(b[b.length - 1 - shared])) {
            shared++;
        }
        return shared;
    }
}
