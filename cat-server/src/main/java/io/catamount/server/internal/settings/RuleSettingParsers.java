package io.catamount.server.internal.settings;

import io.catamount.analyzers.slow.SlowThresholds;
import io.catamount.consumer.names.NamePattern;
import io.catamount.consumer.names.NameRules;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Reads the settings that tell analyzers how to judge names and calls. It fails as {@link ValueParsers} does. */
final class RuleSettingParsers {
    /** A Chinese comma may be part of a name, so it separates only before another type. */
    private static final Pattern BETWEEN_PATTERNS = Pattern.compile("[,;\\n]|[，；](?=\\s*+[\\w.]++\\s*+=)");

    private RuleSettingParsers() {}

    static Set<NameRules.BuiltIn> builtInRules(String text) {
        Set<NameRules.BuiltIn> rules = EnumSet.noneOf(NameRules.BuiltIn.class);
        if (!text.matches("(?i)off|false|no|none")) {
            for (String item : ValueParsers.items(text)) {
                ValueParsers.require(item.matches("(?i)paths|sql"), "paths, sql, both or off");
                rules.add(NameRules.BuiltIn.valueOf(item.toUpperCase(Locale.ROOT)));
            }
        }
        return rules;
    }

    static List<NamePattern> namePatterns(String text) {
        List<NamePattern> patterns = new ArrayList<>();
        for (String item : ValueParsers.items(text, BETWEEN_PATTERNS)) {
            int split = item.indexOf('=');
            ValueParsers.require(split > 0, "pairs such as URL=/user/{login}");
            patterns.add(new NamePattern(
                    item.substring(0, split).strip(), item.substring(split + 1).strip()));
        }
        return patterns;
    }

    static SlowThresholds slowThresholds(String text) {
        Map<SlowThresholds.Kind, Duration> everywhere = new EnumMap<>(SlowThresholds.Kind.class);
        Map<String, Map<SlowThresholds.Kind, Duration>> byDomain = new HashMap<>();
        for (String item : ValueParsers.items(text)) {
            int split = item.lastIndexOf('=');
            ValueParsers.require(split > 0 && !item.startsWith("/"), "pairs such as sql=200ms or shop/url=2s");
            int slash = item.lastIndexOf('/', split);
            String kind = item.substring(slash + 1, split).strip();
            ValueParsers.require(
                    kind.matches("(?i)url|sql|call|service|cache"), "the kind url, sql, call, service or cache");
            Map<SlowThresholds.Kind, Duration> scope = slash < 0
                    ? everywhere
                    : byDomain.computeIfAbsent(item.substring(0, slash).strip(), domain -> new HashMap<>());
            Duration earlier = scope.put(
                    SlowThresholds.Kind.valueOf(kind.toUpperCase(Locale.ROOT)),
                    ValueParsers.duration("1ms", "1d")
                            .apply(item.substring(split + 1).strip()));
            ValueParsers.require(earlier == null, "each kind once for each domain");
        }
        return new SlowThresholds(everywhere, byDomain);
    }

    static List<Pattern> maskPattern(String text) {
        try {
            return text.isEmpty() ? List.of() : List.of(Pattern.compile(text));
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException("a regular expression (" + e.getDescription() + ")", e);
        }
    }
}
