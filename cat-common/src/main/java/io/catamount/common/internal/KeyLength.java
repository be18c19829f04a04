package io.catamount.common.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.zip.CRC32;

/** The bound on the length of a name that a client chooses and the server keeps in memory. */
public final class KeyLength {
    public static final int MAX_CHARS = 1_024;

    private static final int KEPT_CHARS = 1_000;

    private KeyLength() {}

    /** A longer key keeps its beginning and gains a checksum of the whole, so that two long keys stay distinct. */
    public static String shorten(String key) {
        return key.length() <= MAX_CHARS ? key : cut(key, KEPT_CHARS);
    }

    /** The same for a lower bound. */
    public static String shorten(String key, int maxChars) {
        return key.length() <= maxChars ? key : cut(key, maxChars - (MAX_CHARS - KEPT_CHARS));
    }

    private static String cut(String key, int keptChars) {
        CRC32 checksum = new CRC32();
        checksum.update(key.getBytes(UTF_8));
        int cut = Character.isLowSurrogate(key.charAt(keptChars)) ? keptChars - 1 : keptChars;
        return key.substring(0, cut) + "…" + Long.toHexString(checksum.getValue());
    }
}
