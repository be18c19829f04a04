package io.catamount.consumer.internal.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.catamount.common.block.Block;
import io.catamount.common.block.Spans;
import io.catamount.common.block.Trees;
import io.catamount.common.message.MessageId;
import io.catamount.common.message.W3cIds;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Asks for the trees that have any of these keys. An empty key finds nothing.
 *
 * @param ids their own message ids
 * @param ancestorIds the ids that they give for their parent or their root
 * @param w3cTraceIds as {@link #traceId} writes them
 * @param linkedTraceIds the W3C traces that their spans link to
 */
public record TreeKeys(Set<String> ids, Set<String> ancestorIds, Set<String> w3cTraceIds, Set<String> linkedTraceIds) {
    /** Reports ask for an id for many a call, and {@code HexFormat} takes several times as long. */
    private static final String HEX = "0123456789abcdef";

    public TreeKeys {
        ids = withoutEmpty(ids);
        ancestorIds = withoutEmpty(ancestorIds);
        w3cTraceIds = withoutEmpty(w3cTraceIds);
        linkedTraceIds = withoutEmpty(linkedTraceIds);
    }

    public static TreeKeys ofIds(Set<String> ids) {
        return new TreeKeys(ids, Set.of(), Set.of(), Set.of());
    }

    public static TreeKeys ofTraces(Set<String> w3cTraceIds) {
        return new TreeKeys(Set.of(), Set.of(), w3cTraceIds, Set.of());
    }

    public static TreeKeys linkingTo(Set<String> w3cTraceIds) {
        return new TreeKeys(Set.of(), Set.of(), Set.of(), w3cTraceIds);
    }

    /** 32 hexadecimal digits in lower case; empty for no id, which W3C also writes as zeros. */
    public static String traceId(@Nullable W3cIds ids) {
        if (ids == null || (ids.traceIdHigh() | ids.traceIdLow()) == 0) {
            return "";
        }
        byte[] digits = new byte[32];
        for (int at = 0, shift = 60; shift >= 0; at++, shift -= 4) {
            digits[at] = (byte) HEX.charAt((int) (ids.traceIdHigh() >>> shift) & 15);
            digits[at + 16] = (byte) HEX.charAt((int) (ids.traceIdLow() >>> shift) & 15);
        }
        return new String(digits, ISO_8859_1);
    }

    /** The numbers of the block's trees that are asked for. */
    public BitSet select(Block block) {
        Trees trees = block.trees();
        BitSet selected = new BitSet();
        if (!ids.isEmpty()) {
            selectByOwnId(trees, selected);
        }
        if (trees.hasLinks() && !(ancestorIds.isEmpty() && w3cTraceIds.isEmpty())) {
            for (int tree = 0; tree < trees.count(); tree++) {
                if (ancestorIds.contains(trees.parentId(tree))
                        || ancestorIds.contains(trees.rootId(tree))
                        || (!w3cTraceIds.isEmpty() && w3cTraceIds.contains(traceId(trees.w3cIds(tree))))) {
                    selected.set(tree);
                }
            }
        }
        if (!linkedTraceIds.isEmpty() && block.linkedSpans().stream().anyMatch(this::isLinkedTo)) {
            Spans spans = block.spans();
            for (int tree = 0; tree < trees.count(); tree++) {
                if (IntStream.range(spans.root(tree), spans.endOfTree(tree))
                        .anyMatch(span -> spans.links(span).stream().anyMatch(this::isLinkedTo))) {
                    selected.set(tree);
                }
            }
        }
        return selected;
    }

    public boolean isLinkedTo(W3cIds link) {
        return linkedTraceIds.contains(traceId(link));
    }

    private void selectByOwnId(Trees trees, BitSet selected) {
        Set<String> prefixes = new HashSet<>();
        ids.forEach(id -> prefixes.add(MessageId.parse(id).prefix()));
        for (int tree = 0; tree < trees.count(); tree++) {
            if (prefixes.contains(trees.idPrefixByNumber(trees.idPrefixNumber(tree)))
                    && ids.contains(trees.id(tree).toString())) {
                selected.set(tree);
            }
        }
    }

    private static Set<String> withoutEmpty(Set<String> keys) {
        return keys.stream().filter(key -> !key.isEmpty()).collect(Collectors.toUnmodifiableSet());
    }
}
