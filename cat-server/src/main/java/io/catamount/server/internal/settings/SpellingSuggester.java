package io.catamount.server.internal.settings;

import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the name that a mistyped one was probably meant to be. */
final class SpellingSuggester {
    private static final int MAX_EDITS = 2;

    private SpellingSuggester() {}

    private static Optional<String> closest(String typed, Stream<String> names) {
        return names.filter(name -> edits(plain(typed), plain(name)) <= MAX_EDITS)
                .min(Comparator.comparingInt(name -> edits(plain(typed), plain(name))));
    }

    /** A phrase to end an error with, or nothing. */
    static String hint(String typed, Stream<String> names) {
        return closest(typed, names).map(name -> "; did you mean " + name + "?").orElse("");
    }

    /** Removes what differs between {@code http-port}, {@code HTTP_PORT} and {@code httpPort}. */
    static String plain(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[-_.]", "");
    }

    private static int edits(String a, String b) {
        int[] previous = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 1; i <= a.length(); i++) {
            int[] row = new int[b.length() + 1];
            row[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int substituted = previous[j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                row[j] = Math.min(substituted, Math.min(previous[j], row[j - 1]) + 1);
            }
            previous = row;
        }
        return previous[b.length()];
    }
}
