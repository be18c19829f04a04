package io.catamount.common.internal.names;

import io.catamount.common.internal.KeyLength;
import io.catamount.common.schema.NameFolding;

/** The name settings that a server sends with its limits, ready for use. Immutable. */
public final class NameFolder {
    public final NameFolding settings;

    private final WildcardPattern[] patterns;

    public NameFolder(NameFolding settings) {
        this.settings = settings;
        patterns = settings.getPatternsList().stream()
                .map(pattern -> new WildcardPattern(pattern.getPattern()))
                .toArray(WildcardPattern[]::new);
    }

    /** The name that reports use for a transaction. */
    public String fold(String type, String name) {
        for (int i = 0; i < patterns.length; i++) {
            if (settings.getPatterns(i).getType().equals(type) && patterns[i].matches(name)) {
                return settings.getPatterns(i).getPattern();
            }
        }
        return KeyLength.shorten(BuiltInNames.fold(type, name, !settings.getKeepPaths(), !settings.getKeepSql()));
    }

    /** Whether reports may show calls under this name that were sent under another. An empty type stands for any. */
    public boolean mayMake(String type, String name) {
        return BuiltInNames.isFolded(name) || isPattern(type, name);
    }

    public boolean isPattern(String type, String name) {
        return settings.getPatternsList().stream()
                .anyMatch(pattern -> pattern.getPattern().equals(name)
                        && (type.isEmpty() || pattern.getType().equals(type)));
    }
}
