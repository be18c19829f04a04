package io.catamount.consumer.names;

import io.catamount.common.block.Block;
import io.catamount.common.internal.ConnectionStrings;
import io.catamount.common.internal.names.BuiltInNames;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Folds the names that have ids in them, so that {@code /order/123} and {@code /order/124} share a row. Traces keep
 * their names as sent. Immutable.
 *
 * @param builtIn the built-in rules that are on
 * @param patterns tried first, in order
 */
public record NameRules(Set<BuiltIn> builtIn, List<NamePattern> patterns) {
    public static final NameRules DEFAULT = new NameRules(EnumSet.allOf(BuiltIn.class), List.of());

    /** The rules that need no setting up. */
    public enum BuiltIn {
        /** Segments of a path that are a number, a UUID or a long hexadecimal. */
        PATHS,
        /** Literals in the name of an {@code SQL} span, if that name is a statement. */
        SQL
    }

    public NameRules {
        builtIn = Set.copyOf(builtIn);
        patterns = List.copyOf(patterns);
    }

    /** The name that reports use for a transaction or an event. Folding it again changes nothing. */
    public String fold(String type, String name) {
        for (NamePattern pattern : patterns) {
            if (pattern.matches(type, name)) {
                return pattern.name();
            }
        }
        if (ConnectionStrings.isNameOf(type)) {
            // No setting switches this off: reports are widely read and long kept.
            return ConnectionStrings.withoutSecrets(name);
        }
        return BuiltInNames.fold(type, name, builtIn.contains(BuiltIn.PATHS), builtIn.contains(BuiltIn.SQL));
    }

    /** The block's labels as reports name them. Each is folded once, however many readers ask. */
    public FoldedLabels labelsOf(Block block) {
        return block.derived(new Folding(this));
    }

    private record Folding(NameRules rules) implements Function<Block, FoldedLabels> {
        @Override
        public FoldedLabels apply(Block block) {
            return new FoldedLabels(rules, block.spans());
        }
    }
}
