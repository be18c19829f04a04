package io.catamount.common.internal.names;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A pattern in which <code>{anything}</code> stands for text without a slash, and {@code *} for any text. Immutable. */
public final class WildcardPattern {
    private static final int ONE_SEGMENT = -1;
    private static final int ANYTHING = -2;
    private static final Pattern TOKEN = Pattern.compile("(\\{\\w+})|[\\s\\S]");

    private final String literalStart;

    /** A code point or a wildcard each. */
    private final int[] tokens;

    private final int literals;

    public WildcardPattern(String pattern) {
        IntStream.Builder found = IntStream.builder();
        for (Matcher token = TOKEN.matcher(pattern); token.find(); ) {
            int first = pattern.codePointAt(token.start());
            found.add(token.start(1) >= 0 ? ONE_SEGMENT : first == '*' ? ANYTHING : first);
        }
        tokens = found.build().toArray();
        literals = IntStream.range(0, tokens.length)
                .filter(i -> tokens[i] < 0)
                .findFirst()
                .orElse(tokens.length);
        literalStart = new String(tokens, 0, literals);
    }

    public boolean isLiteral() {
        return literals == tokens.length;
    }

    /** Follows all ways through the pattern at once, so that no text can make it backtrack. */
    public boolean matches(String text) {
        if (isLiteral() || !text.startsWith(literalStart)) {
            return text.equals(literalStart);
        }
        // Element i: the text so far fits the first i tokens.
        boolean[] fits = new boolean[tokens.length + 1];
        fits[0] = true;
        skipEmptyWildcards(fits);
        text.codePoints().forEach(next -> {
            for (int i = tokens.length; i > 0; i--) {
                int token = tokens[i - 1];
                fits[i] = token >= 0
                        ? fits[i - 1] && token == next
                        : (fits[i - 1] || fits[i]) && (token == ANYTHING || next != '/');
            }
            fits[0] = false;
            skipEmptyWildcards(fits);
        });
        return fits[tokens.length];
    }

    private void skipEmptyWildcards(boolean[] fits) {
        for (int i = 0; i < tokens.length; i++) {
            fits[i + 1] |= fits[i] && tokens[i] == ANYTHING;
        }
    }
}
