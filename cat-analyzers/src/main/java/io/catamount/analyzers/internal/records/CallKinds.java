package io.catamount.analyzers.internal.records;

import io.catamount.common.message.ServiceKey;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Numbers the kinds of call that one task has met. It goes with the task, so a fleet that changes leaves nothing behind. For one thread. */
final class CallKinds {
    /** With the cells and the parts that it will have. */
    private static final int KIND_HEAP_BYTES = 1_200;

    private static final int MAX_CACHE_BITS = 13;
    private static final int SLOT = 3;
    private static final long MIX = 0x9E3779B97F4A7C15L;
    private static final long[] NO_CACHE = {};

    private final long blockGrowthBytes;
    private final Map<CallKind, Integer> numbers = new HashMap<>();
    private CallKind[] kinds = new CallKind[16];
    private long[] peerBits = new long[kinds.length];
    private long heapBytes;
    private long bytesBeforeBlock;
    private long bytesBeforeDomain;

    /** The current block's kinds, by two codes that mean something only there. A slot is those and the number plus one. */
    private long[] cache = NO_CACHE;

    private int shift;

    /** Once one block has added so many bytes, the further new kinds of the domains that flood it are folded. */
    CallKinds(long blockGrowthBytes) {
        this.blockGrowthBytes = blockGrowthBytes;
    }

    void beginBlock(int labels) {
        int bits = Math.min(MAX_CACHE_BITS, 4 + Integer.SIZE - Integer.numberOfLeadingZeros(labels));
        cache = new long[(SLOT << bits) + SLOT];
        shift = Long.SIZE - bits;
        bytesBeforeBlock = heapBytes;
        beginDomain();
    }

    void beginDomain() {
        bytesBeforeDomain = heapBytes;
    }

    /** Late data can leave thousands of tasks idle. */
    void endBlock() {
        cache = NO_CACHE;
    }

    /** Negative unless it was lately {@link #newInBlock} with these codes. */
    int find(long target, long code) {
        int at = slotOf(target, code);
        at += cache[at] == target && cache[at + 1] == code ? 0 : SLOT;
        return cache[at] == target && cache[at + 1] == code ? (int) cache[at + 2] - 1 : -1;
    }

    int newInBlock(long target, long code, CallKind kind) {
        Integer known = numbers.get(kind);
        int number = known != null ? known : numbers.computeIfAbsent(withinAllowance(kind), this::add);
        int at = slotOf(target, code);
        // The kind that had the slot moves to the next, so that two which collide do not keep pushing each other out.
        if (cache[at + 2] != 0) {
            System.arraycopy(cache, at, cache, at + SLOT, SLOT);
        }
        cache[at] = target;
        cache[at + 1] = code;
        cache[at + 2] = number + 1L;
        return number;
    }

    private CallKind withinAllowance(CallKind kind) {
        long growth = heapBytes - bytesBeforeBlock;
        boolean spared = heapBytes - bytesBeforeDomain < blockGrowthBytes / 16 && growth < blockGrowthBytes * 3 / 2;
        // The type goes last, so that the totals by type stay whole unless the types are the flood.
        return growth <= blockGrowthBytes || spared ? kind : kind.folded(growth > blockGrowthBytes * 5 / 4);
    }

    private int slotOf(long target, long code) {
        return SLOT * (int) (((target * MIX + code) * MIX) >>> shift);
    }

    private int add(CallKind kind) {
        int number = numbers.size();
        if (number == kinds.length) {
            kinds = Arrays.copyOf(kinds, 2 * number);
            peerBits = Arrays.copyOf(peerBits, 2 * number);
        }
        kinds[number] = kind;
        peerBits[number] = kind.hasPeer() && kind.isForPeers() ? bitOf(kind.peer()) : 0;
        heapBytes += KIND_HEAP_BYTES
                + 2L
                        * (kind.type().length()
                                + kind.name().length()
                                + kind.peer().length()
                                + kind.address().length()
                                + kind.operation().length());
        return number;
    }

    /** A hash of a service's name, whatever its environment. */
    static long bitOf(String service) {
        return 1L << ((ServiceKey.parse(service).name().hashCode() * MIX) >>> 58);
    }

    long peerBit(int number) {
        return peerBits[number];
    }

    /** By number. What it holds now never changes, so any thread may read that. */
    CallKind[] all() {
        return kinds;
    }

    long heapBytes() {
        return heapBytes;
    }
}
