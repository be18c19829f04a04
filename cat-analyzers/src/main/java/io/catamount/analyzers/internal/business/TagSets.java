package io.catamount.analyzers.internal.business;

import io.catamount.consumer.report.ReportLimits;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Spells a set of tags in one way, {@code city=sh,tier=gold}, so that it can be a key. */
public final class TagSets {
    /** Goes before a tag's key, where that stands in the place of a dimension. */
    public static final String PREFIX = "tag.";

    private static final Pattern TAG =
            Pattern.compile("((?:[^\\\\,=]|\\\\.)*+)=((?:[^\\\\,=]|\\\\.)*+)", Pattern.DOTALL);
    private static final Pattern ESCAPED = Pattern.compile("\\\\(.)", Pattern.DOTALL);

    private static final Pattern SPECIAL = Pattern.compile("[\\\\,=]");

    private TagSets() {}

    /** Accepts the sets that have these tags, whatever others they have. An empty value asks for a tag's absence. */
    public record Having(Map<String, String> tags) implements Predicate<String> {
        @Override
        public boolean test(String set) {
            Map<String, String> all = parse(set);
            return !set.equals(ReportLimits.OVERFLOW)
                    && tags.entrySet().stream()
                            .allMatch(tag -> tag.getValue().equals(all.getOrDefault(tag.getKey(), "")));
        }
    }

    /** The reverse of {@link #canonical}. */
    public static Map<String, String> parse(String set) {
        Map<String, String> tags = new HashMap<>();
        TAG.matcher(set)
                .results()
                .forEach(tag -> tags.put(
                        ESCAPED.matcher(tag.group(1)).replaceAll("$1"),
                        ESCAPED.matcher(tag.group(2)).replaceAll("$1")));
        return tags;
    }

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
