package io.catamount.consumer.internal.access;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A pattern in which {@code *} stands for any text, and {@code \*} for a star. It never backtracks. Immutable. */
public final class Glob {
    private static final Pattern WILDCARD = Pattern.compile("(?<!\\\\)\\*");

    /** The text between the wildcards. */
    private final List<String> pieces;

    public Glob(String pattern) {
        pieces = Stream.of(WILDCARD.split(pattern, -1))
                .map(piece -> piece.replace("\\*", "*"))
                .toList();
    }

    /** The one text that matches, if the pattern has no wildcard. */
    public Optional<String> exact() {
        return pieces.size() == 1 ? Optional.of(pieces.get(0)) : Optional.empty();
    }

    public boolean matches(String text) {
        int last = pieces.size() - 1;
        if (last == 0 || !text.startsWith(pieces.get(0))) {
            return last == 0 && text.equals(pieces.get(0));
        }
        int at = pieces.get(0).length();
        for (String piece : pieces.subList(1, last)) {
            int found = text.indexOf(piece, at);
            if (found < 0) {
                return false;
            }
            at = found + piece.length();
        }
        return text.length() - at >= pieces.get(last).length() && text.endsWith(pieces.get(last));
    }
}
