package io.catamount.consumer.names;

import io.catamount.common.internal.names.WildcardPattern;

/**
 * A user's rule: every name of this type that fits the pattern is reported under the pattern itself. In it,
 * <code>{anything}</code> stands for text without a slash, and {@code *} for any text. Immutable.
 */
public final class NamePattern {
    private final String type;
    private final String name;
    private final WildcardPattern wildcards;

    public NamePattern(String type, String name) {
        this.type = type;
        this.name = name;
        this.wildcards = new WildcardPattern(name);
        if (wildcards.isLiteral()) {
            throw new IllegalArgumentException("a pattern with {id} or * in it, which \"" + name + "\" lacks");
        }
    }

    public String type() {
        return type;
    }

    public String name() {
        return name;
    }

    boolean matches(String spanType, String spanName) {
        return type.equals(spanType) && wildcards.matches(spanName);
    }
}
