package io.catamount.analyzers.internal.live;

import io.catamount.common.block.Label;
import java.util.SplittableRandom;

/**
 * Gives labels, and paths of them, 64-bit hashes that stand for them, so that finding a call's node compares no text.
 * The odds that two of a domain's are taken for one are below one in ten billion; the seed keeps that so for chosen names.
 */
final class NodeKeys {
    private static final long ODD = 0x9E3779B97F4A7C15L;

    private final long seed = new SplittableRandom().nextLong();

    long of(Label label) {
        return fold(fold(seed, label.type()), label.name());
    }

    /** The key of a label under a parent. */
    static long join(long parentKey, long labelKey) {
        long mixed = (parentKey * ODD + labelKey) * ODD;
        return mixed ^ (mixed >>> 32);
    }

    private static long fold(long start, String text) {
        long hash = join(start, text.length());
        for (int i = 0; i < text.length(); i++) {
            hash = join(hash, text.charAt(i));
        }
        return hash;
    }
}
