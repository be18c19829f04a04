package io.catamount.analyzers.internal.problem;

import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What identifies a logged stack trace. The fingerprint covers the frames and the classes of the causes. It leaves out
 * messages, line numbers, generated classes and the depth of a recursion, so it outlasts a release that only moves code.
 *
 * @param fingerprint 16 hex digits; empty if the text has no frames, but see {@link #ofError}
 */
public record StackTrace(String fingerprint, String message, String firstFrame) {
    private static final int MAX_LINES = 1_000;
    private static final int MAX_MESSAGE_CHARS = 300;
    private static final int MAX_WORDS = 12;

    /** What differs between occurrences: quoted or bracketed text, what follows an equals sign, and words with a digit, a slash or an at sign. */
    private static final Pattern VALUE =
            Pattern.compile("\"[^\"]*\"|'[^']*'|\\[[^\\]]*]|\\{.*}|(?<==)\\S+|(?<!\\S)\\S*[\\d/@]\\S*");

    private static final Pattern CLASS_OF_ONE_CAUSE =
            Pattern.compile("(?<![.*]|^|Runtime|wrap|join)(?:Exception|Error)$");
    private static final String CAUSE = "Caused by: ";
    private static final String PYTHON_HEADING = "Traceback (most recent call last)";
    private static final long FNV_OFFSET = 0xcbf29ce484222325L;
    private static final long FNV_PRIME = 0x100000001b3L;

    /**
     * OpenTelemetry often sends an error with no stack, under a name that unrelated ones share: a logger's, or Go's
     * {@code *errors.errorString}. The words of the message then stand in for the frames.
     */
    public static StackTrace ofError(String text, String name, Map<String, String> resource) {
        StackTrace stack = of(text);
        return !stack.fingerprint.isEmpty()
                        || stack.message.isEmpty()
                        || resource.isEmpty()
                        || CLASS_OF_ONE_CAUSE.matcher(name).find()
                ? stack
                : new StackTrace(HexFormat.of().toHexDigits(hashOfWords(stack.message)), stack.message, "");
    }

    private static long hashOfWords(String message) {
        long hash = FNV_OFFSET;
        String words = VALUE.matcher(message.substring(0, Math.min(message.length(), MAX_MESSAGE_CHARS)))
                .replaceAll("");
        for (String word : words.strip().split("\\s+", MAX_WORDS + 1)) {
            hash = word.contains(" ") ? hash : mix(hash, word.hashCode());
        }
        return hash;
    }

    public static StackTrace of(String text) {
        String message = "";
        String firstFrame = "";
        long fingerprint = FNV_OFFSET;
        long previousFrame = 0;
        boolean python = false;
        for (int from = 0, lines = 0; from < text.length() && lines < MAX_LINES; lines++) {
            int to = text.indexOf('\n', from);
            boolean indented = text.charAt(from) == ' ';
            String line = text.substring(from, to < 0 ? text.length() : to).strip();
            from = to < 0 ? text.length() : to + 1;
            if (isFrame(line)) {
                firstFrame = firstFrame.isEmpty() ? line : firstFrame;
                long frame = isGenerated(line) ? previousFrame : hashOfPlace(line);
                fingerprint = frame == previousFrame ? fingerprint : mix(fingerprint, frame);
                previousFrame = frame;
            } else if (line.startsWith(CAUSE)) {
                fingerprint = mix(fingerprint, line.split(":", 3)[1].hashCode());
            } else if (line.startsWith(PYTHON_HEADING)) {
                // Its message comes after the frames and their lines of source.
                python = true;
            } else if (message.isEmpty() && !(python && indented)) {
                message = line;
            }
        }
        return new StackTrace(firstFrame.isEmpty() ? "" : HexFormat.of().toHexDigits(fingerprint), message, firstFrame);
    }

    /** Java, JavaScript and C# write the first form, Python the second and Go the third. Jackson's messages quote their input after "at [". */
    private static boolean isFrame(String line) {
        return (line.startsWith("at ") && !line.startsWith("at ["))
                || line.startsWith("File \"")
                || (line.startsWith("/") && line.contains(".go:"));
    }

    /** The JVM swaps reflection's frames as it warms up, and numbers proxies in the order that they load. */
    private static boolean isGenerated(String frame) {
        return frame.contains(".reflect.")
                || (frame.indexOf('$') >= 0 && (frame.contains("$$") || frame.contains("$Proxy")));
    }

    /** Digits count only as part of a word. What follows Go's file name is an offset, and Logback's is the jar. */
    private static long hashOfPlace(String frame) {
        long hash = FNV_OFFSET;
        boolean inWord = false;
        for (int i = 0; i < frame.length() && frame.charAt(i) != '+' && frame.charAt(i) != '~'; i++) {
            char next = frame.charAt(i);
            boolean digit = next >= '0' && next <= '9';
            inWord = digit ? inWord : next >= 'A';
            if (inWord || !digit) {
                hash = (hash ^ next) * FNV_PRIME;
            }
        }
        return hash;
    }

    private static long mix(long hash, long value) {
        return Long.rotateLeft((hash ^ value) * FNV_PRIME, 29);
    }
}
