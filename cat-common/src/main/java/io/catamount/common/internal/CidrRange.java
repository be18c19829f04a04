package io.catamount.common.internal;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A range of IP addresses in CIDR notation, or a single address. Immutable. */
public final class CidrRange {
    private final String text;
    private final byte[] network;
    private final int prefixBits;

    private CidrRange(String text, byte[] network, int prefixBits) {
        this.text = text;
        this.network = network;
        this.prefixBits = prefixBits;
    }

    /**
     * Null if the text is neither a range nor an address.
     *
     * @param addressParser gives the 4 or 16 bytes of an address literal, or null
     */
    public static @Nullable CidrRange parse(String text, Function<String, byte @Nullable []> addressParser) {
        String[] parts = text.split("/", 2);
        byte[] network = addressParser.apply(parts[0]);
        int allBits = network == null ? 0 : network.length * Byte.SIZE;
        int bits = parts.length == 1 ? allBits : parts[1].matches("\\d{1,3}") ? Integer.parseInt(parts[1]) : -1;
        return network == null || bits < 0 || bits > allBits ? null : new CidrRange(text, network, bits);
    }

    public boolean contains(byte[] address) {
        boolean same = address.length == network.length;
        for (int bit = 0; same && bit < prefixBits; bit++) {
            same = ((address[bit / 8] ^ network[bit / 8]) & (0x80 >> (bit % 8))) == 0;
        }
        return same;
    }

    @Override
    public String toString() {
        return text;
    }
}
