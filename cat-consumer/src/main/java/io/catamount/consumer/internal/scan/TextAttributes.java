package io.catamount.consumer.internal.scan;

import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads attributes out of the free text in which CAT's clients send them: {@code key=value&key=value}. */
public final class TextAttributes {
    private static final Pattern PAIR = Pattern.compile("(?:^|&)([\\p{L}\\p{N}_.-]{1,100})=([^&]*+)");

    private TextAttributes() {}

    /** Null if the text does not have the key. */
    static @Nullable String valueIn(String text, String key) {
        for (int at = text.indexOf(key); at >= 0; at = text.indexOf(key, at + 1)) {
            int start = at + key.length() + 1;
            if ((at == 0 || text.charAt(at - 1) == '&') && text.startsWith("=", start - 1)) {
                int end = text.indexOf('&', start);
                return text.substring(start, end < 0 ? text.length() : end);
            }
        }
        return null;
    }

    public static void forEach(String text, BiConsumer<String, String> visitor) {
        for (Matcher pair = PAIR.matcher(text); pair.find(); ) {
            visitor.accept(pair.group(1), pair.group(2));
        }
    }
}
