package io.catamount.server.internal.runtimesettings;

import io.catamount.common.internal.input.BadFieldException;
import io.catamount.common.internal.input.Doc;
import io.catamount.consumer.names.NamePattern;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.names.NameRules.BuiltIn;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** How ids are folded out of names. */
@Doc(name = "NameRules")
public record NameSettings(boolean paths, boolean sql, List<Rule> patterns) {
    /** Every name of the type that fits the pattern is reported as the pattern. */
    @Doc(name = "NamePattern")
    public record Rule(String type, String pattern) {}

    static NameSettings of(NameRules rules) {
        return new NameSettings(
                rules.builtIn().contains(BuiltIn.PATHS),
                rules.builtIn().contains(BuiltIn.SQL),
                rules.patterns().stream()
                        .map(one -> new Rule(one.type(), one.name()))
                        .toList());
    }

    NameRules checked() {
        Set<BuiltIn> builtIn = EnumSet.allOf(BuiltIn.class);
        builtIn.removeIf(rule -> rule == BuiltIn.PATHS ? !paths : !sql);
        List<NamePattern> compiled = new ArrayList<>();
        SettingChecks.each("patterns", patterns, (at, rule) -> compiled.add(compile(at, rule)));
        return new NameRules(builtIn, List.copyOf(compiled));
    }

    private static NamePattern compile(String at, Rule rule) {
        String type = SettingChecks.text(at + ".type", rule.type());
        String pattern = SettingChecks.text(at + ".pattern", rule.pattern());
        try {
            return new NamePattern(type, pattern);
        } catch (IllegalArgumentException e) {
            throw new BadFieldException(at + ".pattern", "Give " + e.getMessage() + ".").because("literal");
        }
    }
}
