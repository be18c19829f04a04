package io.catamount.server.internal.tuning;

import io.catamount.consumer.names.NamePattern;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.names.NameRules.BuiltIn;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** How ids are folded out of names. */
public record Names(boolean paths, boolean sql, List<Rule> patterns) {
    /** Every name of the type that fits the pattern is reported as the pattern. */
    public record Rule(String type, String pattern) {}

    static Names of(NameRules rules) {
        return new Names(
                rules.builtIn().contains(BuiltIn.PATHS),
                rules.builtIn().contains(BuiltIn.SQL),
                rules.patterns().stream()
                        .map(one -> new Rule(one.type(), one.name()))
                        .toList());
    }

    NameRules checked() {
        Set<BuiltIn> builtIn = EnumSet.allOf(BuiltIn.class);
        builtIn.removeIf(rule -> rule == BuiltIn.PATHS ? !paths : !sql);
        return new NameRules(
                builtIn,
                Checks.list("patterns", patterns).stream().map(Names::compile).toList());
    }

    private static NamePattern compile(Rule rule) {
        String type = Checks.text("type", rule.type());
        String pattern = Checks.text("pattern", rule.pattern());
        try {
            return new NamePattern(type, pattern);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("Give " + e.getMessage() + ".", e);
        }
    }
}
