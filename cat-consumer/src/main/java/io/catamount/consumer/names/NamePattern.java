package io.catamount.consumer.names;

import java.util.Arrays;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A user's rule: every name of this type that fits the pattern is reported under the pattern itself. In it,
 * <code>{anything}</code> stands for text without a slash, and {@code *} for any text. Immutable.
 */
public final class NamePattern {
    private static final int ONE_SEGMENT = -1;
    private static final int ANYTHING = -2;
    private static final Pattern TOKEN = Pattern.compile("\\{\\w+}|[\\s\\S]");

    private final String type;
    private final String name;
    private final String literalStart;

    /** A code point or a wildcard each. */
    private final int[] tokens;

    public NamePattern(String type, String name) {
        this.type = type;
        this.name = name;
        this.tokens = TOKEN.matcher(name)
                .results()
                .map(MatchResult::group)
                .mapToInt(token ->
                        token.equals("*") ? ANYTHING : token.matches("\\{.+") ? ONE_SEGMENT : token.codePointAt(0))
                .toArray();
        int literals =
                (int) Arrays.stream(tokens).takeWhile(token -> token >= 0).count();
        if (literals == tokens.length) {
            throw new IllegalArgumentException("a pattern with {id} or * in it, which \"" + name + "\" lacks");
        }
        this.literalStart = new String(tokens, 0, literals);
    }

    public String type() {
        return type;
    }

    public String name() {
        return name;
    }

    /** Follows all ways through the pattern at once, so that no name can make it backtrack. */
    boolean matches(String spanType, String spanName) {
        if (!type.equals(spanType) || !spanName.startsWith(literalStart)) {
            return false;
        }
        // Element i: the text so far fits the first i tokens.
        boolean[] fits = new boolean[tokens.length + 1];
        fits[0] = true;
        skipEmptyWildcards(fits);
        spanName.codePoints().forEach(next -> {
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
