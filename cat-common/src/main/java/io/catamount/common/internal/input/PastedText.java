package io.catamount.common.internal.input;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Names as people paste and type them. */
public final class PastedText {
    /** ASCII and Chinese commas and semicolons, unless a backslash stands before. */
    public static final Pattern COMMA = Pattern.compile("(?<!\\\\)[,，、;；]");

    private PastedText() {}

    /** Drops the blanks around it, invisible ones too. A no-break space within, as a copy from a page has, becomes a space. */
    public static String strip(String text) {
        int from = 0;
        int to = text.length();
        while (from < to && isBlank(text.charAt(from))) {
            from++;
        }
        while (from < to && isBlank(text.charAt(to - 1))) {
            to--;
        }
        return text.substring(from, to).replace('\u00a0', ' ');
    }

    private static boolean isBlank(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c) || Character.getType(c) == Character.FORMAT;
    }

    public static List<String> stripAll(List<String> texts) {
        return texts.stream().map(PastedText::strip).collect(Collectors.toList());
    }

    /** What stands between the commas, stripped, without the empty ones. */
    public static List<String> items(String text) {
        return Stream.of(COMMA.split(text, -1))
                .map(PastedText::strip)
                .filter(item -> !item.isEmpty())
                .collect(Collectors.toList());
    }
}
