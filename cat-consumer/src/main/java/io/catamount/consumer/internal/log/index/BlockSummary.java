package io.catamount.consumer.internal.log.index;

import io.catamount.common.bytes.ByteSource;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.internal.log.BlockQuery;
import java.util.ArrayList;
import java.util.List;

/**
 * About a byte and a half for each tree, by which a search rules out most blocks that hold nothing for it. It never
 * rules out one that does.
 *
 * <pre>
 * summary = domainCount (domainHash firstMinute furtherMinutes)* length facts length ceilings
 * </pre>
 *
 * <p>{@code facts} is a Bloom filter of the types, names and hosts in the block, and of those that failed in each
 * domain. {@code ceilings} gives an upper bound on the duration under a key: each key raises two cells to its level.
 * There are far more keys than cells, so low levels are drowned out and high ones are not. That suits a search, which
 * needs help only when its matches are rare, and slow calls are.
 */
public final class BlockSummary {
    static final long MINUTE_MILLIS = 60_000;
    static final int FACT_BYTES = 2;
    /** The owner of the facts that hold for the block as a whole. */
    static final long ANY_DOMAIN = 0;
    /** The subject that stands for the roots of all of a domain's trees. */
    static final long ANY_ROOT = 0;

    /** The subject of the fact that a domain has fragments of requests in the block. */
    static final long FRAGMENTS = 0x51ED27L << 20;

    private static final int FACT_PROBES = 5;
    private static final long MIX = 0x9E3779B97F4A7C15L;

    private BlockSummary() {}

    /** What a text is to a key. The same text hashes differently in each role. */
    enum Role {
        DOMAIN(1),
        HOST(2),
        TYPE(3),
        NAME(4);

        private final long salt;

        Role(int salt) {
            this.salt = (long) salt << 32;
        }

        /** Reports shorten a long text, and a search may come with either form. */
        long hash(String text) {
            return mix(mix(salt + KeyLength.shorten(text).hashCode()));
        }
    }

    static long key(long domain, long subject, boolean failed) {
        return mix((domain ^ subject) + (failed ? 1 : 0));
    }

    static int shortHash(long domain) {
        return (int) (domain >>> 36);
    }

    /** Eight levels to each doubling of a duration, up to about an hour. */
    static int level(long micros) {
        int doublings = 63 - Long.numberOfLeadingZeros(micros | 8);
        return (int) Math.min(255, ((doublings - 3L) << 3) + (micros >>> (doublings - 3)));
    }

    static void raise(byte[] ceilings, long key, int level) {
        int first = scale((int) (key >>> 32), ceilings.length);
        int second = scale((int) key, ceilings.length);
        ceilings[first] = (byte) Math.max(ceilings[first] & 0xFF, level);
        ceilings[second] = (byte) Math.max(ceilings[second] & 0xFF, level);
    }

    static void addFact(byte[] facts, long key) {
        for (int probe = 0; probe < FACT_PROBES; probe++) {
            int bit = bitOf(key, probe, facts.length);
            facts[bit >> 3] |= (byte) (1 << (bit & 7));
        }
    }

    private static int bitOf(long key, int probe, int bytes) {
        return scale((int) (key >>> 32) + probe * (int) key, bytes * Byte.SIZE);
    }

    private static int scale(int hash, int bound) {
        return (int) ((Integer.toUnsignedLong(hash) * bound) >>> 32);
    }

    private static long mix(long value) {
        long product = value * MIX;
        return product ^ (product >>> 29);
    }

    /** One query, as the keys that a summary must have. */
    public static final class Filter {
        private final BlockQuery query;
        private final boolean anyDomain;
        private final int domainHash;
        private final int level;
        private final long fragments;
        private final List<Long> facts = new ArrayList<>();
        private final List<Long> slowKeys = new ArrayList<>();

        public Filter(BlockQuery query) {
            this.query = query;
            long domain = Role.DOMAIN.hash(query.domain());
            anyDomain = ServiceKey.parse(query.domain()).isAll();
            domainHash = shortHash(domain);
            fragments = key(domain, FRAGMENTS, false);
            level = level(query.minMicros());
            long root = query.host() == null ? ANY_ROOT : Role.HOST.hash(query.host());
            facts.add(key(domain, root, query.failed()));
            if (query.type() != null) {
                needSpan(domain, Role.TYPE.hash(query.type()));
            }
            if (query.name() != null) {
                needSpan(domain, Role.NAME.hash(query.name()));
            }
            if (slowKeys.isEmpty()) {
                slowKeys.add(key(domain, root, query.failed()));
            }
        }

        private void needSpan(long domain, long subject) {
            facts.add(key(query.failed() ? domain : ANY_DOMAIN, subject, query.failed()));
            slowKeys.add(key(domain, subject, query.failed()));
        }

        /** Whether the block with this summary may hold a match. An empty summary rules nothing out. */
        public boolean passes(byte[] bytes, int from, int to) {
            if (from == to) {
                return true;
            }
            ByteSource summary = new ByteSource(bytes, from, to);
            if (!hasDomainInRange(summary)) {
                return false;
            }
            int factsStart = summary.skipSized();
            int factBytes = summary.position() - factsStart;
            if (anyDomain) {
                return query.orFragments()
                        || query.failed()
                        || facts.stream().skip(1).allMatch(key -> hasFact(bytes, factsStart, factBytes, key));
            }
            if (query.orFragments() && hasFact(bytes, factsStart, factBytes, fragments)) {
                return true;
            }
            for (long key : facts) {
                if (!hasFact(bytes, factsStart, factBytes, key)) {
                    return false;
                }
            }
            int cellsStart = summary.skipSized();
            for (long key : slowKeys) {
                int first = bytes[cellsStart + scale((int) (key >>> 32), to - cellsStart)] & 0xFF;
                int second = bytes[cellsStart + scale((int) key, to - cellsStart)] & 0xFF;
                if (Math.min(first, second) < level) {
                    return false;
                }
            }
            return true;
        }

        private static boolean hasFact(byte[] bytes, int start, int length, long key) {
            for (int probe = 0; probe < FACT_PROBES; probe++) {
                int bit = bitOf(key, probe, length);
                if ((bytes[start + (bit >> 3)] & (1 << (bit & 7))) == 0) {
                    return false;
                }
            }
            return true;
        }

        private boolean hasDomainInRange(ByteSource summary) {
            boolean found = false;
            for (long left = summary.readVarint(); left > 0; left--) {
                boolean same = summary.readVarint() == domainHash || anyDomain;
                long first = summary.readSigned() * MINUTE_MILLIS;
                long end = first + (summary.readVarint() + 1) * MINUTE_MILLIS;
                found |= same && first < query.toMillis() && end > query.fromMillis();
            }
            return found;
        }
    }
}
