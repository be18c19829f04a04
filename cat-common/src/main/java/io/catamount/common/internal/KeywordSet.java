package io.catamount.common.internal;

import java.util.Arrays;

/** A few words of ASCII, which are known in any case and without allocating. Immutable. */
public final class KeywordSet {
    private static final int SLOTS = 256;

    private final String[][] slots = new String[SLOTS][0];

    /** They are in lower case, with spaces between. */
    public KeywordSet(String words) {
        for (String word : words.split(" ", -1)) {
            int slot = slotOf(word.charAt(0), word.length());
            slots[slot] = Arrays.copyOf(slots[slot], slots[slot].length + 1);
            slots[slot][slots[slot].length - 1] = word;
        }
    }

    public boolean has(byte[] text, int from, int to) {
        return !find(text, from, to).isEmpty();
    }

    /** The word that this text is, or the empty string. */
    public String find(byte[] text, int from, int to) {
        if (to > from) {
            for (String word : slots[slotOf(text[from], to - from)]) {
                if (word.length() == to - from && is(word, text, from)) {
                    return word;
                }
            }
        }
        return "";
    }

    private static boolean is(String word, byte[] text, int from) {
        for (int i = 0; i < word.length(); i++) {
            byte b = text[from + i];
            if ((Ascii.isLetter(b) ? b | 0x20 : b) != word.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private static int slotOf(int first, int length) {
        return ((first & 31) | (length << 5)) & (SLOTS - 1);
    }
}
