package io.catamount.analyzers.internal.business;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Spells a set of tags in one way, {@code city=sh,tier=gold}, so that it can be a key. */
final class TagSets {
    private static final Pattern SPECIAL = Pattern.compile("[\\\\,=]");

    private TagSets() {}

    /** Sorted by key. A tag with no value is no tag. */
    static String canonical(Map<String, String> tags) {
        if (tags.isEmpty()) {
            return "";
        }
        return tags.entrySet().stream()
                .filter(tag -> !tag.getValue().isEmpty())
                .sorted(Map.Entry.comparingByKey())
                .map(tag -> escape(tag.getKey()) + "=" + escape(tag.getValue()))
                .collect(Collectors.joining(","));
    }

    /** From {@code k=v&k=v}. CAT escapes nothing, so a piece with no key belongs to the value before it. */
    static String fromCat(String text) {
        Map<String, String> tags = new HashMap<>();
        int from = 0;
        while (from < text.length()) {
            int equals = text.indexOf('=', from);
            if (equals < 0) {
                tags.put("", text.substring(from));
                break;
            }
            int end = endOfValue(text, equals);
            tags.put(text.substring(from, equals), text.substring(equals + 1, end));
            from = end + 1;
        }
        return canonical(tags);
    }

    private static int endOfValue(String text, int equals) {
        int separator = text.indexOf('&', equals);
        int nextEquals = separator < 0 ? -1 : text.indexOf('=', separator);
        return nextEquals < 0 ? text.length() : text.lastIndexOf('&', nextEquals);
    }

    private static String escape(String text) {
        return SPECIAL.matcher(text).replaceAll("\\\\$0");
    }
}
