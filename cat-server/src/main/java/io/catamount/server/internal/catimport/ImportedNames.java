package io.catamount.server.internal.catimport;

import io.catamount.common.block.BlockBuilder;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.mask.Masker;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.consumer.internal.history.ImportedHour;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.report.ReportLimits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Masks and folds CAT's names as those of live calls are, so that both share their rows. For one thread. */
final class ImportedNames {
    /** What CAT calls the types and names that are past its caps. */
    private static final String CAT_OVERFLOW = "OTHERS";

    /** A longer name is cut before it is masked. A report keeps far less of it. */
    private static final int MAX_CHARS = 16_384;

    private final Masker masker;
    private final NameRules rules;
    private final Map<List<String>, String> known = new HashMap<>();

    ImportedNames(Masker masker, NameRules rules) {
        this.masker = masker;
        this.rules = rules;
    }

    String typeOf(String type) {
        return type.equals(CAT_OVERFLOW) ? ReportLimits.OVERFLOW : KeyLength.shorten(type);
    }

    String nameOf(String type, String name) {
        if (name.equals(CAT_OVERFLOW) || name.equals(ImportedHour.UNKNOWN)) {
            return typeOf(name);
        }
        return known.computeIfAbsent(
                List.of(type, name), absent -> KeyLength.shorten(rules.fold(type, masked(typeOf(type), name))));
    }

    /** What is secret in a name depends on its type, and only a block's masking knows how. */
    private String masked(String type, String name) {
        Span span = Span.builder(SpanKind.EVENT, type, KeyLength.shorten(name, MAX_CHARS), 0)
                .build();
        return new BlockBuilder()
                .add(MessageTree.builder(new Origin("cat", "", ""), span).build())
                .seal()
                .masked(masker)
                .tree(0)
                .root()
                .name();
    }
}
